import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { SAMPLES_PER_MS, type Audio } from '../../core/audio.ts';

export const BYTES_PER_MS = SAMPLES_PER_MS * Float32Array.BYTES_PER_ELEMENT;

/** Lends out a decoded recording: a file of bare 32-bit float samples. */
export async function withAudioFile<T>(path: string, use: (audio: Audio) => Promise<T>): Promise<T> {
  const file = openSync(path, 'r');
  try {
    return await use({
      durationMs: Math.floor(fstatSync(file).size / BYTES_PER_MS),
      readInto(target, startMs) {
        const bytesRead = readSync(file, target, 0, target.byteLength, startMs * BYTES_PER_MS);
        target.fill(0, bytesRead / target.BYTES_PER_ELEMENT);
        // A float source can hold NaN, and one such sample would blank a whole window.
        for (let index = 0; index < target.length; index++)
          if (!Number.isFinite(target[index])) target[index] = 0;
      },
    });
  } finally {
    closeSync(file);
  }
}
