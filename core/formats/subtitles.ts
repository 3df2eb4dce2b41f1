import { last, splitRuns } from '../lists.ts';
import { sentencesOf } from '../paragraphs.ts';
import { extent, type Span } from '../spans.ts';
import { usesSpaces } from '../text/languages.ts';
import { speakerName, textOf, type Paragraph, type Transcript, type Word } from '../transcript.ts';
import { clockTime } from './clock.ts';

interface Cue extends Span {
  readonly speaker: string | undefined;
  readonly text: string;
}

const LONGEST_CUE_MS = 7000;
const LINES_PER_CUE = 2;

/** Cuts a sentence into lines of about equal length, so that none is left with a single word. */
function linesOf(paragraph: Paragraph, sentence: readonly Word[]): Word[][] {
  const longest = usesSpaces(paragraph.language) ? 42 : 16;
  const length = textOf(paragraph, sentence).length;
  const even = length / Math.ceil(length / longest);
  return splitRuns(
    sentence,
    (word, line) =>
      word.to - line[0].from > longest ||
      last(line).to - line[0].from >= even ||
      word.endMs - line[0].startMs > LONGEST_CUE_MS,
  );
}

function cuesOf(transcript: Transcript): Cue[] {
  return transcript.paragraphs.flatMap((paragraph) =>
    sentencesOf(paragraph)
      .flatMap((sentence) =>
        splitRuns(
          linesOf(paragraph, sentence),
          (line, cue) =>
            cue.length === LINES_PER_CUE || last(line).endMs - cue[0][0].startMs > LONGEST_CUE_MS,
        ),
      )
      .map((lines) => ({
        ...extent(lines.flat()),
        speaker: speakerName(transcript, paragraph.speakerId),
        text: lines.map((line) => textOf(paragraph, line)).join('\n'),
      })),
  );
}

const timing = (cue: Cue, mark: '.' | ','): string =>
  `${clockTime(cue.startMs, mark)} --> ${clockTime(cue.endMs, mark)}`;

/** SRT has no place for a speaker, so the name leads the text wherever the speaker changes. */
export function writeSrt(transcript: Transcript): string {
  const blocks = cuesOf(transcript).map((cue, index, cues) => {
    const isNewSpeaker =
      cue.speaker !== undefined && (index === 0 || cue.speaker !== cues[index - 1].speaker);
    return `${index + 1}\n${timing(cue, ',')}\n${isNewSpeaker ? `${cue.speaker}: ` : ''}${cue.text}\n\n`;
  });
  return blocks.join('');
}

const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function writeVtt(transcript: Transcript): string {
  const blocks = cuesOf(transcript).map((cue) => {
    const voice = cue.speaker === undefined ? '' : `<v ${escapeMarkup(cue.speaker)}>`;
    return `${timing(cue, '.')}\n${voice}${escapeMarkup(cue.text)}\n\n`;
  });
  return `WEBVTT\n\n${blocks.join('')}`;
}
