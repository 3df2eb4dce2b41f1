import { last } from '../lists.ts';
import { clamp, sum } from '../numbers.ts';
import { extent, middleMs, type Span } from '../spans.ts';
import { sideBySide } from '../text/matching.ts';
import { isUnspaced, spokenForm } from '../text/words.ts';

export interface TimedText extends Span {
  readonly text: string;
}

/** Where some words must go: after one word and before another, neither of which may move. */
export interface Room {
  readonly previous: Span;
  readonly next: Span;
  /** Words that need less than all the room stay as near to this as they can. */
  readonly nearMs: number;
}

const LETTER_MS = 70;
const SYLLABLE_MS = 140;
const TIGHTEST_WORD_MS = 40;

const usualMs = (text: string): number =>
  isUnspaced(text) ? SYLLABLE_MS * text.length : LETTER_MS * (text.length + 1);

/**
 * Times for typed words, from the words that were `heard` in their place. A word that was heard keeps its time,
 * those that replace others share theirs, and the rest are fitted between their neighbours at a usual pace.
 */
export function timeWords(texts: readonly string[], heard: readonly TimedText[], room: Room): Span[] {
  const stretches = sideBySide(
    heard,
    texts.map((text) => ({ text })),
    ({ text }) => spokenForm(text),
  );
  const spans: Span[] = [];
  stretches.forEach(({ a: replaced, b: typed }, index) => {
    if (typed.length === 0) return;
    const lengthsMs = typed.map(({ text }) => usualMs(text));
    const [previous, next] = [spans.at(-1), stretches.at(index + 1)?.a[0]];
    const between = {
      previous: previous ?? room.previous,
      next: next ?? room.next,
      nearMs: previous?.endMs ?? next?.startMs ?? room.nearMs,
    };
    // The first few words of a passage that is being retyped do not stand for all of it.
    const borrowed = replaced.slice(0, 2 * typed.length + 2);
    const found =
      replaced.length === typed.length
        ? replaced
        : borrowed.length > 0
          ? share(extent(borrowed), lengthsMs)
          : share(fit(lengthsMs, between), lengthsMs);
    for (const span of found) spans.push(after(spans.at(-1) ?? room.previous, span, room.next));
  });
  return spans;
}

/** Where there is no pause to speak in, the words lie over the end of the word before, which keeps its time. */
function fit(lengthsMs: readonly number[], { previous, next, nearMs }: Room): Span {
  const freeMs = next.startMs - previous.endMs;
  if (freeMs < TIGHTEST_WORD_MS * lengthsMs.length)
    return { startMs: Math.min(Math.round(middleMs(previous)), next.startMs), endMs: next.startMs };
  const neededMs = Math.min(sum(lengthsMs), freeMs);
  const startMs = clamp(nearMs, previous.endMs, next.startMs - neededMs);
  return { startMs, endMs: startMs + neededMs };
}

function share({ startMs, endMs }: Span, weights: readonly number[]): Span[] {
  const scale = (endMs - startMs) / sum(weights);
  const edges = [startMs];
  for (const weight of weights) edges.push(last(edges) + weight * scale);
  return weights.map((_, index) => ({
    startMs: Math.round(edges[index]),
    endMs: Math.round(edges[index + 1]),
  }));
}

/** Keeps the rule that playback relies on: words start in order, and each has some length. */
function after(previous: Span, span: Span, next: Span): Span {
  const startMs = clamp(span.startMs, previous.startMs, next.startMs);
  return { startMs, endMs: Math.max(span.endMs, startMs + 1) };
}
