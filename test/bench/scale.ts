import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { range } from '../../core/numbers.ts';
import { findFfmpeg } from '../../main/media/ffmpeg.ts';
import { fileWith, newFolder } from '../support/paths.ts';
import { startBackEnd } from '../support/window.ts';
import { audioOf, LONG, textOf } from './corpus.ts';
import { costOf } from './measure.ts';

/** The long recordings over and over, at another pitch each time, so that no voice print comes twice. */
function tape(data, rounds, seconds = Infinity) {
  const names = range(rounds).flatMap(() => LONG);
  const path = join(newFolder(), 'tape.wav');
  const pitched = names.map(
    (_, index) =>
      `[${index}]aresample=16000,asetrate=${16_000 + 20 * Math.floor(index / LONG.length)},aresample=16000[a${index}];`,
  );
  const joined = `${pitched.join('')}${names.map((_, index) => `[a${index}]`).join('')}concat=${names.length}:0:1`;
  execFileSync(findFfmpeg(), [
    '-v',
    'error',
    ...names.flatMap((name) => ['-i', audioOf(data, name)]),
    '-filter_complex',
    joined,
    ...(seconds < Infinity ? ['-t', String(seconds)] : []),
    path,
  ]);
  return { path, text: names.map((name) => textOf(data, name)).join('\n') };
}

/** Whole jobs into a project, and Regroup on their results. */
export async function measureScale(data, options) {
  for (const hours of [1, 10]) {
    const project = newFolder();
    const { path } = tape(data, 14, 3600 * hours);
    const job = await costOf(['transcribe', path, '--project', project, '--language', 'en', ...options]);
    const backEnd = await startBackEnd({ home: newFolder(), project });
    const { speakers, paragraphs } = await backEnd.draft();
    const startedMs = performance.now();
    await backEnd.call('recluster', { recordingId: 1, speakers: 20 });
    const regroupMs = Math.round(performance.now() - startedMs);
    console.log({ hours, ...job, speakers: speakers.length, lastWordMs: paragraphs.at(-1).endMs, regroupMs });
    await backEnd.stop();
  }
}

/** Of 47 minutes and of 5.4 hours. */
export async function measureAlignmentScale(data, options) {
  for (const rounds of [1, 7]) {
    const { path, text } = tape(data, rounds);
    console.log({
      rounds,
      ...(await costOf(['align', path, fileWith('text.txt', text), '--no-diarize', ...options])),
    });
  }
}
