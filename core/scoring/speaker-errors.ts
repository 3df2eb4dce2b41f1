import { munkres } from 'munkres';
import { groupBy } from '../lists.ts';
import { mean, sum } from '../numbers.ts';
import { extent, intersect, subtract, totalMs, union, type Span } from '../spans.ts';
import type { Turn } from '../transcript.ts';
import { firstSpeakerKeepsOverlap } from '../turns.ts';
import { rateOf } from './word-errors.ts';

export const OVERLAP_RULES = ['score', 'skip', 'first'] as const;

export interface DerRules {
  /** Left unscored on each side of every edge of a reference turn, as in NIST's md-eval. pyannote's collar is twice this. */
  readonly collarMs: number;
  /** `first` gives each overlap, on both sides, to whoever began first. */
  readonly overlap: (typeof OVERLAP_RULES)[number];
}

export interface TurnPair {
  readonly id: string;
  readonly reference: readonly Turn[];
  readonly hypothesis: readonly Turn[];
  /** Without it, all from the first turn of either side to the last. */
  readonly scored?: readonly Span[];
}

type Lanes = ReadonlyMap<number, readonly Span[]>;

const lanesOf = (turns: readonly Turn[], within: readonly Span[]): Lanes =>
  new Map(
    [...groupBy(turns, ({ speakerId }) => speakerId)]
      .map(([id, own]) => [id, intersect(union(own), within)] as const)
      .filter(([, lane]) => lane.length > 0),
  );

/** The one-to-one pairing with the greatest sum of `merit`. */
function bestPairs(truth: Lanes, guess: Lanes, merit: (sharedMs: number, eitherMs: number) => number) {
  const [rows, columns] = [[...truth], [...guess]];
  const merits = rows.map(([, a]) =>
    columns.map(([, b]) => {
      const sharedMs = totalMs(intersect(a, b));
      return merit(sharedMs, totalMs(a) + totalMs(b) - sharedMs);
    }),
  );
  const pairs =
    rows.length * columns.length > 0 ? munkres(merits.map((row) => row.map((value) => -value))) : [];
  return pairs.map(([row, column]) => ({
    truthId: rows[row][0],
    guessId: columns[column][0],
    merit: merits[row][column],
  }));
}

const EVERYTHING = [{ startMs: 0, endMs: Infinity }];

/** For each speaker of the hypothesis who has one, the speaker of the reference that they stand for. */
export const mapSpeakers = (reference: readonly Turn[], hypothesis: readonly Turn[]): Map<number, number> =>
  new Map(
    bestPairs(lanesOf(reference, EVERYTHING), lanesOf(hypothesis, EVERYTHING), (sharedMs) => sharedMs)
      .filter(({ merit }) => merit > 0)
      .map(({ guessId, truthId }) => [guessId, truthId]),
  );

/** Each stretch between two edges, with how many talk in it on each side. */
function* talkers(truth: Lanes, guess: Lanes): Generator<Span & { counts: [number, number] }> {
  const edges = [truth, guess].flatMap((lanes, side) =>
    [...lanes.values()].flat().flatMap(({ startMs, endMs }) => [
      { atMs: startMs, side, step: 1 },
      { atMs: endMs, side, step: -1 },
    ]),
  );
  const counts: [number, number] = [0, 0];
  let startMs = 0;
  for (const { atMs, side, step } of edges.sort((a, b) => a.atMs - b.atMs)) {
    if (atMs > startMs) yield { startMs, endMs: atMs, counts: [...counts] };
    counts[side] += step;
    startMs = atMs;
  }
}

