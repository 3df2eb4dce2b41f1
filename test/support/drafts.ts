import fc from 'fast-check';
import { expect } from 'vitest';
import { assembleTranscript } from '../../core/assembly.ts';
import { draftOf } from '../../core/editing/draft.ts';
import { applyEdit, editBetween, invertEdit } from '../../core/editing/edit.ts';
import { linesOf } from '../../core/editing/lines.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { extent } from '../../core/spans.ts';
import { say } from './words.ts';

/** A transcript in which speakers take turns, a second apart, at 300 ms a word. */
export function conversation(...lines) {
  let startMs = 1000;
  const said = lines.map((line) => {
    const words = say(line, startMs);
    startMs = words.at(-1).endMs + 1000;
    return words;
  });
  const turns = said.map((words, index) => ({ ...extent(words), speakerId: 1 + (index % 2) }));
  return assembleTranscript(startMs + 1000, { words: said.flat(), doubts: [] }, turns);
}

export const talk = (...lines) => draftOf(conversation(...lines));

export const textIn = (draft) => linesOf(draft).join('\n');

export function rangeIn(draft, text) {
  const from = textIn(draft).indexOf(text);
  expect(from, text).toBeGreaterThanOrEqual(0);
  return { from, to: from + text.length };
}

export const replace = (draft, old, insert, reference?) =>
  replaceText(draft, [{ ...rangeIn(draft, old), insert }], reference);

/** Each word as `text start-end`. */
export const timed = (draft) =>
  draft.paragraphs.flatMap(({ text, words }) =>
    words.map(({ from, to, startMs, endMs }) => `${text.slice(from, to)} ${startMs}-${endMs}`),
  );

export const labelled = (draft) => draft.paragraphs.map(({ speakerId, text }) => `${speakerId}: ${text}`);

export const typedText = fc
  .array(
    fc.constantFrom(
      'a',
      'the',
      'tape',
      ' ',
      ' ',
      '\n',
      '.',
      '-',
      '“',
      'মুক্তি',
      'যুদ্ধ',
      '東京',
      'で',
      '。',
      '😀',
    ),
    { maxLength: 6 },
  )
  .map((pieces) => pieces.join(''));

/** What holds for every draft, and for the edit between any two. */
export function expectLaws(before, after) {
  let previousMs = 0;
  for (const { text, words, startMs, endMs, speakerId } of after.paragraphs) {
    expect(endMs).toBeGreaterThanOrEqual(startMs);
    expect(speakerId === null || after.speakers.some(({ id }) => id === speakerId)).toBe(true);
    let [covered, offset] = ['', 0];
    for (const word of words) {
      expect(word.from >= offset && word.to > word.from && word.to <= text.length, text).toBe(true);
      expect(Number.isInteger(word.startMs) && Number.isInteger(word.endMs)).toBe(true);
      expect(word.startMs).toBeGreaterThanOrEqual(previousMs);
      expect(word.endMs).toBeGreaterThan(word.startMs);
      expect(word.endMs).toBeLessThanOrEqual(after.durationMs);
      [covered, offset, previousMs] = [covered + text.slice(word.from, word.to), word.to, word.startMs];
    }
    expect(covered.replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
  }
  for (const turn of after.turns) expect(turn.endMs).toBeGreaterThan(turn.startMs);
  const edit = JSON.parse(JSON.stringify(editBetween(before, after)));
  expect(applyEdit(before, edit)).toEqual(after);
  expect(applyEdit(after, invertEdit(edit))).toEqual(before);
}
