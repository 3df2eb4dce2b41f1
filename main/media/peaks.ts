import { setImmediate } from 'node:timers/promises';
import { SAMPLES_PER_MS, type Audio } from '../../core/audio.ts';
import { levelOf, PEAK_MS } from '../../core/peaks.ts';
import { strideMsOf } from '../../core/channels/stacking.ts';

const PEAK_SAMPLES = PEAK_MS * SAMPLES_PER_MS;
const PEAKS_AT_A_TIME = 2000;

/** The loudest sample of each stretch, in any of the stacked sources. Other work goes on between the blocks. */
export async function measurePeaks(audio: Audio, durationMs: number): Promise<Uint8Array> {
  const peaks = new Uint8Array(Math.ceil(durationMs / PEAK_MS));
  const samples = new Float32Array(PEAKS_AT_A_TIME * PEAK_SAMPLES);
  for (let sourceMs = 0; sourceMs < audio.durationMs; sourceMs += strideMsOf(durationMs)) {
    for (let first = 0; first < peaks.length; first += PEAKS_AT_A_TIME) {
      audio.readInto(samples, sourceMs + first * PEAK_MS);
      measureBlock(samples, peaks.subarray(first, first + PEAKS_AT_A_TIME));
      await setImmediate();
    }
  }
  return peaks;
}

function measureBlock(samples: Float32Array, peaks: Uint8Array): void {
  for (let peak = 0, index = 0; peak < peaks.length; peak++) {
    let loudest = 0;
    for (const end = index + PEAK_SAMPLES; index < end; index++) {
      const size = Math.abs(samples[index]);
      if (size > loudest) loudest = size;
    }
    peaks[peak] = Math.max(peaks[peak], levelOf(loudest));
  }
}
