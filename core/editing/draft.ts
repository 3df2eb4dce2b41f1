import { firstWhere } from '../numbers.ts';
import { mainLanguage } from '../paragraphs.ts';
import { byStart, extent, middleMs, type Span } from '../spans.ts';
import {
  defaultName,
  DOUBT_KINDS,
  type Doubt,
  type Paragraph,
  type Speaker,
  type Transcript,
  type Turn,
  type Word,
} from '../transcript.ts';
import { remembered } from '../remembered.ts';

/** Paragraphs are ordered by their start, and then by rank. One without words still has a place in time. */
export interface DraftParagraph extends Paragraph, Span {
  readonly id: number;
  readonly rank: number;
  /** A person has typed in it, so its breaks are theirs. */
  readonly edited: boolean;
  /** A person chose its speaker. */
  readonly assigned: boolean;
}

export interface DraftSpeaker extends Speaker {
  /** Empty until a person gives one. */
  readonly name: string;
  /** If not empty, every export has this in place of the name. */
  readonly pseudonym: string;
  readonly colour: number;
}

export interface DraftTurn extends Turn {
  readonly id: number;
  /** A person placed it. */
  readonly assigned: boolean;
}

export const MARK_KINDS = ['quote', 'checked', 'off-record', ...DOUBT_KINDS] as const;

/** Something said of a stretch of time, so that it holds however the text there is retyped. */
export interface Mark extends Span {
  readonly id: number;
  readonly kind: (typeof MARK_KINDS)[number];
  readonly note: string;
}

/** A transcript as it is being corrected: rows with ids, so that an edit names only what it changes. */
export interface Draft {
  readonly durationMs: number;
  readonly paragraphs: readonly DraftParagraph[];
  readonly speakers: readonly DraftSpeaker[];
  readonly turns: readonly DraftTurn[];
  readonly marks: readonly Mark[];
}

export const EMPTY_DRAFT: Draft = { durationMs: 0, paragraphs: [], speakers: [], turns: [], marks: [] };

export const COLOUR_COUNT = 10;

/** Random, so that a row which an undo brings back never meets another with its id. */
export const newId = (): number => 1 + Math.floor(Math.random() * 2 ** 47);

export const newSpeaker = (id: number): DraftSpeaker => ({
  id,
  name: '',
  pseudonym: '',
  colour: (id - 1) % COLOUR_COUNT,
});

export const newTurn = ({ speakerId, startMs, endMs }: Turn, assigned = false): DraftTurn => ({
  id: newId(),
  speakerId,
  startMs,
  endMs,
  assigned,
});

export const newMark = (kind: Mark['kind'], { startMs, endMs }: Span, note = ''): Mark => ({
  id: newId(),
  kind,
  startMs,
  endMs,
  note,
});

export const isDoubt = (mark: Mark): mark is Mark & Pick<Doubt, 'kind'> =>
  (DOUBT_KINDS as readonly string[]).includes(mark.kind);

export const markOf = (doubt: Doubt): Mark => newMark(doubt.kind, doubt, doubt.text);

export function newParagraph(
  { speakerId, language, text, words }: Paragraph,
  span = extent(words),
): DraftParagraph {
  return {
    id: newId(),
    startMs: span.startMs,
    endMs: span.endMs,
    rank: 0,
    speakerId,
    language,
    edited: false,
    assigned: false,
    text: text.replace(/[\r\n]/g, ' '),
    words: words.map((word) => ({ ...word, probability: Math.round(1000 * word.probability) / 1000 })),
  };
}

/** The draft with these paragraphs, whose starts and ranks are made to spell the order that they are given in. */
export function withParagraphs(draft: Draft, paragraphs: readonly DraftParagraph[]): Draft {
  let [previousMs, rank] = [-1, 0];
  const ordered = paragraphs.map((paragraph) => {
    const startMs = Math.max(paragraph.startMs, previousMs);
    rank = startMs === previousMs ? rank + 1 : 0;
    previousMs = startMs;
    return startMs === paragraph.startMs && rank === paragraph.rank
      ? paragraph
      : { ...paragraph, startMs, endMs: Math.max(paragraph.endMs, startMs), rank };
  });
  return { ...draft, paragraphs: ordered };
}

