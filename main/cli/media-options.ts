import { InvalidArgumentError, type Command } from 'commander';
import type { AudioChoice } from '../../core/channels/tracks.ts';
import { messageOf } from '../../core/errors.ts';
import {
  FRAME_RATES,
  parseFrameRate,
  parseTimecode,
  type FrameRate,
  type Timecode,
} from '../../core/timecode.ts';
import { parseChannel, wholeNumberUpTo } from './arguments.ts';

export interface MediaFlags {
  track?: number;
  channel?: AudioChoice['channel'];
  timecode?: string;
  fps?: FrameRate;
}

export const addAudioOptions = (command: Command): Command =>
  command
    .option('--track <n>', 'only this audio track (default: all that hold speech)', wholeNumberUpTo(999))
    .option(
      '--channel <which>',
      'a number, left, right, centre, mix, or each for one speaker on each (default: auto)',
      parseChannel,
    );

export const addTimecodeOptions = (command: Command): Command =>
  command
    .option('--timecode <start>', "the first frame's timecode, or none (default: the file's own)")
    .option(
      '--fps <rate>',
      `of the timecode: ${FRAME_RATES.join(', ')} (default: the file's own, else 25)`,
      (typed) => {
        const rate = parseFrameRate(typed);
        if (!rate) throw new InvalidArgumentError(`Choose from ${FRAME_RATES.join(', ')}.`);
        return rate;
      },
    );

export const audioOf = ({ track, channel }: MediaFlags): AudioChoice | undefined =>
  (track ?? channel) === undefined ? undefined : { track: track ?? null, channel: channel ?? 'auto' };

/** What the flags make of a recording's own timecode. A label that cannot exist is a usage error, before any work. */
export function timecodeRuleOf(command: Command): (own: Timecode | null) => Timecode | null {
  const { timecode, fps } = command.opts<MediaFlags>();
  const rule = (own: Timecode | null): Timecode | null => {
    if (timecode === 'none') return null;
    if (timecode !== undefined)
      return parseTimecode(timecode, fps ?? (timecode.includes(';') ? undefined : own?.rate));
    if (!fps) return own;
    return typeof own?.start === 'string'
      ? parseTimecode(own.start, fps)
      : { rate: fps, start: own?.start ?? 0 };
  };
  try {
    rule({ rate: '30', start: 0 });
  } catch (error) {
    command.error(`error: ${messageOf(error)}`);
  }
  return rule;
}
