import { accessSync, constants, statSync } from 'node:fs';
import type { Track } from '../../core/channels/tracks.ts';
import { sum } from '../../core/numbers.ts';
import { timecodeOfFile, type Timecode } from '../../core/timecode.ts';
import { errorIn, inputOf, MediaError, runFfmpeg } from './ffmpeg.ts';

/** What a file says of itself. */
export interface Probe {
  readonly format: string;
  readonly statedMs: number;
  /** A length guessed from the bit rate, or that of a picture, says little about the sound. */
  readonly isStatedLoosely: boolean;
  readonly hasPicture: boolean;
  readonly tracks: readonly Track[];
  readonly timecode: Timecode | null;
}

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
  if (!stats.isFile())
    throw new MediaError(
      `${path}: this is not a file. A recording is read more than once, so save it first.`,
    );
  if (stats.size === 0) throw new MediaError(`${path}: the file is empty.`);
}

export const unreadable = (path: string, error: string): MediaError =>
  new MediaError(
    `${path}: the file is damaged, or is not audio or video (${error.replace(/^(?:file:|Error opening).*: /, '').replace(/[.!\s]+$/, '')}).`,
  );

const NAMED_LAYOUTS: Partial<Record<string, number>> = {
  mono: 1,
  stereo: 2,
  downmix: 2,
  binaural: 2,
  quad: 4,
  hexagonal: 6,
  octagonal: 8,
  cube: 8,
  hexadecagonal: 16,
};

function channelsIn(layout: string): number {
  const order = /^ambisonic (\d+)/.exec(layout)?.[1];
  if (order) return (Number(order) + 1) ** 2;
  const [name] = layout.split(/[( ]/);
  return NAMED_LAYOUTS[name] ?? (sum(name.split('.').map(Number)) || 0);
}

/** From ffmpeg's own account, as ffmpeg-static has no ffprobe. A tag's text is indented further than any of these lines. */
export async function probeMedia(path: string, signal?: AbortSignal): Promise<Probe> {
  checkReadable(path);
  const lines: string[] = [];
  await runFfmpeg(inputOf(path), { signal, onLog: (line) => lines.push(line) });
  const log = lines.join('\n').replace(/^\[info\] /gm, '');
  const format = /^Input #0, (\w+)/m.exec(log)?.[1];
  if (format === undefined)
    throw unreadable(path, lines.map(errorIn).findLast((error) => error?.includes(': ')) ?? 'ffmpeg gave up');

  const streams = log.split(/^ {2,4}Stream #0:/m).slice(1);
  const audio = streams.filter((stream) => /^\S+ Audio: /.test(stream));
  if (audio.length === 0) throw new MediaError(`${path}: the file has no audio stream.`);
  const picture = streams.find((stream) => /^\S+ Video: (?!.*attached pic).*, \d+x\d+/.test(stream));
  const tracks = audio.map((stream): Track => {
    const [codec, layout] = [/Audio: (\w+)/, /^.* Hz, ([^,\n]+)/].map(
      (pattern) => pattern.exec(stream)?.[1] ?? '',
    );
    return {
      channels: codec === 'none' ? 0 : channelsIn(layout),
      layout,
      codec,
      language: /^\S*\((?!und|zxx|mul)(\w+)\):/.exec(stream)?.[1] ?? null,
      title: /^ +title *: (.*)/m.exec(stream)?.[1] ?? '',
    };
  });

  const label = /^ +timecode *: (\S+)/im.exec(log)?.[1];
  const pictureRate = Number(/, ([\d.]+) (?:fps|tbr)/.exec(picture ?? '')?.[1]) || undefined;
  // BWF counts samples since midnight, at the file's own rate.
  const referenceMs =
    (1000 * Number(/^ +time_reference *: (\d+)/im.exec(log)?.[1])) / Number(/(\d+) Hz/.exec(audio[0])?.[1]);
  const stated = /^ {2}Duration: (\d+):(\d+):([\d.]+)/m.exec(log)?.slice(1) ?? [];
  return {
    format,
    statedMs: Math.round(1000 * stated.reduce((total, part) => 60 * total + Number(part), 0)),
    isStatedLoosely: picture !== undefined || log.includes('Estimating duration from bitrate'),
    hasPicture: picture !== undefined,
    tracks,
    timecode:
      (label === undefined ? undefined : timecodeOfFile(label, pictureRate)) ??
      (referenceMs > 0 ? { rate: '25', start: referenceMs } : null),
  };
}