export const byTime = (a: Span & { id: number }, b: Span & { id: number }): number =>
  byStart(a, b) || a.id - b.id;

export function draftOf({ durationMs, paragraphs, speakers, turns, doubts }: Transcript): Draft {
  const draft = {
    durationMs,
    paragraphs: [],
    speakers: speakers.map(({ id, name }) => ({
      ...newSpeaker(id),
      name: name === defaultName(id) ? '' : name,
    })),
    turns: turns.map((turn) => newTurn(turn)).sort(byTime),
    marks: doubts.map(markOf).sort(byTime),
  };
  const rows = paragraphs.map((paragraph) => newParagraph(paragraph));
  const reach = reachOf(rows);
  return withParagraphs(
    draft,
    // Turns cannot say whose words are whose where two paragraphs overlap, so their speakers are settled.
    rows.map((row, index) => ({
      ...row,
      assigned:
        row.startMs < (reach[index - 1] ?? 0) || row.endMs > (rows.at(index + 1)?.startMs ?? Infinity),
    })),
  );
}

/** For each paragraph, the latest end of it and those before it. */
const reachOf = remembered((paragraphs: readonly Span[]): number[] => {
  let reachMs = 0;
  return paragraphs.map(({ endMs }) => (reachMs = Math.max(reachMs, endMs)));
});

export function transcriptOf({ durationMs, paragraphs, speakers, turns, marks }: Draft): Transcript {
  const spoken = paragraphs.filter(({ words }) => words.length > 0);
  return {
    durationMs,
    language: mainLanguage(spoken),
    speakers: speakers.map(({ id, name }) => ({ id, name: name || defaultName(id) })),
    paragraphs: spoken,
    turns,
    doubts: marks
      .filter(isDoubt)
      .map(({ kind, note, startMs, endMs }) => ({ kind, text: note, startMs, endMs })),
  };
}

/** The index of the last span to start by `timeMs`, or -1. */
export const indexAt = (spans: readonly Span[], timeMs: number): number =>
  firstWhere(spans.length, (index) => spans[index].startMs > timeMs) - 1;

export const isInside = (word: Span, { startMs, endMs }: Span): boolean =>
  startMs <= middleMs(word) && middleMs(word) <= endMs;

export interface PlacedWord {
  readonly paragraph: DraftParagraph;
  readonly paragraphIndex: number;
  readonly word: Word;
  readonly wordIndex: number;
}

/** The words whose middles lie in `span`, found without a scan of the others. */
export function* wordsIn({ paragraphs }: Draft, span: Span): Generator<PlacedWord> {
  const reach = reachOf(paragraphs);
  const first = firstWhere(paragraphs.length, (index) => reach[index] >= span.startMs);
  for (let paragraphIndex = first; paragraphIndex < paragraphs.length; paragraphIndex++) {
    const paragraph = paragraphs[paragraphIndex];
    if (paragraph.startMs > span.endMs) return;
    for (const [wordIndex, word] of paragraph.words.entries()) {
      if (isInside(word, span)) yield { paragraph, paragraphIndex, word, wordIndex };
    }
  }
}

/** The word that was begun last by `timeMs`. */
export function wordAt({ paragraphs }: Draft, timeMs: number): PlacedWord | undefined {
  const reach = reachOf(paragraphs);
  let latest: PlacedWord | undefined;
  for (let paragraphIndex = indexAt(paragraphs, timeMs); paragraphIndex >= 0; paragraphIndex--) {
    if (latest && reach[paragraphIndex] <= latest.word.startMs) break;
    const paragraph = paragraphs[paragraphIndex];
    const wordIndex = indexAt(paragraph.words, timeMs);
    const word = paragraph.words[wordIndex];
    if (wordIndex >= 0 && word.startMs > (latest?.word.startMs ?? -1))
      latest = { paragraph, paragraphIndex, word, wordIndex };
  }
  return latest;
}
