import { argmax, clamp, dot, quantile, range, sum, toUnit } from '../../core/numbers.ts';
import type { SpeakerCount } from '../../core/turns.ts';
import { agglomerateInBlocks, join, likeness, type Cluster } from './linkage.ts';
import { relate, type Relations, type Voice } from './voices.ts';

/** What is assumed of a recording too short to show its own, and how many pairs that assumption is worth. */
const USUAL_NOISE_MS = 1200;
const USUAL_STRANGER_LIKENESS = 0.4;
const ASSUMED_PAIRS = 3;
/** Two voices of one window that are more alike than this are one person, split by segmentation. */
const MOST_STRANGER_LIKENESS = 0.8;
/** The spread of a one-second print's likeness to its own speaker. */
const SPREAD = 0.14;
/** What the word of a voice's neighbour counts for, in seconds of its own speech. */
const KIN_SECONDS = 0.5;

/**
 * Gives each voice a speaker number. No fixed cut serves: one person's clips are 0.55 alike in one recording
 * and 0.85 in another. So the recording sets its own scale. Voices that segmentation links across windows
 * show what "the same" is, and are scaled to 1; voices of one window show what "different" is. The cut is halfway.
 */
export function clusterVoices(
  voices: readonly Voice[],
  prints: readonly Float32Array[],
  { count, proofMs, cutShift = 0 }: { count: SpeakerCount; proofMs: number; cutShift?: number },
): number[] {
  const relations = relate(voices);
  const units = prints.map(toUnit);
  const usable = (pairs: Relations['same']) =>
    pairs.filter(([a, b]) => voices[a].aloneMs > 0 && voices[b].aloneMs > 0);
  const noiseMs = estimateNoise(
    usable(relations.same).map(([a, b]) => ({
      cosine: dot(units[a], units[b]),
      lengthsMs: [voices[a].aloneMs, voices[b].aloneMs],
    })),
  );
  const singles = voices.map(({ aloneMs }, index): Cluster => {
    const lengthMs = Math.max(aloneMs, 100);
    return {
      members: [index],
      mean: units[index].map((value) => value / clarity(lengthMs, noiseMs)),
      weight: lengthMs / 1000,
    };
  });
  const strangers = usable(relations.different)
    .map(([a, b]) => likeness(singles[a], singles[b]))
    .filter((alike) => alike < MOST_STRANGER_LIKENESS);
  const cut =
    cutShift +
    (1 + quantile([...strangers, ...range(ASSUMED_PAIRS).map(() => USUAL_STRANGER_LIKENESS)], 2 / 3)) / 2;

  const clean = singles.filter((_, index) => voices[index].aloneMs > 0);
  if (clean.length === 0) return voices.map(() => 0);
  const found = agglomerateInBlocks(clean, cut);
  const distinct = withoutOutliers(found, cut, clean.length).filter(
    (cluster, rank) =>
      rank === 0 || 1000 * cluster.weight >= proofMs || isHeardBesideAnother(cluster, relations),
  );
  const speakers = fitCount(distinct, count);
  return assign(singles, speakers, relations);
}

/** The expected cosine between a clip's print and its speaker's true one. A clip of `noiseMs` is half noise. */
const clarity = (lengthMs: number, noiseMs: number): number => Math.sqrt(lengthMs / (lengthMs + noiseMs));

/** The noise that explains how alike the pairs of one person's clips are; a median, as some pairs are not. */
function estimateNoise(pairs: readonly { cosine: number; lengthsMs: number[] }[]): number {
  let [low, high] = [10, 20_000];
  while (high / low > 1.01) {
    const middle = Math.sqrt(low * high);
    const excess = sum(
      pairs.map(({ cosine, lengthsMs: [a, b] }) =>
        Math.sign(clarity(a, middle) * clarity(b, middle) - cosine),
      ),
    );
    if (excess > 0) low = middle;
    else high = middle;
  }
  const trust = pairs.length / (pairs.length + ASSUMED_PAIRS);
  return low ** trust * USUAL_NOISE_MS ** (1 - trust);
}

/** A laugh or a cough lands far from its speaker. The less a cluster holds, the farther it must be to count. */
function withoutOutliers(clusters: readonly Cluster[], cut: number, voiceCount: number): Cluster[] {
  const kept: Cluster[] = [];
  for (const cluster of clusters.toSorted((a, b) => b.weight - a.weight)) {
    // The largest deviation to expect by chance among this many voices.
    const margin = SPREAD * Math.sqrt((2 * Math.log(voiceCount)) / cluster.weight);
    if (kept.every((other) => likeness(cluster, other) < cut - margin)) kept.push(cluster);
  }
  return kept;
}

function isHeardBesideAnother({ members }: Cluster, { different }: Relations): boolean {
  return different.some(([a, b]) => members.includes(a) !== members.includes(b));
}

/** What is lost by treating two clusters as one person. */
const costOfJoining = ([a, b]: readonly Cluster[]): number =>
  clamp(1 - likeness(a, b), 0.01, 1) * Math.min(a.weight, b.weight);

export function fitCount(found: readonly Cluster[], { least, most }: SpeakerCount): Cluster[] {
  let clusters = [...found];
  while (clusters.length > most) {
    const pairs = clusters.flatMap((a, index) => clusters.slice(0, index).map((b) => [a, b]));
    const [a, b] = pairs[argmax(pairs.map((pair) => -costOfJoining(pair)))];
    clusters = [...clusters.filter((cluster) => cluster !== a && cluster !== b), join(a, b)];
  }
  while (clusters.length < least) {
    const splits = clusters.flatMap((whole) => joinsWithin(whole).map((parts) => ({ whole, parts })));
    if (splits.length === 0) break;
    const { whole, parts } = splits[argmax(splits.map((split) => costOfJoining(split.parts)))];
    clusters = [...clusters.filter((cluster) => cluster !== whole), ...parts];
  }
  return clusters;
}

function joinsWithin(cluster: Cluster): (readonly Cluster[])[] {
  const joins = cluster.parts ? [cluster.parts] : [];
  for (const parts of joins) joins.push(...parts.flatMap((part) => (part.parts ? [part.parts] : [])));
  return joins;
}

/** Every voice goes to the nearest speaker; a speaker whom that would leave with none keeps their own. */
function assign(singles: readonly Cluster[], speakers: readonly Cluster[], { same }: Relations): number[] {
  const centres = speakers.map((speaker) => toUnit(speaker.mean));
  const own = singles.map(({ mean, weight }) => centres.map((centre) => weight * dot(mean, centre)));
  const scores = own.map((row) => [...row]);
  // A short voice says little for itself, and leans on those that segmentation takes for the same person.
  for (const [voice, other] of same.flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ])) {
    own[other].forEach(
      (score, speaker) =>
        (scores[voice][speaker] += score * Math.min(KIN_SECONDS / singles[other].weight, 1)),
    );
  }
  const labels = scores.map(argmax);
  speakers.forEach(({ members }, label) => {
    if (!labels.includes(label)) for (const member of members) labels[member] = label;
  });
  return labels;
}
