import { lengthMs, totalMs, type Span } from './spans.ts';

export const SAMPLE_RATE = 16_000;
export const SAMPLES_PER_MS = SAMPLE_RATE / 1000;

/** A decoded recording: 16 kHz mono, read a piece at a time so that memory does not follow its length. */
export interface Audio {
  readonly durationMs: number;
  /** Fills `target` from `startMs` on. What lies past the end of the recording reads as silence. */
  readInto(target: Float32Array, startMs: number): void;
}

/** The audio of `pieces`, end to end. */
export function splice(audio: Audio, pieces: readonly Span[]): Float32Array {
  const samples = new Float32Array(totalMs(pieces) * SAMPLES_PER_MS);
  let offset = 0;
  for (const piece of pieces) {
    const end = offset + lengthMs(piece) * SAMPLES_PER_MS;
    audio.readInto(samples.subarray(offset, end), piece.startMs);
    offset = end;
  }
  return samples;
}

export function rootMeanSquare(samples: Float32Array): number {
  let energy = 0;
  for (let index = 0; index < samples.length; index++) energy += samples[index] * samples[index];
  return Math.sqrt(energy / Math.max(samples.length, 1));
}

/** The loudness of ordinary speech, as a root mean square. */
const USUAL_LEVEL = 0.05;

/** Scales `samples` in place to that loudness. Digital silence stays as it is. */
export function setLevel(samples: Float32Array): Float32Array {
  const gain = USUAL_LEVEL / (rootMeanSquare(samples) || USUAL_LEVEL);
  for (let index = 0; index < samples.length; index++) samples[index] *= gain;
  return samples;
}