function measure(pair: TurnPair, { collarMs, overlap }: DerRules) {
  const [reference, hypothesis] = [pair.reference, pair.hypothesis].map((turns) =>
    overlap === 'first' ? firstSpeakerKeepsOverlap(turns) : turns,
  );
  const all = union([...reference, ...hypothesis]);
  const whole = pair.scored ? union(pair.scored) : all.length > 0 ? [extent(all)] : [];
  const collars = reference.flatMap(({ startMs, endMs }) =>
    [startMs, endMs].map((atMs) => ({ startMs: atMs - collarMs, endMs: atMs + collarMs })),
  );
  const crowded =
    overlap === 'skip'
      ? [...talkers(lanesOf(reference, whole), new Map())].filter(({ counts }) => counts[0] > 1)
      : [];
  const scored = subtract(whole, union([...collars, ...crowded]));

  const [truth, guess] = [lanesOf(reference, scored), lanesOf(hypothesis, scored)];
  let [speechMs, missMs, falseAlarmMs] = [0, 0, 0];
  for (const { startMs, endMs, counts } of talkers(truth, guess)) {
    speechMs += (endMs - startMs) * counts[0];
    missMs += (endMs - startMs) * Math.max(counts[0] - counts[1], 0);
    falseAlarmMs += (endMs - startMs) * Math.max(counts[1] - counts[0], 0);
  }
  const rightMs = sum(bestPairs(truth, guess, (sharedMs) => sharedMs).map(({ merit }) => merit));

  // As in DIHARD, the Jaccard error has no collar, skips no overlap, and is sampled every 10 ms.
  const sampled = <T extends Span>(span: T): T => ({
    ...span,
    startMs: Math.ceil(span.startMs / 10),
    endMs: Math.ceil(span.endMs / 10),
  });
  const [allTruth, allGuess] = [reference, hypothesis].map((turns) =>
    lanesOf(turns.map(sampled), union(whole.map(sampled))),
  );
  const likenesses = new Map(
    bestPairs(allTruth, allGuess, (sharedMs, eitherMs) => sharedMs / eitherMs).map(({ truthId, merit }) => [
      truthId,
      merit,
    ]),
  );
  const jaccardErrors = [...allTruth.keys()].map((id) => 1 - (likenesses.get(id) ?? 0));
  return {
    speechMs,
    missMs,
    falseAlarmMs,
    confusionMs: speechMs - missMs - rightMs,
    jaccardErrors,
    speakers: [allTruth.size, allGuess.size],
  };
}

export interface SpeakerScore {
  readonly der: number;
  readonly miss: number;
  readonly falseAlarm: number;
  readonly confusion: number;
  readonly jer: number;
  /** Of the reference's speech that is scored, with each speaker of an overlap counted. */
  readonly seconds: number;
}

export interface PooledSpeakerScore extends SpeakerScore {
  readonly files: readonly (SpeakerScore & {
    readonly id: string;
    readonly speakers: number;
    readonly speakersFound: number;
  })[];
}

/** All in percent. A speaker counts once where their own turns overlap. */
export function scoreTurns(pairs: readonly TurnPair[], rules: DerRules): PooledSpeakerScore {
  const measured = pairs.map((pair) => measure(pair, rules));
  const scoreOf = (some: typeof measured): SpeakerScore => {
    const [speechMs, ...faultsMs] = (['speechMs', 'missMs', 'falseAlarmMs', 'confusionMs'] as const).map(
      (name) => sum(some.map((file) => file[name])),
    );
    const [miss, falseAlarm, confusion] = faultsMs.map((faultMs) => rateOf(faultMs, speechMs));
    const errors = some.flatMap(({ jaccardErrors }) => jaccardErrors);
    const jer = errors.length > 0 ? 100 * mean(errors) : falseAlarm;
    return { der: miss + falseAlarm + confusion, miss, falseAlarm, confusion, jer, seconds: speechMs / 1000 };
  };
  const files = measured.map((file, index) => ({
    id: pairs[index].id,
    ...scoreOf([file]),
    speakers: file.speakers[0],
    speakersFound: file.speakers[1],
  }));
  return { ...scoreOf(measured), files };
}

export function describeRules({ collarMs, overlap }: DerRules): string {
  const collar =
    collarMs > 0
      ? `Collar: ${collarMs / 1000} s on each side of a reference edge, as in NIST md-eval; pyannote.metrics calls this ${collarMs / 500}.`
      : 'No collar.';
  return `${collar} Overlap ${{ score: 'is scored', skip: 'is skipped', first: 'goes to whoever began first' }[overlap]}. JER has no collar.`;
}
