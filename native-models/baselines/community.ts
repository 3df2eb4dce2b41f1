import { munkres } from 'munkres';
import type { Audio } from '../../core/audio.ts';
import { groupBy } from '../../core/lists.ts';
import { argmax, clamp, dot, range, toUnit } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { crop, spansOfFrames, totalMs, type Span } from '../../core/spans.ts';
import type { Diarization, SpeakerCount } from '../../core/turns.ts';
import type { Printer } from '../diarization/diarize.ts';
import { reconstructBoth } from '../diarization/reconstruction.ts';
import { frameStartMs, LOCAL_SPEAKERS, WINDOW_FRAMES, type LocalWindow } from '../speech/segmentation.ts';
import { kMeans, linkCentroids } from './centroids.ts';
import { pldaFeatures, vbx, weightedSum, type Plda } from './vbx.ts';

export const COMMUNITY_STEP_MS = 1000;
export const LINKAGE_CUT = 0.6;
/** Only someone who talks alone for this share of a window has a say in the clustering. */
const CLEAN_SHARE = 0.2;
const SHORTEST_ALONE_MS = 50;
const LEAST_PRIOR = 1e-7;

/** One of a window's speakers. */
export interface LocalVoice {
  readonly window: number;
  readonly local: number;
  readonly clip: readonly Span[];
  readonly isClean: boolean;
}

export function localVoices(windows: readonly LocalWindow[], durationMs: number): LocalVoice[] {
  return windows.flatMap(({ startFrame, talking }, window) =>
    range(LOCAL_SPEAKERS).flatMap((local) => {
      const own = 1 << local;
      const where = (test: (mask: number) => boolean): Span[] =>
        crop(
          spansOfFrames(
            WINDOW_FRAMES,
            (frame) => test(talking[frame]),
            (frame) => frameStartMs(startFrame + frame),
          ),
          { startMs: 0, endMs: durationMs },
        );
      const alone = where((mask) => mask === own);
      const clip = totalMs(alone) > SHORTEST_ALONE_MS ? alone : where((mask) => (mask & own) > 0);
      const isClean = talking.filter((mask) => mask === own).length >= CLEAN_SHARE * WINDOW_FRAMES;
      return clip.length > 0 ? { window, local, clip, isClean } : [];
    }),
  );
}

/** Each voice's speaker, or -1. Unless the count had to be forced, no two voices of a window get the same one. */
export function labelVoices(
  voices: readonly LocalVoice[],
  prints: readonly Float32Array[],
  plda: Plda,
  { least, most }: SpeakerCount,
): number[] {
  const clean = prints.filter((print, index) => voices[index].isClean && print.every(Number.isFinite));
  if (clean.length < 2) return voices.map(() => 0);
  const units = clean.map(toUnit);
  const features = clean.map((print) => pldaFeatures(plda, print));
  const { shares, priors } = vbx(features, plda.psi, linkCentroids(units, LINKAGE_CUT));
  const found = range(priors.length)
    .filter((cluster) => priors[cluster] > LEAST_PRIOR)
    .map((cluster) => toUnit(Float32Array.from(weightedSum(clean, (index) => shares[index][cluster]))));
  const count = clamp(found.length, least, most);
  const centres = count === found.length ? found : kMeans(units, count);
  const distances = prints.map(toUnit).map((unit) => centres.map((centre) => -dot(unit, centre)));
  if (centres !== found) return distances.map((row) => argmax(row.map((distance) => -distance)));
  const labels = voices.map(() => -1);
  for (const indices of groupBy(voices.keys(), (index) => voices[index].window).values())
    for (const [row, label] of munkres(indices.map((index) => distances[index])))
      labels[indices[row]] = label;
  return labels;
}

export function turnsOfLabels(
  windows: readonly LocalWindow[],
  voices: readonly LocalVoice[],
  labels: readonly number[],
  durationMs: number,
): Diarization {
  const table = windows.map(() => range(LOCAL_SPEAKERS).fill(-1));
  voices.forEach(({ window, local }, index) => (table[window][local] = labels[index]));
  return reconstructBoth(windows, (window, local) => table[window][local], {
    durationMs,
    weightOf: () => 1,
    // pyannote's turns begin and end in the middles of frames.
    edgeMs: (frame) => frameStartMs(frame + 0.5),
    gapMs: 0,
  });
}

/** pyannote's community-1. The published ONNX network takes no mask, so it hears each voice's frames spliced together. */
export async function diarizeAsCommunity(
  audio: Audio,
  windows: readonly LocalWindow[],
  { printer, plda, count }: { printer: Printer; plda: Plda; count: SpeakerCount },
  onProgress: OnProgress,
): Promise<Diarization> {
  const voices = localVoices(windows, audio.durationMs);
  const prints = await printer.print(audio, voices, onProgress);
  return turnsOfLabels(windows, voices, labelVoices(voices, prints, plda, count), audio.durationMs);
}
