import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findFfmpeg } from '../../main/media/ffmpeg.ts';
import turns from '../fixtures/sample.json';
import { newFolder, SAMPLE } from './paths.ts';

export const SAMPLE_TURNS = turns;
export const SAMPLE_TEXT = turns.map((turn) => turn.text).join(' ');

export const ffmpeg = (parameters) =>
  execFileSync(findFfmpeg(), ['-v', 'error', ...parameters], { maxBuffer: 1e9 });

/** Makes a media file with ffmpeg, and returns its path. */
export function makeMedia(name, parameters) {
  const path = join(newFolder(), name);
  ffmpeg([...parameters, `file:${path}`]);
  return path;
}

/** The sample, `times` over. */
export function sampleSamples(times = 1) {
  const bytes = ffmpeg([
    '-i',
    SAMPLE,
    ...'-af aresample=async=1:first_pts=0 -ac 1 -ar 16000 -f f32le -'.split(' '),
  ]);
  return new Float32Array(Uint8Array.from(Buffer.concat(Array(times).fill(bytes))).buffer);
}

export function audioOf(samples) {
  return {
    durationMs: Math.floor(samples.length / 16),
    readInto: (target, startMs) =>
      target.fill(0).set(samples.subarray(startMs * 16, startMs * 16 + target.length)),
  };
}

/** Words for comparing. Whisper writes numbers either way, and does not hear a swallowed “of” at 8 kHz. */
const plainWords = (text) =>
  text
    .toLowerCase()
    .replaceAll('30', 'thirty')
    .replaceAll('all of those', 'all those')
    .match(/[a-z]+/g) ?? [];

/** No word is lost or added. Rounding differs between processors, so whisper-tiny may mishear the odd one. */
export function expectWords(text, expectedText) {
  const [heard, said] = [plainWords(text), plainWords(expectedText)];
  expect(heard, text).toHaveLength(said.length);
  expect(heard.filter((word, index) => word !== said[index]).length, text).toBeLessThanOrEqual(
    Math.ceil(said.length / 30),
  );
}
