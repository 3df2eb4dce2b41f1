import { argmax, dot, range, toUnit } from '../../core/numbers.ts';
import { weightedSum } from './vbx.ts';

/**
 * Centroid linkage of unit vectors, up to a Euclidean `cut`: each one's cluster, numbered as they first appear. A join
 * can bring a cluster nearer to a third, so chains of neighbours will not do; each cluster remembers its nearest instead.
 */
export function linkCentroids(units: readonly Float32Array[], cut: number): number[] {
  const clusters = units.map((unit, index) => ({
    members: [index],
    centre: Float64Array.from(unit),
    power: dot(unit, unit),
    /** The squared distance to `nearest`, or with none, a bound below that to any other. */
    gap: 0,
    nearest: undefined as number | undefined,
  }));
  const open = new Set(range(units.length));
  const findNearest = (index: number): void => {
    const own = clusters[index];
    own.gap = Infinity;
    for (const other of open) {
      if (other === index) continue;
      const { centre, power } = clusters[other];
      const gap = own.power + power - 2 * dot(own.centre, centre);
      if (gap < own.gap) Object.assign(own, { gap, nearest: other });
      if (gap < clusters[other].gap) Object.assign(clusters[other], { gap, nearest: index });
    }
  };
  while (open.size > 1) {
    const indices = [...open];
    const index = indices[argmax(indices.map((each) => -clusters[each].gap))];
    const { gap, nearest, members, centre } = clusters[index];
    if (gap > cut ** 2) break;
    if (nearest !== undefined) {
      const parts = [members, clusters[nearest].members];
      const all = parts.flat();
      const joined = weightedSum(
        [centre, clusters[nearest].centre],
        (part) => parts[part].length / all.length,
      );
      Object.assign(clusters[index], { members: all, centre: joined, power: dot(joined, joined) });
      open.delete(nearest);
      for (const cluster of clusters)
        if (cluster.nearest === index || cluster.nearest === nearest) cluster.nearest = undefined;
    }
    findNearest(index);
  }
  const owners = units.map(() => 0);
  for (const index of open) for (const member of clusters[index].members) owners[member] = index;
  const order = [...new Set(owners)];
  return owners.map((owner) => order.indexOf(owner));
}

const K_MEANS_ROUNDS = 30;

/** The directions of `count` groups. It starts from points far apart, so one input has one result. */
export function kMeans(units: readonly Float32Array[], count: number): Float32Array[] {
  const cosines = (centres: readonly Float32Array[], unit: Float32Array) =>
    centres.map((centre) => dot(centre, unit));
  let centres = [units[0]];
  while (centres.length < Math.min(count, units.length))
    centres.push(units[argmax(units.map((unit) => -Math.max(...cosines(centres, unit))))]);
  for (let round = 0; round < K_MEANS_ROUNDS; round++) {
    const labels = units.map((unit) => argmax(cosines(centres, unit)));
    centres = centres.map((_, label) =>
      toUnit(Float32Array.from(weightedSum(units, (index) => Number(labels[index] === label)))),
    );
  }
  return centres;
}
