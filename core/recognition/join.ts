import type { Chunk } from './chunks.ts';
import type { Recognised } from './recover.ts';
import { stitch } from './stitch.ts';
import { putInOrder } from './word-times.ts';

/** The text of a plan's chunks up to the first that has no result, less the words which that one may yet replace. */
export function joinChunks(
  plan: readonly Chunk[],
  results: readonly (Recognised | undefined)[],
  durationMs: number,
): Recognised {
  const heard: (Recognised & { chunk: Chunk })[] = [];
  for (const [index, result] of results.entries()) {
    if (!result) break;
    heard.push({ ...result, chunk: plan[index] });
  }
  const settledMs = plan.at(heard.length)?.[0].startMs ?? Infinity;
  const words = stitch(heard);
  const unsettled = words.findIndex(({ endMs }) => endMs > settledMs);
  return {
    words: putInOrder(unsettled < 0 ? words : words.slice(0, unsettled), durationMs),
    doubts: heard.flatMap(({ doubts }) => doubts),
  };
}
