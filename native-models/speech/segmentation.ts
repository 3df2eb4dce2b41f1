import { SAMPLES_PER_MS, type Audio } from '../../core/audio.ts';
import { argmax, range } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { floatsOf, tensorOf, runSingle, type Session } from '../onnx/runtime.ts';

export const LOCAL_SPEAKERS = 3;
export const WINDOW_FRAMES = 589;
export const FRAME_MS = 270 / SAMPLES_PER_MS;
/** Each frame sees 991 samples, and stands for the 270 in their middle. */
const FRAME_OFFSET_MS = (991 - 270) / 2 / SAMPLES_PER_MS;

export const WINDOW_MS = 10_000;
/** About half a window, and a whole number both of frames and of milliseconds. */
export const STEP_FRAMES = 296;
const STEP_MS = STEP_FRAMES * FRAME_MS;
const BATCH = 8;

/** The model's classes, each as a bit mask of the local speakers who talk in it. */
export const POWERSET = [0b000, 0b001, 0b010, 0b100, 0b011, 0b101, 0b110];

/** The time at which a frame of the recording begins. */
export const frameStartMs = (frame: number): number => frame * FRAME_MS + FRAME_OFFSET_MS;

/** What the model heard in ten seconds. Its speakers' numbers mean nothing outside the window. */
export interface LocalWindow {
  readonly startFrame: number;
  /** For each frame, a bit mask of the local speakers who talk. */
  readonly talking: Uint8Array;
}

export interface Segmentation {
  readonly windows: readonly LocalWindow[];
  /** For each frame of the recording, the probability that anyone talks. */
  readonly speech: Float32Array;
}

/** A window judges its middle best, where it has context on both sides. */
export const frameWeight = (frame: number): number => Math.min(frame + 1, WINDOW_FRAMES - frame);

/** The log probability of each class, [frames, 7], for each of `count` equally long clips in `samples`. */
export async function classify(
  session: Session,
  samples: Float32Array,
  count: number,
): Promise<Float32Array[]> {
  const scores = floatsOf(await runSingle(session, tensorOf(samples, [count, 1, samples.length / count])));
  const size = scores.length / count;
  return range(count).map((clip) => scores.subarray(clip * size, (clip + 1) * size));
}

/** One pass of pyannote's segmentation model, which serves both voice detection and diarization. */
export async function segment(
  session: Session,
  audio: Audio,
  onProgress: OnProgress,
  stepMs = STEP_MS,
): Promise<Segmentation> {
  const startFrameOf = (window: number): number => Math.round((window * stepMs) / FRAME_MS);
  const windowCount = 1 + Math.max(0, Math.ceil((audio.durationMs - WINDOW_MS) / stepMs));
  const windowSamples = WINDOW_MS * SAMPLES_PER_MS;
  const frameCount = startFrameOf(windowCount - 1) + WINDOW_FRAMES;
  const [speech, weights] = [new Float32Array(frameCount), new Float32Array(frameCount)];
  const windows: LocalWindow[] = [];
  const samples = new Float32Array(BATCH * windowSamples);
  while (windows.length < windowCount) {
    const count = Math.min(BATCH, windowCount - windows.length);
    for (const row of range(count)) {
      audio.readInto(
        samples.subarray(row * windowSamples, (row + 1) * windowSamples),
        (windows.length + row) * stepMs,
      );
    }
    for (const scores of await classify(session, samples.subarray(0, count * windowSamples), count)) {
      const startFrame = startFrameOf(windows.length);
      const talking = new Uint8Array(WINDOW_FRAMES);
      for (let frame = 0; frame < WINDOW_FRAMES; frame++) {
        const classes = scores.subarray(frame * POWERSET.length, (frame + 1) * POWERSET.length);
        talking[frame] = POWERSET[argmax(classes)];
        speech[startFrame + frame] += frameWeight(frame) * (1 - Math.exp(classes[0]));
        weights[startFrame + frame] += frameWeight(frame);
      }
      windows.push({ startFrame, talking });
    }
    onProgress(windows.length / windowCount);
  }
  return { windows, speech: speech.map((total, frame) => total / weights[frame]) };
}
