const digits = (value: number, count: number): string => String(Math.floor(value)).padStart(count, '0');

/** `HH:MM:SS`, followed by the milliseconds if a decimal mark is given. */
export function clockTime(timeMs: number, decimalMark?: '.' | ','): string {
  const whole = [timeMs / 3_600_000, (timeMs / 60_000) % 60, (timeMs / 1000) % 60].map((part) =>
    digits(part, 2),
  );
  return whole.join(':') + (decimalMark ? decimalMark + digits(timeMs % 1000, 3) : '');
}
