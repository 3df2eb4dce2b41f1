import { splitRuns } from '../lists.ts';
import { range } from '../numbers.ts';
import { matchItems, type Match } from '../text/matching.ts';

/** Leaving words out costs less once it has begun, so that a skipped passage stays in one piece. */
const OPENING_COST = 0.45;
const SKIP_COST = 0.3;
const MOST_CELLS = 1_000_000;
/** Fewer equal words in a row may be chance. */
const SURE_RUN = 3;

const pairsOf = (word: string): string[] =>
  range(word.length + 1).map((index) => `^${word}$`.slice(index, index + 2));

/** From 0 for words with no two letters in common to 1 for the same word. */
function likeness(a: readonly string[], b: readonly string[]): number {
  let shared = 0;
  for (const pair of a) if (b.includes(pair)) shared++;
  return Math.min((2 * shared) / (a.length + b.length), 1);
}

const [PAIRED, SKIPS_A, SKIPS_B] = [0, 1, 2];

/** The cheapest pairing of two short lists, by spelling (Gotoh's algorithm). */
function pairBySpelling(a: readonly string[], b: readonly string[]): Match[] {
  if (a.length * b.length === 0) return [];
  const [spellingsA, spellingsB] = [a.map(pairsOf), b.map(pairsOf)];
  const width = b.length + 1;
  const costs = new Float32Array(3 * (a.length + 1) * width).fill(Infinity);
  const origins = new Uint8Array(costs.length);
  const reach = (cell: number, move: number, from: number, cost: number): void => {
    for (let last = 0; last < 3; last++) {
      const total = costs[3 * from + last] + cost + (move !== PAIRED && move !== last ? OPENING_COST : 0);
      if (total < costs[3 * cell + move]) [costs[3 * cell + move], origins[3 * cell + move]] = [total, last];
    }
  };
  const steps = [width + 1, width, 1];
  costs[PAIRED] = 0;
  for (let cell = 1; cell < costs.length / 3; cell++) {
    const [row, column] = [Math.floor(cell / width), cell % width];
    if (row * column > 0)
      reach(
        cell,
        PAIRED,
        cell - steps[PAIRED],
        0.8 - 1.2 * likeness(spellingsA[row - 1], spellingsB[column - 1]),
      );
    if (row > 0) reach(cell, SKIPS_A, cell - steps[SKIPS_A], SKIP_COST);
    if (column > 0) reach(cell, SKIPS_B, cell - steps[SKIPS_B], SKIP_COST);
  }
  const pairs: Match[] = [];
  let cell = costs.length / 3 - 1;
  let move = range(3).reduce((best, other) =>
    costs[3 * cell + other] < costs[3 * cell + best] ? other : best,
  );
  while (cell > 0) {
    if (move === PAIRED) pairs.push([Math.floor(cell / width) - 1, (cell % width) - 1]);
    [cell, move] = [cell - steps[move], origins[3 * cell + move]];
  }
  return pairs.reverse();
}

/**
 * Pairs each word with the one that stands for it in the other list, if any does. Runs of equal words anchor the lists,
 * and only what lies between two anchors is compared in a table, so memory does not grow with the square.
 */
export function pairWords(a: readonly string[], b: readonly string[]): Match[] {
  const equal = matchItems(a, b);
  const runs = splitRuns(
    equal,
    ([inA, inB], run) => inA !== run[0][0] + run.length || inB !== run[0][1] + run.length,
  );
  let [aFrom, bFrom] = [0, 0];
  return [...runs.filter(({ length }) => length >= SURE_RUN), []].flatMap((run) => {
    const [aTo, bTo] = run.at(0) ?? [a.length, b.length];
    const between =
      (aTo - aFrom) * (bTo - bFrom) > MOST_CELLS
        ? equal.filter(([inA]) => inA >= aFrom && inA < aTo)
        : pairBySpelling(a.slice(aFrom, aTo), b.slice(bFrom, bTo)).map(([inA, inB]): Match => [
            aFrom + inA,
            bFrom + inB,
          ]);
    [aFrom, bFrom] = [aTo + run.length, bTo + run.length];
    return [...between, ...run];
  });
}
