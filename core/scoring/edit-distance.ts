import { range } from '../numbers.ts';

/** A stretch of the best alignment. */
export interface Errors {
  /** Of the reference. */
  readonly length: number;
  readonly substitutions: number;
  readonly deletions: number;
  readonly insertions: number;
}

/** The distances from the start to some columns of one row of the table, beginning at column `first`. */
interface Row {
  readonly index: number;
  readonly first: number;
  readonly distances: Int32Array;
}

/** The cell that a search ends in, and the most that it can cost to get there. */
interface Goal {
  readonly row: number;
  readonly column: number;
  readonly bound: number;
}

const BLOCK = 32;
const CHECKPOINTS = 96;
const MOST_PLAIN_CELLS = 40_000;
/** The first pass keeps only cells this near its best, to find a bound for the exact one. */
const BEAM = 1500;
const SUBSTITUTION = 1 / 2 ** 20;

/** The cost of a cell's best path, as far as the lengths that are left show it. */
const outlook = (distance: number, row: number, column: number, goal: Goal): number =>
  distance + Math.abs(goal.row - row - (goal.column - column));

/**
 * Exact Levenshtein alignment, in memory that does not grow with the square. Rows are the reference, taken 32 at a
 * time by Myers's bit vectors, and only cells that can lie on a path within a known cost are visited (Ukkonen).
 */
class Aligner {
  private readonly matches: Int32Array;
  private readonly distances: Int32Array;

  constructor(
    private readonly reference: Int32Array,
    private readonly hypothesis: Int32Array,
    symbols: number,
  ) {
    this.matches = new Int32Array(symbols);
    this.distances = new Int32Array(hypothesis.length + 1);
  }

  /** Gives the rows at every `step`, and the last. With a `beam`, the result is a path's cost, and maybe not the least. */
  sweep(start: Row, goal: Goal, step: number, beam?: number): Row[] {
    const { distances } = this;
    const rows: Row[] = [];
    let [first, final, bound] = [
      start.first,
      Math.min(start.first + start.distances.length - 1, goal.column),
      goal.bound,
    ];
    distances.set(start.distances, first);
    for (let row = start.index; ; row = Math.min(row + BLOCK, goal.row)) {
      if (row === goal.row) for (; final < goal.column; final++) distances[final + 1] = distances[final] + 1;
      else {
        if (beam !== undefined) bound = this.bestOutlook(row, first, final, goal) + beam;
        while (outlook(distances[first], row, first, goal) > bound) first++;
        while (outlook(distances[final], row, final, goal) > bound) final--;
      }
      if ((row - start.index) % step === 0 || row === goal.row)
        rows.push({ index: row, first, distances: distances.slice(first, final + 1) });
      if (row === goal.row) return rows;
      final = this.advance(row, first, final, { ...goal, bound });
    }
  }

  /** The errors from `start` to the goal, latest first. Gives the cell of `start` at which the best path leaves it. */
  trace(start: Row, goal: Goal, pieces: Errors[]): Goal {
    const height = goal.row - start.index;
    if (height <= BLOCK || height * (goal.column - start.first) <= MOST_PLAIN_CELLS)
      return this.traceByTable(start, goal, pieces);
    const rows = this.sweep(start, goal, BLOCK * Math.ceil(height / BLOCK / CHECKPOINTS));
    const end = rows[rows.length - 1];
    const exact = { ...goal, bound: end.distances[goal.column - end.first] };
    return rows.slice(0, -1).reduceRight((reached, row) => this.trace(row, reached, pieces), exact);
  }

  private bestOutlook(row: number, first: number, final: number, goal: Goal): number {
    let best = Infinity;
    for (let column = first; column <= final; column += 8)
      best = Math.min(best, outlook(this.distances[column], row, column, goal));
    return best;
  }

