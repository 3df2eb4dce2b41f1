import { clamp, range, sum } from '../../core/numbers.ts';
import type { TokenTime } from '../../core/recognition/word-times.ts';
import { AUDIO_POSITIONS, POSITION_MS } from './config.ts';

/** Attention moves on to a token about this long before its sound begins. */
const LEAD_MS = 60;
/** Attention below this is the background that every token pays to everything, and draws no token to it. */
const BACKGROUND = 0.003;
/** The cost of a token that gets no frame, which only a loop should make worth paying. */
const SQUEEZE_COST = 1;
const SHARPEST_HEADS = 10;

/**
 * Times tokens by dynamic time warping over the attention ([heads, 1500] each) that was paid as they were
 * chosen, so no second pass is needed. With `pickHeads`, only the sharpest heads count.
 */
export function timeTokens(
  attention: readonly Float32Array[],
  audioMs: number,
  pickHeads: boolean,
): TokenTime[] {
  const frames = clamp(Math.ceil(audioMs / POSITION_MS), 1, AUDIO_POSITIONS);
  const headsOf = (token: Float32Array, heads: number[]): Float32Array[] =>
    heads.map((head) => token.subarray(head * AUDIO_POSITIONS, head * AUDIO_POSITIONS + frames));
  const all = range(attention[0].length / AUDIO_POSITIONS);
  const heads = pickHeads
    ? sharpest(all, (head) => attention.flatMap((token) => headsOf(token, [head])))
    : all;
  const rows = withoutSinks(attention.map((token) => average(headsOf(token, heads))));
  const edges = warp(rows);
  const timeOf = (frame: number): number => Math.min(frame * POSITION_MS + LEAD_MS, audioMs);
  return rows.map((row, token) => ({
    startMs: timeOf(edges[token]),
    focusMs: timeOf(edges[token] + focusOf(row.subarray(edges[token], edges[token + 1]))),
    endMs: timeOf(edges[token + 1]),
  }));
}

/** A head that aligns puts each token on few frames and each frame under few tokens (arXiv 2509.09987). */
function sharpest(heads: number[], mapOf: (head: number) => Float32Array[]): number[] {
  const sharpness = heads.map((head) => {
    const rows = mapOf(head);
    const columns = new Float64Array(rows[0].length);
    let total = 0;
    for (const row of rows) {
      let energy = 0;
      for (let frame = 0; frame < row.length; frame++) {
        energy += row[frame] ** 2;
        columns[frame] += row[frame] ** 2;
      }
      total += Math.sqrt(energy);
    }
    return total + sum(columns.map(Math.sqrt));
  });
  return heads
    .toSorted((a, b) => sharpness[b] - sharpness[a])
    .slice(0, Math.min(SHARPEST_HEADS, Math.ceil(heads.length / 3)));
}

/** The mean of the heads, each scaled to sum to 1 over the frames that hold audio. */
function average(heads: readonly Float32Array[]): Float32Array {
  const row = new Float32Array(heads[0].length);
  for (const head of heads) {
    let total = Number.EPSILON;
    for (let frame = 0; frame < row.length; frame++) total += head[frame];
    const weight = 1 / (total * heads.length);
    for (let frame = 0; frame < row.length; frame++) row[frame] += head[frame] * weight;
  }
  return row;
}

/** Heads rest on a few frames, mostly in pauses, whatever the token. What all tokens share says nothing of time. */
function withoutSinks(rows: Float32Array[]): Float32Array[] {
  for (let frame = 0; frame < rows[0].length && rows.length > 1; frame++) {
    let shared = 0;
    for (const row of rows) shared += row[frame] / rows.length;
    for (const row of rows) row[frame] = Math.max(0, row[frame] - shared);
  }
  return rows;
}

const Move = {
  Stay: 0,
  Advance: 1,
  Squeeze: 2,
};

/** Shares the frames out among the tokens, in order. Token `i` gets those from `edges[i]` to `edges[i + 1]`. */
function warp(rows: readonly Float32Array[]): number[] {
  const frames = rows[0].length;
  let before = new Float64Array(frames + 1).fill(-Infinity);
  before[0] = 0;
  const moves = rows.map((row) => {
    // scores[f] is the best that the tokens so far can do with the first f frames.
    const scores = new Float64Array(frames + 1);
    const taken = new Uint8Array(frames + 1).fill(Move.Squeeze);
    scores[0] = before[0] - SQUEEZE_COST;
    for (let used = 1; used <= frames; used++) {
      const gained =
        Math.max(scores[used - 1], before[used - 1]) + Math.sqrt(Math.max(row[used - 1], BACKGROUND));
      scores[used] = Math.max(gained, before[used] - SQUEEZE_COST);
      if (scores[used] === gained)
        taken[used] = scores[used - 1] > before[used - 1] ? Move.Stay : Move.Advance;
    }
    before = scores;
    return taken;
  });
  const edges = [frames];
  let used = frames;
  for (const taken of moves.reverse()) {
    while (taken[used] === Move.Stay) used--;
    if (taken[used] === Move.Advance) used--;
    edges.push(used);
  }
  return edges.reverse();
}

/** The middle of a token's attention peak: the median frame, weighted by squared attention. */
function focusOf(weights: Float32Array): number {
  let rest = sum(weights.map((weight) => weight ** 2)) / 2;
  return Math.max(
    0,
    weights.findIndex((weight) => (rest -= weight ** 2) <= 0),
  );
}
