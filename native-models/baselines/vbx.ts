import { dot, range, softmax, sum } from '../../core/numbers.ts';

/** pyannote's two files, by the names of their arrays. */
export type Plda = Readonly<Record<'mean1' | 'lda' | 'mean2' | 'mu' | 'tr' | 'psi', Float64Array>>;

/** community-1's settings. */
const ACOUSTIC_SCALE = 0.07;
const SPEAKER_COST = 0.8;
const FIRST_CERTAINTY = 7;
const MOST_ROUNDS = 20;
const LEAST_GAIN = 1e-4;

function withUnitVariance(vector: Float64Array): Float64Array {
  const scale = Math.sqrt(vector.length / dot(vector, vector));
  return vector.map((value) => value * scale);
}

/** A voice print in the space where each speaker's spread is 1, and that between speakers is `psi`. */
export function pldaFeatures({ mean1, lda, mean2, mu, tr }: Plda, print: ArrayLike<number>): Float64Array {
  const size = mu.length;
  const reduced = mean2.map((value) => -value);
  withUnitVariance(mean1.map((value, index) => print[index] - value)).forEach((value, row) => {
    for (let column = 0; column < size; column++) reduced[column] += value * lda[row * size + column];
  });
  const centred = withUnitVariance(reduced).map((value, index) => value - mu[index]);
  return centred.map((_, row) => dot(tr.subarray(row * size, (row + 1) * size), centred));
}

/** The sum of `vectors`, each times its weight. */
export function weightedSum(vectors: readonly ArrayLike<number>[], weightOf: (index: number) => number) {
  const total = new Float64Array(vectors[0].length);
  vectors.forEach((vector, index) => {
    const weight = weightOf(index);
    for (let at = 0; at < total.length; at++) total[at] += weight * vector[at];
  });
  return total;
}

/**
 * Variational Bayes clustering (Landini et al.), without its HMM, as pyannote runs it. From first `labels`, it gives
 * each feature's share in each cluster, and each cluster's prior. Clusters that are not needed fade to nothing.
 */
export function vbx(features: readonly Float64Array[], psi: Float64Array, labels: readonly number[]) {
  const clusters = range(new Set(labels).size);
  const scaled = features.map((feature) => feature.map((value, at) => value * Math.sqrt(psi[at])));
  const ratio = ACOUSTIC_SCALE / SPEAKER_COST;
  let shares = labels.map((label) => softmax(clusters.map((each) => (each === label ? FIRST_CERTAINTY : 0))));
  let priors = clusters.map(() => 1 / clusters.length);
  for (let round = 0, lastBound = -Infinity; round < MOST_ROUNDS; round++) {
    let bound = 0;
    const speakers = clusters.map((cluster) => {
      const count = sum(shares.map((row) => row[cluster]));
      const variance = psi.map((spread) => 1 / (1 + ratio * count * spread));
      const centre = weightedSum(scaled, (index) => shares[index][cluster]).map(
        (total, at) => ratio * variance[at] * total,
      );
      const power = variance.map((value, at) => value + centre[at] ** 2);
      bound += (SPEAKER_COST / 2) * sum(variance.map((value, at) => Math.log(value) - power[at] + 1));
      return { centre, offset: Math.log(priors[cluster] + 1e-8) - (ACOUSTIC_SCALE / 2) * dot(power, psi) };
    });
    // A feature's own length is the same under every speaker and in every round, so it is left out.
    shares = scaled.map((feature) => {
      const logits = speakers.map(({ centre, offset }) => ACOUSTIC_SCALE * dot(feature, centre) + offset);
      const row = softmax(logits);
      bound += Math.max(...logits) - Math.log(Math.max(...row));
      return row;
    });
    priors = [...weightedSum(shares, () => 1 / shares.length)];
    if (bound - lastBound < LEAST_GAIN) break;
    lastBound = bound;
  }
  return { shares, priors };
}
