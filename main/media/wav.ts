import { readFileSync, writeFileSync } from 'node:fs';
import { SAMPLE_RATE } from '../../core/audio.ts';
import { clamp } from '../../core/numbers.ts';

const HEADER_BYTES = 44;

/** 16 kHz mono 16-bit. Starting ffmpeg for each of a corpus's thousands of chunks would take longer than all else. */
export function writeWav(path: string, samples: Float32Array): void {
  const bytes = 2 * samples.length;
  const header = Buffer.from(
    Uint32Array.of(0, bytes + 36, 0, 0, 16, 0x1_0001, SAMPLE_RATE, 2 * SAMPLE_RATE, 0x10_0002, 0, bytes)
      .buffer,
  );
  for (const [offset, tag] of [
    [0, 'RIFF'],
    [8, 'WAVEfmt '],
    [36, 'data'],
  ] as const)
    header.write(tag, offset);
  const values = new Int16Array(samples.map((sample) => Math.round(clamp(sample, -1, 1) * 32_767)));
  writeFileSync(path, Buffer.concat([header, Buffer.from(values.buffer)]));
}

/** Only of a file that `writeWav` wrote. */
export const readWav = (path: string): Float32Array =>
  new Float32Array(new Int16Array(new Uint8Array(readFileSync(path).subarray(HEADER_BYTES)).buffer)).map(
    (value) => value / 32_767,
  );
