import { accessSync, constants, statSync } from 'node:fs';
import { SAMPLE_RATE } from '../../core/audio.ts';
import { UserError } from '../../core/errors.ts';
import { clockTime } from '../../core/formats/clock.ts';
import type { OnProgress } from '../../core/progress.ts';
import { lengthMs, type Span } from '../../core/spans.ts';
import { BYTES_PER_MS } from './audio-file.ts';
import { errorIn, inputOf, inSeconds, runFfmpeg } from './ffmpeg.ts';

/** A fault of one recording, which need not stop the others. */
export class MediaError extends UserError {}

export interface Decoded {
  readonly durationMs: number;
  readonly hasPicture: boolean;
  /** One line, if the file could be read only in part. */
  readonly damage?: string;
}

/** What ffmpeg's log says of the source. */
interface Findings {
  statedMs?: number;
  /** A guess from the bit rate, or the length of a picture, says little about the sound. */
  isStatedLoosely?: boolean;
  hasPicture?: boolean;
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

export interface DecodeOptions {
  readonly onProgress: OnProgress;
  readonly signal?: AbortSignal;
  /** Only this part. What precedes it is decoded too, as a seek in some formats lands elsewhere. */
  readonly range?: Span;
  /** Where to write a copy that a browser plays and seeks in exactly. */
  readonly soundCopy?: string;
}

/** Silence fills a late start and lost packets, so that times stay on the source's clock. */
const ON_SOURCE_CLOCK = ['-map', '0:a:0', '-af', 'aresample=async=1:first_pts=0', '-ac', '1'];
const SOUND_COPY =
  '-ar 48000 -c:a libopus -b:a 48k -compression_level 0 -frame_duration 60 -map_metadata -1 -f webm'.split(
    ' ',
  );

/** Streams the first audio track of `path` into `target` as 16 kHz mono floats. */
export async function decodeMedia(
  path: string,
  target: string,
  { onProgress, signal, range, soundCopy }: DecodeOptions,
): Promise<Decoded> {
  checkReadable(path);
  const findings: Findings = {};
  const exitCode = await runFfmpeg(
    [
      ...inputOf(path),
      ...(range ? ['-ss', inSeconds(range.startMs), '-t', inSeconds(lengthMs(range))] : []),
      ...[...ON_SOURCE_CLOCK, '-ar', String(SAMPLE_RATE), '-f', 'f32le', `file:${target}`],
      ...(soundCopy ? [...ON_SOURCE_CLOCK, ...SOUND_COPY, `file:${soundCopy}`] : []),
    ],
    {
      signal,
      onLog: (line) => noteLogLine(line, findings),
      onWritten: (timeMs) => onProgress(timeMs / (findings.statedMs ?? Infinity)),
    },
  );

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
    hasPicture: findings.hasPicture ?? false,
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
  findings.hasPicture ||= /Stream #0:.* Video:(?!.*attached pic)/.test(line);
  findings.isStatedLoosely ||= findings.hasPicture || line.includes('Estimating duration from bitrate');
  const rate = /Stream #0:.* Audio: .*?(\d+) Hz/.exec(line);
  if (rate) findings.sourceRate ??= Number(rate[1]);
  const samples = /frames decoded.*\((\d+) samples\)/.exec(line);
  if (samples) findings.decodedSamples = Number(samples[1]);
  const error = errorIn(line);
  if (error === undefined) return;
  findings.lacksAudio ||= error.includes('matches no streams');
  findings.isDiskFull ||= error.includes('No space left on device');
  findings.firstError ??= error.replace(/^file:.*: /, '').replace(/[.!\s]+$/, '');
}
