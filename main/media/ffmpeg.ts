import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { endWithParent, yieldToEditor } from '../children.ts';
import { findOnPath, missingProgram } from '../setup/system-programs.ts';
import { UserError } from '../../core/errors.ts';

/** ffmpeg-static's binary, else the system's. npm leaves that package out where its download fails. */
export function findFfmpeg(): string | undefined {
  try {
    const bundled = createRequire(import.meta.url)('ffmpeg-static') as string | null;
    if (bundled && existsSync(bundled)) return bundled;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
  }
  return findOnPath('ffmpeg');
}

/** A fault of one recording, which need not stop the others. */
export class MediaError extends UserError {}

/** A name is never a URL, and a playlist cannot lead to one. */
export const inputOf = (path: string): string[] => [
  '-protocol_whitelist',
  'file',
  // A broadcast's sound may begin long after its picture, and a drop-out there is no reason to reset the clock.
  ...'-analyzeduration 60M -probesize 200M -dts_delta_threshold 120'.split(' '),
  '-i',
  `file:${resolve(path)}`,
];

export interface FfmpegWatch {
  /** Each line of the verbose log, which begins with its level. */
  readonly onLog?: (line: string) => void;
  /** Takes what is written to `pipe:1`. */
  readonly onBytes?: (bytes: Buffer) => void;
  readonly onWritten?: (timeMs: number) => void;
  readonly signal?: AbortSignal;
}

/** Gives the exit code, or null if something else killed it. */
export async function runFfmpeg(
  parameters: readonly string[],
  { onLog, onBytes, onWritten, signal }: FfmpegWatch,
): Promise<number | null> {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) throw missingProgram('ffmpeg');
  signal?.throwIfAborted();
  const common = [
    '-nostdin',
    '-hide_banner',
    '-nostats',
    '-loglevel',
    'repeat+level+verbose',
    '-progress',
    'pipe:2',
    '-y',
  ];
  const child = endWithParent(
    spawn(ffmpeg, [...common, ...parameters], { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true }),
  );
  yieldToEditor(child);
  const stop = (): void => void child.kill('SIGKILL');
  signal?.addEventListener('abort', stop);
  child.stdout.on('data', (bytes: Buffer) => onBytes?.(bytes));
  createInterface(child.stderr).on('line', (line) => {
    const written = /^out_time_us=(\d+)/.exec(line);
    if (written) onWritten?.(Number(written[1]) / 1000);
    else onLog?.(line);
  });
  const [exitCode] = (await once(child, 'close')) as [number | null];
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  return exitCode;
}

/** For work that either succeeds or is worthless. `failure` begins the message. */
export async function runFfmpegOrFail(
  parameters: readonly string[],
  failure: string,
  watch: FfmpegWatch = {},
): Promise<void> {
  let lastError: string | undefined;
  const exitCode = await runFfmpeg(parameters, {
    ...watch,
    onLog: (line) => (lastError = errorIn(line) ?? lastError),
  });
  if (exitCode !== 0) throw new MediaError(`${failure} (${lastError ?? 'ffmpeg gave up'}).`);
}

/** The message in a line of the log, if it is an error. */
export const errorIn = (line: string): string | undefined =>
  /^(?:\[[^\]]* @ [^\]]*\] )*\[(?:error|fatal)\] (.*)/.exec(line)?.[1];
