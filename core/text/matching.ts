import { firstWhere } from '../numbers.ts';

/** An index into each of two lists. */
export type Match = readonly [number, number];

/** The largest table that is filled in. Longer lists are first cut at anchors, so time stays near linear. */
const MOST_CELLS = 250_000;
/** The lengths of the phrases that are tried as anchors. */
const ANCHOR_WIDTHS = [3, 1, 12];

/** Pairs of equal items, in the order of both lists: all that can be paired, or in long lists nearly all. */
export function matchItems(a: readonly string[], b: readonly string[]): Match[] {
  const matches: Match[] = [];
  const matchWithin = ([aFrom, bFrom]: Match, [aTo, bTo]: Match): void => {
    while (aFrom < aTo && bFrom < bTo && a[aFrom] === b[bFrom]) matches.push([aFrom++, bFrom++]);
    let shared = 0;
    for (; aFrom < aTo && bFrom < bTo && a[aTo - 1] === b[bTo - 1]; shared++) [aTo, bTo] = [aTo - 1, bTo - 1];
    const [left, right] = [a.slice(aFrom, aTo), b.slice(bFrom, bTo)];
    const placed = ([inA, inB]: Match): Match => [aFrom + inA, bFrom + inB];
    if (left.length * right.length <= MOST_CELLS) matches.push(...longestCommon(left, right).map(placed));
    else {
      const cuts = [[0, 0] as const, ...cutsOf(left, right), [left.length, right.length] as const].map(
        placed,
      );
      for (let index = 1; index < cuts.length; index++) matchWithin(cuts[index - 1], cuts[index]);
    }
    for (let step = 0; step < shared; step++) matches.push([aTo + step, bTo + step]);
  };
  matchWithin([0, 0], [a.length, b.length]);
  return matches;
}

/** A stretch of each list: one matched pair, or all that lies between two such pairs. */
export interface Stretch<A, B> {
  readonly a: readonly A[];
  readonly b: readonly B[];
  readonly isMatch: boolean;
}

/** Both lists from start to end, side by side. */
export function sideBySide<A, B>(
  a: readonly A[],
  b: readonly B[],
  keyOf: (item: A | B) => string,
): Stretch<A, B>[] {
  const stretches: Stretch<A, B>[] = [];
  let [aFrom, bFrom] = [0, 0];
  for (const [inA, inB] of [...matchItems(a.map(keyOf), b.map(keyOf)), [a.length, b.length]]) {
    if (inA > aFrom || inB > bFrom)
      stretches.push({ a: a.slice(aFrom, inA), b: b.slice(bFrom, inB), isMatch: false });
    if (inA < a.length) stretches.push({ a: [a[inA]], b: [b[inB]], isMatch: true });
    [aFrom, bFrom] = [inA + 1, inB + 1];
  }
  return stretches;
}

function longestCommon(a: readonly string[], b: readonly string[]): Match[] {
  if (a.length === 0 || b.length === 0) return [];
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  for (let row = a.length - 1; row >= 0; row--) {
    for (let column = b.length - 1; column >= 0; column--) {
      const cell = row * width + column;
      lengths[cell] =
        a[row] === b[column]
          ? lengths[cell + width + 1] + 1
          : Math.max(lengths[cell + width], lengths[cell + 1]);
    }
  }
  const matches: Match[] = [];
  for (let row = 0, column = 0; row < a.length && column < b.length;) {
    const cell = row * width + column;
    if (a[row] === b[column]) matches.push([row++, column++]);
    else if (lengths[cell + width] >= lengths[cell + 1]) row++;
    else column++;
  }
  return matches;
}

/** Where phrases begin that stand once in each list. Without any, the middles. */
function cutsOf(a: readonly string[], b: readonly string[]): Match[] {
  for (const width of ANCHOR_WIDTHS) {
    const inB = uniquePhrases(b, width);
    const anchors = [...uniquePhrases(a, width)].flatMap(([phrase, index]): Match[] => {
      const other = inB.get(phrase) ?? -1;
      return index >= 0 && other >= 0 ? [[index, other]] : [];
    });
    if (anchors.length > 0) return longestRising(anchors);
  }
  return [[a.length >> 1, b.length >> 1]];
}

/** Each phrase's place, or -1 if it has several. */
function uniquePhrases(items: readonly string[], width: number): Map<string, number> {
  const places = new Map<string, number>();
  for (let index = 0; index + width <= items.length; index++) {
    const phrase = items.slice(index, index + width).join('\0');
    places.set(phrase, places.has(phrase) ? -1 : index);
  }
  return places;
}

/** The most anchors that do not cross, by patience sorting. */
function longestRising(anchors: readonly Match[]): Match[] {
  interface Chain {
    readonly anchor: Match;
    readonly before: Chain | undefined;
  }
  const piles: Chain[] = [];
  for (const anchor of anchors) {
    const pile = firstWhere(piles.length, (index) => piles[index].anchor[1] > anchor[1]);
    piles[pile] = { anchor, before: piles[pile - 1] };
  }
  const rising: Match[] = [];
  for (let chain = piles.at(-1); chain; chain = chain.before) rising.push(chain.anchor);
  return rising.reverse();
}
