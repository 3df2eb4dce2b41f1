import { createReadStream, rmSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { sum } from '../../core/numbers.ts';
import { crop, union, type Span } from '../../core/spans.ts';
import { scratchFile } from '../folders.ts';
import { inputOf, runFfmpeg, runFfmpegOrFail } from './ffmpeg.ts';
import { keepingPictureClock, type Input } from './mixer.ts';
import type { Probe } from './probe.ts';
import { inSeconds } from '../../core/formats/clock.ts';

/** Time that a decoder has swallowed: all that follows `atMs` belongs this much later. */
export interface Slip {
  readonly atMs: number;
  readonly lostMs: number;
}

/** These have no time stamps, so ffmpeg takes any stretch of ruined bytes for a single frame. */
const BARE_STREAMS = ['mp3', 'aac', 'ac3', 'eac3'];
const SHORTEST_SLIP_MS = 50;
/** Each is a term of one expression, whose length has limits. */
const MOST_SLIPS = 200;

/** A file's size without its ID3 tag, whose length has seven bits to the byte. */
async function audioBytes(path: string): Promise<number> {
  const head = await buffer(createReadStream(path, { end: 9 }));
  const tagBytes =
    head.toString('latin1', 0, 3) === 'ID3'
      ? 10 + head.subarray(6).reduce((total, byte) => 128 * total + byte)
      : 0;
  return statSync(path).size - tagBytes;
}

/** How long the ruined bytes at each gap would have played: by the stated length if there is one, else by the bit rate. */
export async function findSlips(
  { path, probe }: Input,
  gaps: readonly Span[],
  decodedMs: number,
  signal?: AbortSignal,
): Promise<Slip[]> {
  if (gaps.length === 0 || !BARE_STREAMS.includes(probe.format)) return [];
  const parts: Buffer[] = [];
  await runFfmpeg([...inputOf(path), ...'-map 0:a:0 -c copy -f framecrc pipe:1'.split(' ')], {
    signal,
    onBytes: (bytes) => parts.push(bytes),
  });
  const listing = Buffer.concat(parts).toString();
  const [, ticks, seconds] = /^#tb 0: (\d+)\/(\d+)/m.exec(listing) ?? [];
  const inMs = (time: string): number => (1000 * Number(time) * Number(ticks)) / Number(seconds);
  // Some versions of ffmpeg report a jump at the very end too.
  const faults = union(gaps, 500)
    .filter(({ startMs }) => startMs < decodedMs - 200)
    .map((gap) => ({ ...gap, bytes: 0, playedMs: 0 }));
  const whole = { bytes: 0, playedMs: 0 };
  const searched = faults.map((fault) => ({ startMs: fault.startMs - 100, endMs: fault.endMs + 100, fault }));
  for (const [, time, length, bytes] of listing.matchAll(/^0, +-?\d+, +(-?\d+), +(\d+), +(\d+)/gm)) {
    const owner = crop(searched, { startMs: inMs(time), endMs: inMs(time) + 1 }).at(0)?.fault ?? whole;
    owner.bytes += Number(bytes);
    owner.playedMs += inMs(length);
  }
  // AAC's reader steps over ruined bytes, where the others hand them on.
  const unread =
    probe.format === 'aac'
      ? (await audioBytes(path)) - whole.bytes - sum(faults.map(({ bytes }) => bytes))
      : 0;
  for (const fault of faults) fault.bytes += unread / faults.length;
  const guessesMs = faults.map(({ bytes, playedMs }) =>
    Math.max((bytes * whole.playedMs) / whole.bytes - playedMs, 0),
  );
  const share = (probe.statedMs - decodedMs) / sum(guessesMs);
  // A file that is cut short as well lacks more than its ruined bytes explain.
  const scale = probe.isStatedLoosely || share > 2 ? 1 : share;
  return faults
    .map(({ startMs }, index) => ({ atMs: startMs, lostMs: Math.round(scale * guessesMs[index]) }))
    .filter(({ lostMs }) => lostMs >= SHORTEST_SLIP_MS)
    .sort((a, b) => b.lostMs - a.lostMs)
    .slice(0, MOST_SLIPS);
}

/**
 * Lends out a file as it is, or given `slips`, a lossless copy with its time put right. The copy also has one rate
 * and layout throughout: at a change of these, ffmpeg sets its filters up anew, and they would lose the clock.
 */
export async function withInput<T>(
  path: string,
  probe: Probe,
  slips: readonly Slip[] | null,
  signal: AbortSignal | undefined,
  use: (input: Input) => Promise<T>,
): Promise<T> {
  if (!slips) return use({ path, probe, isEvened: false });
  const copy = scratchFile('nut');
  const shifts = slips.map(({ atMs, lostMs }) => `+gt(T,${inSeconds(atMs)})*${inSeconds(lostMs)}/TB`);
  // Every track keeps its number, so another stands in for one that cannot be decoded.
  const readable = probe.tracks.findIndex(({ channels }) => channels > 0);
  try {
    await runFfmpegOrFail(
      [
        ...['-max_error_rate', '1', ...inputOf(path)],
        ...probe.tracks.flatMap(({ channels }, track) => ['-map', `0:a:${channels > 0 ? track : readable}`]),
        ...['-af', `asetpts='PTS${shifts.join('')}'`, ...'-c:a pcm_f32le -f nut'.split(' '), `file:${copy}`],
        ...keepingPictureClock(probe),
      ],
      `${path}: the file cannot be read`,
      { signal },
    );
    return await use({ path: copy, probe, isEvened: true });
  } finally {
    rmSync(copy, { force: true });
  }
}
