import type { Audio } from '../../core/audio.ts';
import { argmax } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { UNTUNED, type Diarization, type SpeakerCount, type Tuning } from '../../core/turns.ts';
import { frameStartMs, frameWeight, type LocalWindow } from '../speech/segmentation.ts';
import { clusterVoices } from './clustering.ts';
import { reconstructBoth } from './reconstruction.ts';
import { findVoices, runsByWindow, type Voice } from './voices.ts';

export type Clipped = Pick<Voice, 'clip'> & Partial<Pick<Voice, 'aloneMs'>>;

/** Describes each voice by a vector, such that one person's vectors point the same way. */
export interface Printer {
  readonly print: (
    audio: Audio,
    voices: readonly Clipped[],
    onProgress: OnProgress,
  ) => Promise<Float32Array[]>;
  /** How much speech it takes for these prints alone to prove a further speaker. */
  readonly proofMs: number;
  /**
   * For people of different recordings, each given as a few clips: how much each of the first sounds like each
   * of the second. Above zero, the two are more likely one person than not.
   */
  readonly compare: (
    some: readonly Float32Array[][],
    others: readonly Float32Array[][],
  ) => Promise<number[][]>;
}

/** All that it takes to label a recording with any number of speakers, without its audio. */
export interface DescribedVoices {
  readonly durationMs: number;
  readonly windows: readonly LocalWindow[];
  readonly voices: readonly Voice[];
  readonly prints: readonly Float32Array[];
  readonly proofMs: number;
  readonly tuning?: Tuning;
}

/** Without a printer, the result serves only for one speaker. */
export async function describeVoices(
  audio: Audio,
  windows: readonly LocalWindow[],
  printer: Printer | undefined,
  onProgress: OnProgress,
): Promise<DescribedVoices> {
  const voices = findVoices(windows, audio.durationMs);
  const prints = (await printer?.print(audio, voices, onProgress)) ?? [];
  return { durationMs: audio.durationMs, windows, voices, prints, proofMs: printer?.proofMs ?? 0 };
}

export function diarize(
  { durationMs, windows, voices, prints, proofMs, tuning = UNTUNED }: DescribedVoices,
  count: SpeakerCount,
): Diarization {
  const speakers =
    count.most === 1
      ? voices.map(() => 0)
      : clusterVoices(voices, prints, { count, proofMs, cutShift: tuning.cutShift });
  const runs = runsByWindow(voices);
  // Outside a window's middle, its local speakers vote as whoever they were nearest inside it.
  const labelOf = (window: number, local: number, frame: number): number => {
    const own = runs.get(window)?.filter((run) => run.local === local) ?? [];
    const nearest = argmax(own.map(({ from, to }) => Math.min(frame - from, to - 1 - frame)));
    return nearest < 0 ? -1 : speakers[own[nearest].voice];
  };
  return reconstructBoth(windows, labelOf, {
    durationMs,
    weightOf: frameWeight,
    edgeMs: frameStartMs,
    gapMs: tuning.gapMs,
  });
}
