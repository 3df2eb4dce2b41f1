import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { endWithParent, yieldToEditor } from '../children.ts';
import { findOnPath, missingProgram } from '../setup/system-programs.ts';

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

/** A name is never a URL, and a playlist cannot lead to one. */
export const inputOf = (path: string): string[] => [
  '-protocol_whitelist',
  'file',
  '-i',
  `file:${resolve(path)}`,
];

export const inSeconds = (timeMs: number): string => (timeMs / 1000).toFixed(3);

export interface FfmpegWatch {
  /** Each line of the verbose log, which begins with its level. */
  readonly onLog?: (line: string) => void;
  readonly onWritten?: (timeMs: number) => void;
  readonly signal?: AbortSignal;
}

/** Gives the exit code, or null if something else killed it. */
export async function runFfmpeg(
  parameters: readonly string[],
  { onLog, onWritten, signal }: FfmpegWatch,
): Promise<number | null> {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) throw missingProgram('ffmpeg');
  signal?.throwIfAborted();
  const common = [
    '-nostdin',
    '-hide_banner',
    '-nostats',
    '-loglevel',
    'level+verbose',
    '-progress',
    'pipe:1',
    '-y',
  ];
  // Standard input is read only when a path names it.
  const child = endWithParent(
    spawn(ffmpeg, [...common, ...parameters], { stdio: ['inherit', 'pipe', 'pipe'], windowsHide: true }),
  );
  yieldToEditor(child);
  const stop = (): void => void child.kill('SIGKILL');
  signal?.addEventListener('abort', stop);
  createInterface(child.stderr).on('line', (line) => onLog?.(line));
  createInterface(child.stdout).on('line', (line) => {
    const written = /^out_time_us=(\d+)/.exec(line);
    if (written) onWritten?.(Number(written[1]) / 1000);
  });
  const [exitCode] = (await once(child, 'close')) as [number | null];
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  return exitCode;
}

/** The message in a line of the log, if it is an error. */
export const errorIn = (line: string): string | undefined =>
  /^(?:\[[^\]]* @ [^\]]*\] )*\[(?:error|fatal)\] (.*)/.exec(line)?.[1];
