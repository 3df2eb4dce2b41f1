import { splitRuns } from '../../core/lists.ts';
import { dot } from '../../core/numbers.ts';

/** A group of voices. The dot product of two groups' means is the weighted mean likeness of their members. */
export interface Cluster {
  readonly members: readonly number[];
  readonly mean: Float32Array;
  readonly weight: number;
  /** The two clusters that were joined into this one. */
  readonly parts?: readonly [Cluster, Cluster];
}

export const likeness = (a: Cluster, b: Cluster): number => dot(a.mean, b.mean);

export function join(a: Cluster, b: Cluster): Cluster {
  const weight = a.weight + b.weight;
  return {
    members: a.members.concat(b.members),
    mean: a.mean.map((value, index) => (value * a.weight + b.mean[index] * b.weight) / weight),
    weight,
    parts: [a, b],
  };
}

/** Average linkage, for as long as two clusters are at least `least` alike. Follows chains of nearest neighbours. */
export function agglomerate(clusters: readonly Cluster[], least: number): Cluster[] {
  const open = new Set(clusters);
  const closed: Cluster[] = [];
  const chain: Cluster[] = [];
  while (open.size + chain.length > 0) {
    if (chain.length === 0) {
      const [first] = open;
      open.delete(first);
      chain.push(first);
    }
    const tip = chain[chain.length - 1];
    const previous = chain.at(-2);
    let [nearest, best] = previous ? [previous, likeness(tip, previous)] : [undefined, -Infinity];
    for (const other of open) {
      const alike = likeness(tip, other);
      if (alike > best) [nearest, best] = [other, alike];
    }
    if (!nearest || best < least) {
      closed.push(tip);
      chain.pop();
    } else if (nearest === previous) {
      chain.length -= 2;
      open.add(join(previous, tip));
    } else {
      open.delete(nearest);
      chain.push(nearest);
    }
  }
  return closed;
}

const BLOCK = 400;

/** Close neighbours are first joined within blocks, which keeps the time near linear in the length. */
export function agglomerateInBlocks(clusters: readonly Cluster[], least: number): Cluster[] {
  const blocks = splitRuns(clusters, (_, block) => block.length === BLOCK);
  return agglomerate(
    blocks.flatMap((block) => agglomerate(block, (1 + least) / 2)),
    least,
  );
}
