import Smpte from 'smpte-timecode';
import { UserError } from './errors.ts';

export const FRAME_RATES = ['23.976', '24', '25', '29.97df', '29.97', '30'] as const;
export type FrameRate = (typeof FRAME_RATES)[number];

/** The tape's own clock. All other times count from the start of the file. */
export interface Timecode {
  readonly rate: FrameRate;
  /** The first frame's label, or for BWF, which has no frames, the milliseconds since midnight. */
  readonly start: string | number;
}

function framesPerSecond(rate: FrameRate): number {
  const nominal = Math.round(Number.parseFloat(rate));
  return rate.includes('.') ? (nominal * 1000) / 1001 : nominal;
}

const frameOf = (place: string | number, rate: FrameRate) =>
  Smpte(place, framesPerSecond(rate) as Smpte.FRAMERATE, rate === '29.97df');

/** The real time from the label 00:00:00:00 to the start of the file. */
export const offsetMsOf = ({ rate, start }: Timecode): number =>
  typeof start === 'number' ? start : (1000 * frameOf(start, rate).frameCount) / framesPerSecond(rate);

/** Frames are counted first and labelled last, so drop-frame never shows a label that it skips. */
export function timecodeAt(timecode: Timecode, timeMs: number): string {
  // A frame begins between two milliseconds, and the nearer one belongs to it.
  const frames = ((offsetMsOf(timecode) + timeMs + 0.5) * framesPerSecond(timecode.rate)) / 1000;
  return frameOf(Math.floor(frames), timecode.rate).toString();
}

const LABEL = /^(\d\d?)[:;.,]?(\d\d)[:;.,]?(\d\d)(?:[:;.,]?(\d\d))?$/;

/** Reads a label as people type it. A semicolon means drop-frame, unless a rate is given. */
export function parseTimecode(typed: string, given?: FrameRate): Timecode {
  const parts = LABEL.exec(typed.normalize('NFKC').trim())?.slice(1) as (string | undefined)[] | undefined;
  const rate = given ?? (typed.includes(';') ? '29.97df' : '25');
  try {
    const label = parts?.map((part) => (part ?? '').padStart(2, '0')).join(':') ?? '';
    return { rate, start: frameOf(label, rate).toString() };
  } catch {
    throw new UserError(
      parts
        ? `There is no frame ${typed} at ${rate} fps.`
        : `${typed} is not a timecode, such as 10:00:00:00.`,
    );
  }
}

export function parseFrameRate(typed: string): FrameRate | undefined {
  const name = typed
    .toLowerCase()
    .replace(',', '.')
    .replace(/[\s-]|fps|ndf|nondrop(?:-?frame)?/g, '');
  return FRAME_RATES.find(
    (rate) => rate === name.replace(/drop(?:frame)?$/, 'df').replace(/^23\.98$/, '23.976'),
  );
}

/** The timecode that a file states. Video at 48, 50 or 60 frames a second is labelled by pairs. */
export function timecodeOfFile(label: string, pictureRate = 25): Timecode | undefined {
  const isPaired = pictureRate > 40;
  const distance = (rate: FrameRate): number =>
    Math.abs(framesPerSecond(rate) - pictureRate / (isPaired ? 2 : 1));
  const [rate] = FRAME_RATES.filter((each) => (each === '29.97df') === /[;.]/.test(label)).sort(
    (a, b) => distance(a) - distance(b),
  );
  const halved = (frames: string): string => String(Number(frames) >> 1).padStart(2, '0');
  try {
    return parseTimecode(isPaired ? label.replace(/\d+$/, halved) : label, rate);
  } catch {
    // A label that cannot exist is no reason to refuse the sound.
    return undefined;
  }
}
