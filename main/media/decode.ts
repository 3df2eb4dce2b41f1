import { createReadStream, createWriteStream, rmSync, statSync, truncateSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { SAMPLE_RATE } from '../../core/audio.ts';
import { ChannelMeter, METER_RATE } from '../../core/channels/meter.ts';
import { evenMix, planMix, skippedTracks, type Mix } from '../../core/channels/mix.ts';
import { partiesOf } from '../../core/channels/parties.ts';
import { strideMsOf } from '../../core/channels/stacking.ts';
import { chosenChannels, type AudioChoice, type Channel } from '../../core/channels/tracks.ts';
import { messageOf } from '../../core/errors.ts';
import { clockTime } from '../../core/formats/clock.ts';
import type { OnProgress } from '../../core/progress.ts';
import type { Span } from '../../core/spans.ts';
import type { Turn } from '../../core/transcript.ts';
import { scratchFile } from '../folders.ts';
import { BYTES_PER_MS } from './audio-file.ts';
import { damagedSpans, DecodeLog } from './damage.ts';
import { findSlips, withInput, type Slip } from './evening.ts';
import { MediaError, runFfmpeg } from './ffmpeg.ts';
import { mixing, soundCopyAt, trimmedTo, type Input, type Output } from './mixer.ts';
import { probeMedia, unreadable, type Probe } from './probe.ts';
import { checkLength, LONGEST_RECORDING_MS, tooLong, whileInPlace } from './limits.ts';

/** All that it takes to read a file the same way again. */
export interface Reading {
  readonly probe: Probe;
  readonly mix: Mix;
  /** Not null if the file must be evened first. */
  readonly slips: readonly Slip[] | null;
}

export interface Decoded {
  readonly durationMs: number;
  readonly reading: Reading;
  readonly damaged: readonly Span[];
  /** One line, if the file could be read only in part. */
  readonly damage: string | null;
  /** Whose channel it is at each moment, where the channels are taken for the speakers. */
  readonly parties: readonly Turn[] | undefined;
}

interface Watch {
  readonly onProgress: OnProgress;
  readonly signal?: AbortSignal;
}

export interface DecodeOptions extends Watch {
  readonly choice: AudioChoice;
  /** Where to write a copy for playback. */
  readonly soundCopy?: string;
}

const LISTED_FAULTS = 5;

export function channelsFor(path: string, { tracks }: Probe, choice: AudioChoice): Channel[] {
  try {
    return chosenChannels(tracks, choice);
  } catch (error) {
    throw new MediaError(`${path}: ${messageOf(error)}.`);
  }
}

/**
 * Writes a recording to `target` as 16 kHz mono floats: one source, or several stacked. Most files take one pass.
 * The channels are metered meanwhile, and only a file that turns out to be awkward is read again.
 */
export const decodeMedia = (path: string, target: string, options: DecodeOptions): Promise<Decoded> =>
  whileInPlace(path, () => decodeWhole(path, target, options));

async function decodeWhole(path: string, target: string, options: DecodeOptions): Promise<Decoded> {
  const { choice, signal, soundCopy } = options;
  const probe = await probeMedia(path, signal);
  await checkLength(path, probe, signal);
  const channels = channelsFor(path, probe, choice);
  const even = evenMix(channels);
  const write = (input: Input, mix: Mix, meter?: ChannelMeter) =>
    writeMix(path, input, { target, mix, soundCopy, metered: meter && { meter, channels } }, options);
  const newMeter = () =>
    channels.length > 1 && choice.channel !== 'mix' ? new ChannelMeter(channels.length) : undefined;

  const own = { path, probe, isEvened: false };
  let meter = newMeter();
  const first = await write(own, even, meter);
  const found = await findSlips(own, first.log.gaps, first.durationMs, signal);
  const changesLayout = first.log.setUps > new Set(channels.map(({ track }) => track)).size;
  const slips = found.length > 0 || changesLayout ? found : null;

  return withInput(path, probe, slips, signal, async (input) => {
    const { log, durationMs } = slips ? await write(input, even, (meter = newMeter())) : first;
    const planned = meter ? planMix(probe.tracks, channels, meter) : even;
    if (JSON.stringify(planned.sources) !== JSON.stringify(even.sources)) await write(input, planned);

    const endsEarly = log.endsEarly(probe, durationMs);
    // A phone leaves the pauses out of AMR, and ffmpeg takes each for a fault.
    const hasPauses = probe.tracks.some(({ codec }) => codec.includes('amr'));
    const damaged = damagedSpans(hasPauses ? [] : log.gaps, endsEarly, durationMs);
    const times = damaged.slice(0, LISTED_FAULTS).map(({ startMs }) => clockTime(startMs));
    const fault =
      endsEarly && damaged.length === 1
        ? `it breaks off at ${clockTime(durationMs)}`
        : damaged.length > 0
          ? `at ${times.join(', ')}${damaged.length > LISTED_FAULTS ? ' and later' : ''}`
          : hasPauses
            ? undefined
            : first.log.firstError?.replace(/[.!\s]+$/, '');
    const mix = {
      ...planned,
      remarks: [...planned.remarks, ...skippedTracks(probe.tracks, channels, choice)],
    };
    return {
      durationMs,
      reading: { probe, mix, slips },
      damaged,
      damage: fault ? `${path}: the file is damaged (${fault}), so speech may be missing.` : null,
      parties: choice.channel === 'each' && meter ? partiesOf(channels, meter, durationMs) : undefined,
    };
  });
}

/** One stretch of a file that has been read before. */
export function decodeRange(
  path: string,
  target: string,
  reading: Reading,
  range: Span,
  watch: Watch,
): Promise<Decoded> {
  return withInput(path, reading.probe, reading.slips, watch.signal, async (input) => {
    const { durationMs } = await whileInPlace(path, () =>
      writeMix(path, input, { target, mix: reading.mix, range }, watch),
    );
    return { durationMs, reading, damaged: [], damage: null, parties: undefined };
  });
}

interface Order {
  readonly target: string;
  readonly mix: Mix;
  readonly range?: Span;
  readonly soundCopy?: string;
  readonly metered?: { readonly meter: ChannelMeter; readonly channels: readonly Channel[] };
}

async function writeMix(
  name: string,
  input: Input,
  { target, mix, range, soundCopy, metered }: Order,
  { onProgress, signal }: Watch,
): Promise<{ log: DecodeLog; durationMs: number }> {
  const floats = (rate: number, place: string): string[] => ['-ar', String(rate), '-f', 'f32le', place];
  const paths = mix.sources.map((_, index) => (index === 0 ? target : scratchFile('f32')));
  const outputs: Output[] = mix.sources.map((blend, index) => ({
    blends: [blend],
    filters: trimmedTo(range),
    options: floats(SAMPLE_RATE, `file:${paths[index]}`),
  }));
  if (soundCopy) outputs.push({ blends: [mix.played], options: soundCopyAt(soundCopy) });
  if (metered)
    outputs.push({
      blends: metered.channels.map((channel) => [{ ...channel, gain: 1 }]),
      options: floats(METER_RATE, 'pipe:1'),
    });

  const log = new DecodeLog();
  const overrun = new AbortController();
  let rest: Uint8Array = new Uint8Array();
  try {
    const exitCode = await runFfmpeg(mixing(input, outputs), {
      signal: signal ? AbortSignal.any([signal, overrun.signal]) : overrun.signal,
      onLog: log.read,
      onWritten(timeMs) {
        if (timeMs > LONGEST_RECORDING_MS + 1000) overrun.abort(tooLong(name));
        onProgress(timeMs / (input.probe.statedMs || Infinity));
      },
      onBytes(bytes) {
        const joined = new Uint8Array(Buffer.concat([rest, bytes]));
        metered?.meter.hear(new Float32Array(joined.buffer, 0, joined.length >> 2));
        rest = joined.subarray(joined.length & ~3);
      },
    });
    const sizes = paths.map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0);
    const durationMs = Math.floor(Math.max(...sizes) / BYTES_PER_MS);
    if (log.isDiskFull)
      throw new MediaError(`${name}: the disk is full; decoding needs 230 MB for each hour.`);
    if (exitCode === null) throw new MediaError(`${name}: ffmpeg was stopped while it read the file.`);
    if (durationMs === 0)
      throw log.firstError
        ? unreadable(name, log.firstError)
        : new MediaError(`${name}: the audio is empty.`);
    if (exitCode !== 0) log.firstError ??= 'ffmpeg gave up';
    for (let index = 1; index < paths.length; index++) {
      truncateSync(target, index * strideMsOf(durationMs) * BYTES_PER_MS);
      await pipeline(createReadStream(paths[index]), createWriteStream(target, { flags: 'a' }));
    }
    return { log, durationMs };
  } finally {
    for (const path of paths.slice(1)) rmSync(path, { force: true });
  }
}
