import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { SAMPLE_RATE } from '../../core/audio.ts';
import { UserError } from '../../core/errors.ts';
import { clockTime } from '../../core/formats/clock.ts';
import type { OnProgress } from '../../core/progress.ts';
import { endWithParent } from '../children.ts';
import { missingProgram } from '../setup/system-programs.ts';
import { BYTES_PER_MS } from './audio-file.ts';
import { findFfmpeg } from './ffmpeg.ts';

/** A fault of one recording, which need not stop the others. */
export class MediaError extends UserError {}

export interface Decoded {
  readonly durationMs: number;
  /** One line, if the file could be read only in part. */
  readonly damage?: string;
}

/** What ffmpeg's log says of the source. */
interface Findings {
  statedMs?: number;
  /** A guess from the bit rate, or the length of a picture, says little about the sound. */
  isStatedLoosely?: boolean;
  sourceRate?: number;
  decodedSamples?: number;
  lacksAudio?: boolean;
  firstError?: string;
  isDiskFull?: boolean;
}

/** Encoders pad, and a recorder's clock runs a little off its time stamps. */
const HARMLESS_SHORTFALL_MS = 400;
const CLOCK_DRIFT = 0.001;

/** The faults that show without decoding, so that they are named before any model is fetched. */
export function checkReadable(path: string): void {
  let stats;
  try {
    stats = statSync(path);
    accessSync(path, constants.R_OK);
  } catch (error) {
    const isDenied = (error as NodeJS.ErrnoException).code === 'EACCES';
    throw new MediaError(`${path}: ${isDenied ? 'no permission to read this file' : 'no such file'}.`);
  }
  if (stats.isDirectory()) throw new MediaError(`${path}: this is a folder; name the recordings in it.`);
  if (stats.isFile() && stats.size === 0) throw new MediaError(`${path}: the file is empty.`);
}

/** Streams the first audio track of `path` into `target` as 16 kHz mono floats. */
export async function decodeMedia(path: string, target: string, onProgress: OnProgress): Promise<Decoded> {
  checkReadable(path);
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) throw missingProgram('ffmpeg');
  const parameters = [
    ...['-nostdin', '-hide_banner', '-nostats', '-loglevel', 'level+verbose', '-progress', 'pipe:1'],
    // A name is never a URL, and a playlist cannot lead to one.
    ...['-protocol_whitelist', 'file', '-i', `file:${resolve(path)}`, '-map', '0:a:0'],
    // Silence fills a late start and lost packets, so that times stay on the source's clock.
    ...['-af', 'aresample=async=1:first_pts=0', '-ac', '1', '-ar', String(SAMPLE_RATE)],
    ...['-f', 'f32le', '-y', `file:${target}`],
  ];
  // Standard input is read only when the path names it.
  const child = endWithParent(spawn(ffmpeg, parameters, { stdio: ['inherit', 'pipe', 'pipe'] }));
  const findings: Findings = {};
  createInterface(child.stderr).on('line', (line) => {
    noteLogLine(line, findings);
  });
  createInterface(child.stdout).on('line', (line) => {
    const written = /^total_size=(\d+)/.exec(line);
    if (written && findings.statedMs) onProgress(Number(written[1]) / BYTES_PER_MS / findings.statedMs);
  });
  const [exitCode] = (await once(child, 'close')) as [number | null];

  const durationMs = Math.floor((statSync(target, { throwIfNoEntry: false })?.size ?? 0) / BYTES_PER_MS);
  const { lacksAudio, firstError, isDiskFull } = findings;
  if (isDiskFull) throw new MediaError(`${path}: the disk is full; decoding needs 230 MB for each hour.`);
  if (lacksAudio) throw new MediaError(`${path}: the file has no audio stream.`);
  if (exitCode === null) throw new MediaError(`${path}: ffmpeg was stopped while it read the file.`);
  if (durationMs === 0) {
    throw new MediaError(
      firstError
        ? `${path}: the file is damaged, or is not audio or video (${firstError}).`
        : `${path}: the audio is empty.`,
    );
  }
  const fault = firstError ?? (exitCode === 0 ? shortfall(findings, durationMs) : 'ffmpeg gave up');
  return {
    durationMs,
    damage: fault && `${path}: the file is damaged (${fault}), so speech may be missing.`,
  };
}

/** Some demuxers skip a damaged stretch, or stop at a cut, without a word. */
function shortfall(findings: Findings, durationMs: number): string | undefined {
  const { statedMs = 0, isStatedLoosely, decodedSamples, sourceRate } = findings;
  if (!decodedSamples || !sourceRate) return undefined;
  const expectedMs = Math.max(durationMs, isStatedLoosely ? 0 : statedMs);
  const missingMs = expectedMs - (1000 * decodedSamples) / sourceRate;
  return missingMs > HARMLESS_SHORTFALL_MS + CLOCK_DRIFT * expectedMs
    ? `${(missingMs / 1000).toFixed(1)} s of ${clockTime(expectedMs)} has no readable audio`
    : undefined;
}

function noteLogLine(line: string, findings: Findings): void {
  const stated = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(line);
  if (stated)
    findings.statedMs = 1000 * stated.slice(1).reduce((total, part) => 60 * total + Number(part), 0);
  findings.isStatedLoosely ||= /Estimating duration from bitrate|Stream #0:.* Video:(?!.*attached pic)/.test(
    line,
  );
  const rate = /Stream #0:.* Audio: .*?(\d+) Hz/.exec(line);
  if (rate) findings.sourceRate ??= Number(rate[1]);
  const samples = /frames decoded.*\((\d+) samples\)/.exec(line);
  if (samples) findings.decodedSamples = Number(samples[1]);
  const error = /^(?:\[[^\]]* @ [^\]]*\] )*\[(?:error|fatal)\] (.*)/.exec(line)?.[1];
  if (error === undefined) return;
  findings.lacksAudio ||= error.includes('matches no streams');
  findings.isDiskFull ||= error.includes('No space left on device');
  findings.firstError ??= error.replace(/^file:.*: /, '').replace(/[.!\s]+$/, '');
}
