import { readFileSync, rmSync } from 'node:fs';
import { SAMPLE_RATE } from '../../core/audio.ts';
import { lengthMs, type Span } from '../../core/spans.ts';
import { scratchFile } from '../folders.ts';
import { inputOf, runFfmpeg } from './ffmpeg.ts';
import { inSeconds } from '../../core/formats/clock.ts';

/** A few short stretches of a file at 16 kHz, found by seeking. Those that cannot be read are left out. */
export async function readClips(path: string, spans: readonly Span[]): Promise<Float32Array[]> {
  const targets = spans.map(() => scratchFile('f32'));
  try {
    const exitCode = await runFfmpeg(
      [
        ...spans.flatMap((span) => [
          '-ss',
          inSeconds(span.startMs),
          '-t',
          inSeconds(lengthMs(span)),
          ...inputOf(path),
        ]),
        ...targets.flatMap((target, index) => [
          '-map',
          `${index}:a:0`,
          '-ac',
          '1',
          '-ar',
          String(SAMPLE_RATE),
          '-f',
          'f32le',
          `file:${target}`,
        ]),
      ],
      {},
    );
    const clips =
      exitCode === 0
        ? targets.map((target) => new Float32Array(new Uint8Array(readFileSync(target)).buffer))
        : [];
    return clips.filter((clip) => clip.length > 0);
  } finally {
    for (const target of targets) rmSync(target, { force: true });
  }
}
