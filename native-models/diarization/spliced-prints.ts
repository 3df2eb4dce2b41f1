import { SAMPLES_PER_MS, setLevel, splice } from '../../core/audio.ts';
import { mapConcurrently, splitRuns } from '../../core/lists.ts';
import { argmax, dot, mean, range, sum } from '../../core/numbers.ts';
import type { Session } from '../onnx/runtime.ts';
import { classify, LOCAL_SPEAKERS, POWERSET } from '../speech/segmentation.ts';
import type { Clipped, Printer } from './diarize.ts';
import { fitLength } from './voices.ts';

const CLIP_MS = 2500;
const CLIP_SAMPLES = CLIP_MS * SAMPLES_PER_MS;
const GAP_SAMPLES = 200 * SAMPLES_PER_MS;

/** Landmarks are added until nearly every voice has matched a few. Two people need few, and a panel many. */
const FEWEST_LANDMARKS = 8;
const MOST_LANDMARKS = 32;
const WANTED_MATCHES = 2;
const UNMET_SHARE = 0.05;
/** A clip with a cough in it can match no other, and is no new speaker for that. */
const PROOF_MS = 15_000;
const BATCH = 16;
/** The mean answer above which people of two recordings are taken for one. One pair of strangers in six passes 0.6. */
const SAME_PERSON_ODDS = 0.95;

/**
 * Voice prints without a speaker network. Two clips are spliced into one window, and the segmentation model
 * says whether it hears one person or two. One such answer is noisy, so a print is a row of them, against
 * landmark clips. Each landmark is the clip that those before it explain least.
 */
export function splicedPrinter(segmentation: Session): Printer {
  const print: Printer['print'] = async (audio, voices, onProgress) => {
    const clipOf = ({ clip }: Clipped): Float32Array => evened(splice(audio, clip));
    const prints = voices.map((): number[] => []);
    const worth = voices.map(({ aloneMs = 0 }) => Math.min(aloneMs / CLIP_MS, 1));
    const unused = new Set(range(voices.length));
    let done = 0;
    for (let round = 0; round < MOST_LANDMARKS && unused.size > 0; round++) {
      const needs = prints.map((answers, index) => worth[index] * Math.max(0, WANTED_MATCHES - sum(answers)));
      const unmet = sum(needs) / (WANTED_MATCHES * sum(worth));
      if (round >= FEWEST_LANDMARKS && unmet < UNMET_SHARE) break;
      const landmark = argmax(needs.map((need, index) => (unused.has(index) ? need + worth[index] : -1)));
      unused.delete(landmark);
      const reference = clipOf(voices[landmark]);
      for (const batch of splitRuns(range(voices.length), (_, run) => run.length === BATCH)) {
        const answers = await hearBeside(
          segmentation,
          reference,
          batch.map((index) => clipOf(voices[index])),
        );
        batch.forEach((index, row) => prints[index].push(answers[row]));
        done += batch.length;
        onProgress(done / (voices.length * Math.max(FEWEST_LANDMARKS, round + 2)));
      }
    }
    return prints.map((answers) => Float32Array.from(answers));
  };
  const compare: Printer['compare'] = (some, others) =>
    mapConcurrently(some, 1, (one) =>
      mapConcurrently(others, 1, async (other) => {
        const answers = await mapConcurrently(one, 1, (clip) =>
          hearBeside(segmentation, evened(clip), other.map(evened)),
        );
        return mean(answers.flat()) - SAME_PERSON_ODDS;
      }),
    );
  return { print, compare, proofMs: PROOF_MS };
}

const evened = (clip: Float32Array): Float32Array => setLevel(fitLength(clip, CLIP_SAMPLES));

/** For each clip, the probability that it has the same speaker as `reference`. */
async function hearBeside(
  segmentation: Session,
  reference: Float32Array,
  clips: readonly Float32Array[],
): Promise<number[]> {
  const size = 2 * CLIP_SAMPLES + GAP_SAMPLES;
  const samples = new Float32Array(clips.length * size);
  clips.forEach((clip, row) => {
    samples.set(reference, row * size);
    samples.set(clip, (row + 1) * size - CLIP_SAMPLES);
  });
  return (await classify(segmentation, samples, clips.length)).map((scores) => {
    const half = Math.floor(scores.length / POWERSET.length / 2) * POWERSET.length;
    return dot(shares(scores.subarray(0, half)), shares(scores.subarray(-half)));
  });
}

/** Each local speaker's share of the frames in which one person talks. */
function shares(scores: Float32Array): number[] {
  const totals = range(LOCAL_SPEAKERS).map((local) =>
    sum(
      range(scores.length / POWERSET.length).map((frame) =>
        Math.exp(scores[frame * POWERSET.length + POWERSET.indexOf(1 << local)]),
      ),
    ),
  );
  return totals.map((total) => total / (sum(totals) + Number.EPSILON));
}
