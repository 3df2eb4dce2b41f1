import { timeWords, type TimedText } from '../editing/retiming.ts';
import { printable } from '../editing/withholding.ts';
import type { Cue, Origin } from '../formats/publication.ts';
import { mainLanguage } from '../paragraphs.ts';
import { byStart, extent, type Span } from '../spans.ts';
import { splitWords } from '../text/words.ts';
import { defaultName, type Doubt, type Paragraph, type Transcript, type Word } from '../transcript.ts';
import { languageOfScript } from '../text/scripts.ts';

export interface TimedWord extends TimedText {
  readonly probability?: number;
  readonly estimated?: boolean;
}

/** A row, cue or annotation of another tool's file. One without text is only a turn. */
export interface Passage extends Span {
  readonly text: string;
  readonly speaker?: string;
  readonly language?: string;
  readonly words?: readonly TimedWord[];
  /** Which recording it is of, in the formats that can hold several. */
  readonly recording?: string;
  readonly line?: number;
  /** Passages with one number are one paragraph. */
  readonly paragraph?: number;
}

/** What a reader finds in a file. */
export interface Contents {
  readonly passages: readonly Passage[];
  /** The passages are cut for the screen or by a machine, and read better joined. */
  readonly areFragments?: boolean;
  /** Where the file has turns apart from its text. */
  readonly turns?: readonly Passage[];
  readonly language?: string;
  readonly durationMs?: number;
  readonly doubts?: readonly Doubt[];
  readonly cues?: readonly Cue[];
  readonly origin?: Origin;
}

/** Names a fault that costs part of a file, by its line where there is one. */
export type Complain = (line: number | undefined, fault: string) => void;

export const tidy = (text: string): string => printable(text).replace(/\s+/g, ' ').trim().normalize('NFC');

/** Why a row cannot be used, if its times are the reason. */
export function faultOfTimes(
  start: string,
  end: string,
  startMs: number | undefined,
  endMs: number | undefined,
): string | undefined {
  if (startMs === undefined || endMs === undefined) {
    const typed = (startMs === undefined ? start : end).trim();
    return typed ? `"${typed.slice(0, 40)}" is not a time in seconds or as HH:MM:SS` : 'a time is missing';
  }
  return endMs < startMs ? 'it ends before it starts' : endMs === startMs ? 'it has no length' : undefined;
}

function wordsOf(text: string, passage: Passage): Word[] {
  let earliestMs = 0;
  const heard = (passage.words ?? [])
    .map((word) => {
      earliestMs = Math.max(word.startMs, earliestMs);
      return {
        ...word,
        text: tidy(word.text),
        startMs: earliestMs,
        endMs: Math.max(word.endMs, earliestMs + 1),
      };
    })
    .filter((word) => word.text);
  const asWord = (
    from: number,
    to: number,
    { startMs, endMs }: Span,
    source: TimedWord | undefined,
  ): Word => ({
    from,
    to,
    startMs,
    endMs,
    probability: source?.probability ?? 1,
    ...((!source || source.estimated) && { estimated: true }),
  });

  // Where the file's words spell its text, they are kept as they are cut.
  let to = 0;
  const spelt = heard.map((word) => {
    const from = text[to] === ' ' ? to + 1 : to;
    to = text.startsWith(word.text, from) ? from + word.text.length : NaN;
    return asWord(from, to, word, word);
  });
  if (to === text.length) return spelt;

  const found = splitWords(text);
  const ranges = found.length > 0 ? found : [{ from: 0, to: text.length }];
  const [startMs, endMs] = [
    Math.min(passage.startMs, heard.at(0)?.startMs ?? Infinity),
    Math.max(passage.endMs, earliestMs + 1),
  ];
  const spans = timeWords(
    ranges.map((range) => text.slice(range.from, range.to)),
    heard.length > 0 ? heard : [{ text: '\0', startMs, endMs }],
    { previous: { startMs, endMs: startMs }, next: { startMs: endMs - 1, endMs }, nearMs: startMs },
  );
  const byTimes = new Map(heard.map((word) => [`${word.startMs} ${word.endMs}`, word]));
  return ranges.map((range, index) =>
    asWord(range.from, range.to, spans[index], byTimes.get(`${spans[index].startMs} ${spans[index].endMs}`)),
  );
}

