import { firstWhere } from '../numbers.ts';
import type { Span } from '../spans.ts';
import { matchItems } from '../text/matching.ts';
import { shifted, type TextRange } from '../text/words.ts';
import type { Word } from '../transcript.ts';
import type { Draft, DraftParagraph } from './draft.ts';

/** A change to a draft's text, which is its paragraphs, one to a line. */
export interface TextChange extends TextRange {
  readonly insert: string;
}

export const linesOf = ({ paragraphs }: Draft): string[] => paragraphs.map(({ text }) => text);

export function lineStarts(paragraphs: readonly DraftParagraph[]): number[] {
  let next = 0;
  return paragraphs.map(({ text }) => (next += text.length + 1) - text.length - 1);
}

export const lineAt = (starts: readonly number[], offset: number): number =>
  firstWhere(starts.length, (index) => starts[index] > offset) - 1;

/** The words that a selection touches, by paragraph. A bare caret stands for its whole paragraph. */
export function selected({ paragraphs }: Draft, { from, to }: TextRange): Map<DraftParagraph, Word[]> {
  const starts = lineStarts(paragraphs);
  const first = lineAt(starts, from);
  const parts = paragraphs.slice(first, lineAt(starts, to) + 1).map((paragraph, index) => {
    const start = starts[first + index];
    const words = paragraph.words.filter(
      (word) => from === to || (start + word.to > from && start + word.from < to),
    );
    return [paragraph, words] as const;
  });
  return new Map(parts.filter(([, words]) => from === to || words.length > 0));
}

/** When the selected words were said. Undefined if there are none. */
export function selectedSpan(draft: Draft, range: TextRange): Span | undefined {
  const words = [...selected(draft, range).values()].flat();
  if (words.length === 0) return undefined;
  // Where people talk at once, the last word in the text is not the last to end.
  return {
    startMs: words.reduce((least, word) => Math.min(least, word.startMs), Infinity),
    endMs: words.reduce((most, word) => Math.max(most, word.endMs), 0),
  };
}

const LINES = /[^\n]+/g;
const TOKENS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;
const CHARACTERS = /./gsu;

/** Small changes that turn one draft's text into another's, so that a caret stays beside its word. */
export function textChanges(before: Draft, after: Draft): TextChange[] {
  if (before.paragraphs === after.paragraphs) return [];
  return differences(linesOf(before).join('\n'), linesOf(after).join('\n'), [LINES, TOKENS, CHARACTERS]);
}

/** The changes that give a draft the words of `text`. Where only the spacing differs, it keeps its own. */
export function textChangesTo(draft: Draft, text: string): TextChange[] {
  const own = linesOf(draft).join('\n');
  return differences(own, text.replace(/\s+/g, ' ').trim(), [TOKENS]).filter(
    ({ from, to, insert }) => !(own.slice(from, to) === '\n' && insert.trim() === ''),
  );
}

/** Letters are compared only within a word or two: in longer texts they would match by chance. */
const LONGEST_SPELLING = 60;

function differences(a: string, b: string, [unit, ...finer]: readonly (RegExp | undefined)[]): TextChange[] {
  if (a === b) return [];
  if (!unit || !a || !b || (unit === CHARACTERS && a.length + b.length > LONGEST_SPELLING))
    return [{ from: 0, to: a.length, insert: b }];
  const [inA, inB] = [a, b].map((text) => [...text.matchAll(unit)]);
  const [keysA, keysB] = [inA, inB].map((pieces) => pieces.map(([piece]) => piece));
  const shared = matchItems(keysA, keysB).map(([x, y]) => [inA[x].index, inB[y].index, keysA[x].length]);
  let [aFrom, bFrom] = [0, 0];
  return [...shared, [a.length, b.length, 0]].flatMap(([aTo, bTo, length]) => {
    const changes = differences(a.slice(aFrom, aTo), b.slice(bFrom, bTo), finer).map((change) =>
      shifted(change, aFrom),
    );
    [aFrom, bFrom] = [aTo + length, bTo + length];
    return changes;
  });
}
