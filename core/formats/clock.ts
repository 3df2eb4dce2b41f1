import { inLatinDigits } from '../text/bengali.ts';

const digits = (value: number, count: number): string => String(Math.floor(value)).padStart(count, '0');

/** `HH:MM:SS`, followed by the milliseconds if a decimal mark is given. */
export function clockTime(timeMs: number, decimalMark?: '.' | ','): string {
  const whole = [timeMs / 3_600_000, (timeMs / 60_000) % 60, (timeMs / 1000) % 60].map((part) =>
    digits(part, 2),
  );
  return whole.join(':') + (decimalMark ? decimalMark + digits(timeMs % 1000, 3) : '');
}

export const inSeconds = (timeMs: number): string => (timeMs / 1000).toFixed(3);

/** Above any recording, and far below where sums of times would lose a millisecond. */
export const LATEST_MS = 1000 * 3_600_000;

const SECONDS = /^(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?(?= ?s?$)/i;
/** A spreadsheet may add a day and a half of the day, and some locales part the fields with full stops. */
const CLOCK = /^(?:\d{4}-\d\d-\d\d[ T])?(?:(\d+):)?(\d+):(\d\d?)(?:[.,](\d+)|:(\d{3}))?(?: ?([ap])m)?$/i;

/** Milliseconds from `62.5`, `62,5`, `1:02.5` or `00:01:02,500`, in any digits. Undefined if it is none of these. */
export function parseTime(typed: string): number | undefined {
  const text = inLatinDigits(typed.normalize('NFKC').trim()).replace(
    /^(\d+)\.(\d\d)\.(\d\d)(?!\d)/,
    '$1:$2:$3',
  );
  const plain = SECONDS.exec(text)?.[0];
  const timeMs = plain === undefined ? clockMs(text) : Math.round(1000 * Number(plain.replace(',', '.')));
  return timeMs <= LATEST_MS ? timeMs : undefined;
}

function clockMs(text: string): number {
  const parts = CLOCK.exec(text) as (string | undefined)[] | null;
  if (!parts) return NaN;
  const [, hours, minutes, seconds, fraction, thousandths, half] = parts;
  if (Number(seconds) >= 60 || (hours !== undefined && Number(minutes) >= 60) || (half && !hours)) return NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours ?? 0);
  return Math.round(
    1000 * (3600 * hour + 60 * Number(minutes) + Number(`${seconds ?? ''}.${fraction ?? thousandths ?? 0}`)),
  );
}
