import { argmax, range } from '../numbers.ts';
import { crop, extent, lengthMs, middleMs, pad, subtract, union, type Span } from '../spans.ts';
import type { Speech } from './speech.ts';

/** Stretches of a recording that are joined end to end and heard as one window. */
export type Chunk = readonly Span[];

export const CHUNK_MS = 30_000;
/** Whisper translates what is not in its window's language, so windows are kept short when languages mix. */
export const MIXED_CHUNK_MS = 1500;

/** Kept on both sides of speech. The rest of a longer pause is left out, which keeps windows full. */
const MARGIN_MS = 200;
/** Long enough for both windows to hear several whole words, of which they can agree on one. */
const OVERLAP_MS = 4000;
/** A pause as long as this is taken for the end of a sentence, and is worth some unused window. */
const CLEAR_PAUSE_MS = 700;
const CLEAR_PAUSE_WORTH_MS = 3000;

interface Piece extends Span {
  readonly pauseAfterMs: number;
}

/**
 * Packs `speech` into chunks that are cut at pauses. Where it runs on for more than a window, chunks overlap.
 * With `shortestMs`, a chunk that long ends at the next clear pause instead of filling its window.
 */
export function planChunks(speech: Speech, durationMs: number, shortestMs = CHUNK_MS): Chunk[] {
  const pieces = cutAtPauses(
    pad(speech.spans, MARGIN_MS, { startMs: 0, endMs: durationMs }),
    speech.sounding,
  );
  const chunks: Chunk[] = [];
  let first = 0;
  while (first < pieces.length) {
    const merits: number[] = [];
    let [end, filledMs, isDone] = [first, 0, false];
    while (!isDone && end < pieces.length && filledMs + lengthMs(pieces[end]) <= CHUNK_MS) {
      const clarity = Math.min(pieces[end].pauseAfterMs / CLEAR_PAUSE_MS, 1);
      filledMs += lengthMs(pieces[end++]);
      merits.push(filledMs + clarity * CLEAR_PAUSE_WORTH_MS);
      isDone = clarity === 1 && filledMs >= shortestMs;
    }
    const roomMs = CHUNK_MS - filledMs;
    if (!isDone && end < pieces.length && lengthMs(pieces[end]) > CHUNK_MS && roomMs > 2 * OVERLAP_MS) {
      const cutMs = pieces[end].startMs + roomMs;
      chunks.push(union([...pieces.slice(first, end), { startMs: pieces[end].startMs, endMs: cutMs }]));
      pieces[end] = { ...pieces[end], startMs: cutMs - OVERLAP_MS };
    } else {
      end = first + argmax(merits) + 1;
      chunks.push(union(pieces.slice(first, end)));
    }
    first = end;
  }
  return chunks;
}

/** Bengali-Loop's baseline: overlapping windows from start to end, wherever the speech is. */
export function fixedChunks(durationMs: number): Chunk[] {
  const stepMs = CHUNK_MS - OVERLAP_MS;
  return range(Math.max(Math.ceil((durationMs - OVERLAP_MS) / stepMs), 1)).map((index) => [
    { startMs: index * stepMs, endMs: Math.min(index * stepMs + CHUNK_MS, durationMs) },
  ]);
}

/** Cuts each region in the middle of every pause in it. No audio is left out. */
export function cutAtPauses(regions: readonly Span[], sounding: readonly Span[]): Piece[] {
  return regions.flatMap((region) => {
    const inside = crop(sounding, region);
    const pauses = inside.length > 0 ? subtract([extent(inside)], inside) : [];
    const edges = [region.startMs, ...pauses.map((pause) => Math.round(middleMs(pause))), region.endMs];
    return edges.slice(1).map((endMs, index) => ({
      startMs: edges[index],
      endMs,
      pauseAfterMs: index < pauses.length ? lengthMs(pauses[index]) : Infinity,
    }));
  });
}

/** Where a span of a chunk's own time lies in the recording: several spans, if it crosses a join. */
export function inRecording(chunk: Chunk, span: Span): Span[] {
  let offsetMs = 0;
  return chunk.flatMap((piece) => {
    const shiftMs = piece.startMs - offsetMs;
    offsetMs += lengthMs(piece);
    const part = {
      startMs: Math.max(span.startMs + shiftMs, piece.startMs),
      endMs: Math.min(span.endMs + shiftMs, piece.endMs),
    };
    return lengthMs(part) > 0 ? [part] : [];
  });
}
