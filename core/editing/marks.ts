import { groupBy } from '../lists.ts';
import { remembered } from '../remembered.ts';
import { crop, intersect, lengthMs, subtract, totalMs, union, type Span } from '../spans.ts';
import { textOf } from '../transcript.ts';
import { byTime, newMark, wordsIn, type Draft, type Mark } from './draft.ts';

const byKind = remembered((marks: readonly Mark[]) => groupBy(marks, ({ kind }) => kind));

export const marksOf = (marks: readonly Mark[], kind: Mark['kind']): readonly Mark[] =>
  byKind(marks).get(kind) ?? [];

/** Marks of these kinds never overlap: each new one takes in those that it touches. */
export function setMarked(
  draft: Draft,
  kind: 'checked' | 'off-record',
  span: Span,
  isMarked: boolean,
): Draft {
  const touches = (mark: Mark): boolean =>
    mark.kind === kind && mark.startMs <= span.endMs && mark.endMs >= span.startMs;
  const touched = draft.marks.filter(touches);
  const spans = isMarked ? union([...touched, span]) : subtract(touched, [span]);
  const marks = [
    ...draft.marks.filter((mark) => !touches(mark)),
    ...spans.map((part) => newMark(kind, part)),
  ];
  return { ...draft, marks: marks.sort(byTime) };
}

export const setChecked = (draft: Draft, span: Span, isChecked: boolean): Draft =>
  setMarked(draft, 'checked', span, isChecked);

/** Nearly all of it will do, as a corrected word may reach a little past the mark. */
export const isCovered = (span: Span, checked: readonly Span[]): boolean =>
  lengthMs(span) > 0 && totalMs(crop(checked, span)) >= 0.95 * lengthMs(span);

/** The part of the paragraphs' time that has been checked, from 0 to 1. */
export const checkedShare = (paragraphs: readonly Span[], checked: readonly Span[]): number =>
  totalMs(
    intersect(
      paragraphs.map(({ startMs, endMs }) => ({ startMs, endMs })),
      checked,
    ),
  ) / (totalMs(paragraphs) || 1);

export const addMark = (draft: Draft, mark: Mark): Draft => ({
  ...draft,
  marks: [...draft.marks, mark].sort(byTime),
});

export const removeMark = (draft: Draft, id: number): Draft => ({
  ...draft,
  marks: draft.marks.filter((mark) => mark.id !== id),
});

export const setNote = (draft: Draft, id: number, note: string): Draft => ({
  ...draft,
  marks: draft.marks.map((mark) => (mark.id === id ? { ...mark, note } : mark)),
});

export interface Utterance {
  readonly speakerId: number | null;
  readonly startMs: number;
  readonly text: string;
}

/** What is said in `span`, a paragraph at a time. */
export function utterancesIn(draft: Draft, span: Span): Utterance[] {
  return [...groupBy(wordsIn(draft, span), ({ paragraph }) => paragraph)].map(([paragraph, placed]) => ({
    speakerId: paragraph.speakerId,
    startMs: placed[0].word.startMs,
    text: textOf(
      paragraph,
      placed.map(({ word }) => word),
    ),
  }));
}

/** A quote as it goes into an article: the words, who said them, and where to hear them. */
export function citation(
  utterances: readonly Utterance[],
  nameOf: (speakerId: number) => string,
  recordingName: string,
  stampOf: (timeMs: number) => string,
): string {
  const lines = utterances.map(({ speakerId, startMs, text }) => {
    const source = [...(speakerId === null ? [] : [nameOf(speakerId)]), recordingName, stampOf(startMs)];
    return `“${text}” — ${source.join(', ')}`;
  });
  return lines.join('\n');
}
