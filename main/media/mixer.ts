import type { Blend } from '../../core/channels/mix.ts';
import { groupBy } from '../../core/lists.ts';
import type { Span } from '../../core/spans.ts';
import { WATCH_FOR_GAPS } from './damage.ts';
import { inputOf } from './ffmpeg.ts';
import type { Probe } from './probe.ts';
import { inSeconds } from '../../core/formats/clock.ts';

/** One thing for ffmpeg to write. */
export interface Output {
  /** One for each of its channels. */
  readonly blends: readonly Blend[];
  readonly filters?: readonly string[];
  /** Its rate, codec and place. */
  readonly options: readonly string[];
}

/** The file to read: the recording's own, or the evened copy of one that ffmpeg cannot keep in time. */
export interface Input {
  readonly path: string;
  readonly probe: Probe;
  readonly isEvened: boolean;
}

/** Silence fills a late start and lost packets, so that times stay on the source's clock. */
const ON_SOURCE_CLOCK = 'aresample=async=1:first_pts=0';

/** In these formats, ffmpeg's clock begins with the first of the streams that are in use, so the picture is used too. */
export const keepingPictureClock = ({ format, hasPicture }: Probe): string[] =>
  hasPicture && ['mpegts', 'mpeg', 'ogg'].includes(format)
    ? '-map 0:V:0 -c copy -frames:v 1 -f null -'.split(' ')
    : [];

/** What precedes a range is decoded too, as a seek in some formats lands elsewhere. */
export const trimmedTo = (range: Span | undefined): string[] =>
  range ? [`atrim=${inSeconds(range.startMs)}:${inSeconds(range.endMs)}`, 'asetpts=PTS-STARTPTS'] : [];

/** Whole frames are silenced, so they are made short, and each span reaches a little further. */
export function silencing(spans: readonly Span[]): string[] {
  const mute = ({ startMs, endMs }: Span): string =>
    `volume=0:enable='between(t,${inSeconds(startMs - 20)},${inSeconds(endMs)})'`;
  return spans.length > 0 ? ['aresample=48000', 'asetnsamples=960:p=0', ...spans.map(mute)] : [];
}

/** ffmpeg's parameters for decoding once and writing every output. `otherInputs` are numbered from 1. */
export function mixing(
  { path, probe, isEvened }: Input,
  outputs: readonly Output[],
  otherInputs: readonly string[] = [],
): string[] {
  const feeds = outputs.map(({ blends }) =>
    groupBy(
      blends.flatMap((blend, row) => blend.map((channel) => ({ ...channel, row }))),
      ({ track }) => track,
    ),
  );
  const tracks = [...new Set(feeds.flatMap((feed) => [...feed.keys()]))];
  const splits = tracks.map((track) => {
    const ends = feeds.flatMap((feed, index) => (feed.has(track) ? `[t${track}o${index}]` : []));
    return `[0:a:${track}]${WATCH_FOR_GAPS},${ON_SOURCE_CLOCK},aformat=fltp,asplit=${ends.length}${ends.join('')}`;
  });
  const mixes = outputs.flatMap(({ blends, filters = [] }, index) => {
    const pans = [...feeds[index]].map(([track, channels]) => {
      const rows = [...groupBy(channels, ({ row }) => row)].map(([row, own]) => {
        const terms = own.map(({ gain, place }) => `${gain < 0 ? '' : '+'}${gain.toFixed(6)}*c${place}`);
        return `c${row}=${terms.join('')}`;
      });
      return `[t${track}o${index}]pan=${blends.length}C|${rows.join('|')}[p${track}o${index}]`;
    });
    const panned = [...feeds[index].keys()].map((track) => `[p${track}o${index}]`);
    const sum = panned.length > 1 ? `amix=${panned.length}:normalize=0` : 'anull';
    return [...pans, `${panned.join('')}${[sum, ...filters].join(',')}[o${index}]`];
  });
  return [
    ...(isEvened ? ['-copyts'] : []),
    ...inputOf(path),
    ...otherInputs,
    ...['-filter_complex', [...splits, ...mixes].join(';')],
    ...outputs.flatMap(({ options }, index) => [
      '-map',
      `[o${index}]`,
      '-map_metadata',
      '-1',
      '-map_chapters',
      '-1',
      ...options,
    ]),
    ...(isEvened ? [] : keepingPictureClock(probe)),
  ];
}

/** A copy that a browser plays and seeks in exactly. */
export const soundCopyAt = (path: string): string[] => [
  ...'-ac 1 -ar 48000 -c:a libopus -b:a 48k -compression_level 0 -frame_duration 60 -f webm'.split(' '),
  `file:${path}`,
];