  /** Moves `distances` down one block of rows. Gives the last column, which lies where every path is too dear. */
  private advance(top: number, first: number, final: number, goal: Goal): number {
    const { reference, hypothesis, matches, distances } = this;
    const height = Math.min(BLOCK, goal.row - top);
    for (let bit = 0; bit < height; bit++) matches[reference[top + bit]] |= 1 << bit;
    const lowest = height - 1;
    let rises = -1;
    let falls = 0;
    let above = distances[first];
    let below = (distances[first] += height);
    let column = first;
    while (
      column < goal.column &&
      (column < final || outlook(below, top + height, column, goal) <= goal.bound + 2 * BLOCK)
    ) {
      const end = Math.min(Math.max(final, column + BLOCK), goal.column);
      for (let beyond = Math.max(final, column); beyond < end; beyond++)
        distances[beyond + 1] = (beyond === column ? above : distances[beyond]) + 1;
      for (; column < end; column++) {
        const change = distances[column + 1] - above;
        above += change;
        const comesDown = change >>> 31;
        const equal = matches[hypothesis[column]];
        const vertical = equal | falls;
        const seeded = equal | comesDown;
        const horizontal = ((((seeded & rises) + rises) | 0) ^ rises) | seeded;
        const grows = falls | ~(horizontal | rises);
        const shrinks = rises & horizontal;
        below += ((grows >>> lowest) & 1) - ((shrinks >>> lowest) & 1);
        distances[column + 1] = below;
        const grown = (grows << 1) | ((change + 1) >> 1);
        rises = (shrinks << 1) | comesDown | ~(vertical | grown);
        falls = grown & vertical;
      }
    }
    for (let bit = 0; bit < height; bit++) matches[reference[top + bit]] = 0;
    return column;
  }

  /** A substitution costs a trifle more, so that of equal paths the one with most hits is taken, as NIST's tool does. */
  private traceByTable(start: Row, goal: Goal, pieces: Errors[]): Goal {
    const { reference, hypothesis } = this;
    let { first } = start;
    while (outlook(start.distances[first - start.first], start.index, first, goal) > goal.bound) first++;
    const width = goal.column - first + 1;
    const [costs, origins] = [new Float64Array(width).fill(Infinity), new Int32Array(width)];
    costs.set(start.distances.subarray(first - start.first, first - start.first + width));
    for (let place = 1; place < width; place++) {
      origins[place] = costs[place] === Infinity ? origins[place - 1] : place;
      costs[place] = Math.min(costs[place], costs[place - 1] + 1);
    }
    for (let row = start.index; row < goal.row; row++) {
      let cornerCost = costs[0]++;
      let cornerOrigin = origins[0];
      for (let place = 1; place < width; place++) {
        let cost = cornerCost + (reference[row] === hypothesis[first + place - 1] ? 0 : 1 + SUBSTITUTION);
        let origin = cornerOrigin;
        cornerCost = costs[place];
        cornerOrigin = origins[place];
        if (cornerCost + 1 < cost) [cost, origin] = [cornerCost + 1, cornerOrigin];
        if (costs[place - 1] + 1 < cost) [cost, origin] = [costs[place - 1] + 1, origins[place - 1]];
        costs[place] = cost;
        origins[place] = origin;
      }
    }
    const column = first + origins[width - 1];
    const bound = start.distances[column - start.first];
    const substitutions = Math.round((costs[width - 1] % 1) / SUBSTITUTION);
    const length = goal.row - start.index;
    const others = Math.floor(costs[width - 1]) - bound - substitutions;
    const deletions = (others + length - (goal.column - column)) / 2;
    pieces.push({ length, substitutions, deletions, insertions: others - deletions });
    return { row: start.index, column, bound };
  }
}

/** The fewest errors that turn `reference` into `hypothesis`, in short stretches from start to end. */
export function align(reference: Iterable<string>, hypothesis: Iterable<string>): Errors[] {
  const ids = new Map<string, number>();
  const idOf = (item: string): number => ids.get(item) ?? (ids.set(item, ids.size), ids.size - 1);
  const [rows, columns] = [Int32Array.from(reference, idOf), Int32Array.from(hypothesis, idOf)];
  const aligner = new Aligner(rows, columns, ids.size);
  const start = { index: 0, first: 0, distances: Int32Array.from(range(columns.length + 1)) };
  let goal = { row: rows.length, column: columns.length, bound: Math.max(rows.length, columns.length) };
  if (Math.min(rows.length, columns.length) > 4 * BEAM) {
    const [, { first, distances }] = aligner.sweep(start, goal, Infinity, BEAM);
    goal = { ...goal, bound: Math.min(goal.bound, distances[goal.column - first]) };
  }
  const pieces: Errors[] = [];
  const insertions = aligner.trace(start, goal, pieces).column;
  const opening = pieces[pieces.length - 1];
  return [{ ...opening, insertions: opening.insertions + insertions }, ...pieces.slice(0, -1).reverse()];
}
