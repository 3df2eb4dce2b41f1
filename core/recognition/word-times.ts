import { last } from '../lists.ts';
import { argmax, clamp } from '../numbers.ts';
import { crop, extent, intersect, lengthMs, totalMs, type Span } from '../spans.ts';
import { inRecording, type Chunk } from './chunks.ts';
import type { SpelledWord } from './spelling.ts';

/** A token's share of its window, which takes in any pause or filler beside it, and where it was heard. */
export interface TokenTime extends Span {
  readonly focusMs: number;
}

/** How far a word reaches before the focus of its first token, and after that of its last. */
const REACH_BEFORE_MS = 150;
const REACH_AFTER_MS = 700;
/** The first and last words of a phrase are drawn out, so they grow to the edge of its sound if that is near. */
const LONGEST_GROWTH_MS = 400;
const SHORTEST_WORD_MS = 10;

/** Where each word of a chunk lies in the recording, trimmed to the `sounding` stretches. */
export function placeWords(
  words: readonly SpelledWord[],
  tokens: readonly TokenTime[],
  chunk: Chunk,
  sounding: readonly Span[],
): Span[] {
  const spans = words.map((word) =>
    trim(inRecording(chunk, inWindow(word, tokens, totalMs(chunk))), sounding),
  );
  return spans.map((span, index) => {
    const earliestMs = Math.max(
      index > 0 ? spans[index - 1].endMs : chunk[0].startMs,
      span.startMs - LONGEST_GROWTH_MS,
    );
    const latestMs = Math.min(
      spans.at(index + 1)?.startMs ?? last(chunk).endMs,
      span.endMs + LONGEST_GROWTH_MS,
    );
    const around = crop(sounding, { startMs: earliestMs, endMs: latestMs });
    const head = around.find(
      (part) => earliestMs < part.startMs && part.startMs < span.startMs && span.startMs <= part.endMs,
    );
    const tail = around.find(
      (part) => part.startMs <= span.endMs && span.endMs < part.endMs && part.endMs < latestMs,
    );
    return { startMs: (head ?? span).startMs, endMs: (tail ?? span).endMs };
  });
}

function inWindow({ fromToken, toToken }: SpelledWord, tokens: readonly TokenTime[], windowMs: number): Span {
  const timeAt = (index: number, place: number): number => {
    const token = tokens[index];
    const startMs = Math.max(token.startMs, token.focusMs - REACH_BEFORE_MS);
    const endMs = Math.min(token.endMs, token.focusMs + REACH_AFTER_MS);
    return Math.round(startMs + (place - index) * (endMs - startMs));
  };
  const startMs = Math.min(timeAt(Math.floor(fromToken), fromToken), windowMs - 1);
  return { startMs, endMs: clamp(timeAt(Math.ceil(toToken) - 1, toToken), startMs + 1, windowMs) };
}

/** Keeps the word on one side of a join, and drops the scraps of its neighbours beyond a pause. */
function trim(sides: readonly Span[], sounding: readonly Span[]): Span {
  const side = sides[argmax(sides.map((span) => totalMs(crop(sounding, span)) + lengthMs(span) / 10))];
  const parts = intersect([side], sounding);
  const longestMs = Math.max(...parts.map(lengthMs));
  return parts.length > 0 ? extent(parts.filter((part) => lengthMs(part) >= longestMs / 3)) : side;
}

/** Makes words follow one another without overlap, each with some length, inside the recording if it has room. */
export function putInOrder<T extends Span>(words: readonly T[], durationMs: number): T[] {
  let freeFromMs = 0;
  return words.map((word, index) => {
    const latestEndMs = durationMs - (words.length - 1 - index) * SHORTEST_WORD_MS;
    const startMs = Math.max(Math.min(word.startMs, latestEndMs - SHORTEST_WORD_MS), freeFromMs);
    freeFromMs = Math.max(Math.min(word.endMs, latestEndMs), startMs + SHORTEST_WORD_MS);
    return { ...word, startMs, endMs: freeFromMs };
  });
}
