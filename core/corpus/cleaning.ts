import { decodeHTMLStrict } from 'entities';
import { inLatinDigits } from '../text/bengali.ts';
import { spellBengaliNumbers } from '../text/number-words.ts';
import { languageOfScript } from '../text/scripts.ts';
import { separatorBetween, splitWords } from '../text/words.ts';
import { speakerName, type Transcript } from '../transcript.ts';

/** What subtitlers write of sounds, in brackets, as notes or in parentheses, and their signs for a new speaker. */
const CUES =
  /\[[^[\]]*\]|【[^【】]*】|[(（][^()（）]{0,40}[)）]|[♩-♬🎵🎶]|(?:>|&gt;){2,}|(?<=^|[.?!।。] )[-–] /gu;

const evenlySpaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** SRT has no entities, but a file that was converted from WebVTT often has. */
const tidied = (text: string): string => evenlySpaced(decodeHTMLStrict(text));

/** As Whisper writes them, in seconds. */
export interface Segment {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A subtitle file's paragraphs with only what is said, and the times of their words. */
export function spokenSegments(transcript: Transcript): Segment[] {
  return transcript.paragraphs.flatMap(({ text, words, speakerId }) => {
    const blanked = text.replace(CUES, (cue) => ' '.repeat(cue.length));
    const said = words
      .map(({ from, to, startMs, endMs, estimated }) => ({
        word: tidied(blanked.slice(from, to)),
        start: startMs / 1000,
        end: endMs / 1000,
        estimated,
      }))
      .filter(({ word }) => word);
    if (!/[\p{L}\p{N}]/u.test(blanked)) return [];
    const [{ start }, { end }] = [said[0], said[said.length - 1]];
    return {
      start,
      end,
      speaker: speakerName(transcript, speakerId),
      text: tidied(blanked),
      words: said,
    };
  });
}

const WORDS_IN_SEGMENT = 60;

/** An untimed text in paragraphs, as if it were said at an even pace. */
export function spreadOver(seconds: number, text: string): Segment[] {
  const starts = splitWords(text).flatMap(({ from }, index) => (index % WORDS_IN_SEGMENT === 0 ? from : []));
  return starts.map((from, index) => {
    const to = starts.at(index + 1) ?? text.length;
    return {
      start: (seconds * from) / text.length,
      end: (seconds * to) / text.length,
      text: evenlySpaced(text.slice(from, to)),
    };
  });
}

export const inOneLine = (texts: readonly string[]): string =>
  texts.map((text, index) => (index === 0 ? '' : separatorBetween(texts[index - 1], text)) + text).join('');

/** Bengali-Loop's guideline for references. Text in other languages stays as it is. */
export const withNumbersSpelt = (text: string): string =>
  languageOfScript(text) === 'bn'
    ? text.replace(/[^\s।?!]*\p{Nd}[^\s।?!]*/gu, (word) =>
        evenlySpaced(spellBengaliNumbers(inLatinDigits(word.normalize('NFC')))).replace(/ (?=[,.;:])/g, ''),
      )
    : text;