/** Speakers who have only numbers keep them. */
function speakerIds(names: readonly string[]): Map<string, { id: number; name: string }> {
  const numbers = names.map((name) => Number(/^(?:Speaker[ _])?([1-9]\d{0,3})$/.exec(name)?.[1]));
  const areNumbers = new Set(numbers.filter(Boolean)).size === names.length;
  return new Map(
    names.map((name, index) => [
      name,
      areNumbers ? { id: numbers[index], name: defaultName(numbers[index]) } : { id: index + 1, name },
    ]),
  );
}

/** A paragraph for each passage. Words without times of their own share their passage's, and are marked as estimated. */
export function transcriptFrom(contents: Contents): {
  transcript: Transcript;
  numbers: (number | undefined)[];
} {
  const passages = contents.passages.toSorted((a, b) => a.startMs - b.startMs);
  const voiced = contents.turns?.length ? contents.turns : passages;
  const speakers = speakerIds(
    [...new Set([...passages, ...voiced].map(({ speaker }) => tidy(speaker ?? '')))].filter(Boolean),
  );
  const idOf = ({ speaker }: Passage): number | null => speakers.get(tidy(speaker ?? ''))?.id ?? null;
  const usual =
    contents.language ??
    languageOfScript(
      passages
        .slice(0, 200)
        .map(({ text }) => text)
        .join(''),
    ) ??
    '';
  const said = passages.flatMap((passage) => {
    const text = tidy(passage.text);
    const paragraph: Paragraph = {
      speakerId: idOf(passage),
      language: passage.language ?? usual,
      text,
      words: text ? wordsOf(text, passage) : [],
    };
    return text ? { paragraph, number: passage.paragraph } : [];
  });
  const paragraphs = said.map(({ paragraph }) => paragraph);
  const transcript = {
    durationMs: [...passages, ...voiced].reduce(
      (latest, { endMs }) => Math.max(latest, endMs),
      contents.durationMs ?? 0,
    ),
    language:
      contents.language ??
      mainLanguage(paragraphs.map(({ words, language }) => ({ ...extent(words), language }))),
    speakers: [...speakers.values()].sort((a, b) => a.id - b.id),
    paragraphs,
    turns: voiced
      .flatMap((turn) => {
        const speakerId = idOf(turn);
        return speakerId === null || turn.endMs <= turn.startMs
          ? []
          : { speakerId, startMs: turn.startMs, endMs: turn.endMs };
      })
      .sort(byStart),
    doubts: contents.doubts ?? [],
  };
  return { transcript, numbers: said.map(({ number }) => number) };
}

/** `[SPEAKER_00]: ` as WhisperX writes it, or a name of up to four words before a colon. */
const LABEL =
  /^(?:\[([^\]\n]{1,40})\]|((?:[^\s:：,?!。、“"<>]{1,25} ){0,3}[^\s:：,.?!。、“"<>]{1,25}))(?::\s|：)\s*(?=\S)/u;

/**
 * The name before each text, if the file names its speakers that way. A colon is common in speech too, so the
 * first text must have a name, and either another must or that name must be a speaker's number.
 */
export function labelsIn(texts: readonly string[]): ({ speaker: string; length: number } | undefined)[] {
  const labels = texts.map((text) => {
    const found = LABEL.exec(text) as (string | undefined)[] | null;
    const speaker = found?.[1] ?? found?.[2];
    return speaker === undefined || /(?:^| )\p{Ll}\S*$/u.test(speaker)
      ? undefined
      : { speaker, length: found?.[0]?.length ?? 0 };
  });
  const first = labels.at(0);
  return first && (labels.filter(Boolean).length > 1 || /^speaker[ _]?\d+$/i.test(first.speaker))
    ? labels
    : [];
}
