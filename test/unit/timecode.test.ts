import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clockTime, parseTime } from '../../core/formats/clock.ts';
import {
  FRAME_RATES,
  offsetMsOf,
  parseFrameRate,
  parseTimecode,
  timecodeAt,
  timecodeOfFile,
} from '../../core/timecode.ts';

test.each([
  ['23.976', '10:59:56:09'],
  ['24', '11:00:00:00'],
  ['25', '11:00:00:00'],
  ['29.97df', '11:00:00;00'],
  ['29.97', '10:59:56:12'],
  ['30', '11:00:00:00'],
])('an hour after 10:00:00:00 at %s is %s', (rate, label) => {
  expect(timecodeAt(parseTimecode('10:00:00:00', rate), 3_600_000)).toBe(label);
});

test('drop-frame skips two labels each minute but the tenth', () => {
  const next = (label) => timecodeAt(parseTimecode(label), 34);
  expect(['00:00:59;29', '00:09:59;29', '23:59:59;29'].map(next)).toEqual([
    '00:01:00;02',
    '00:10:00;00',
    '00:00:00;00',
  ]);
  expect(() => parseTimecode('00:01:00;00')).toThrow('no frame');
});

test('any moment has a label that exists, and that begins at most a frame before it', () => {
  fc.assert(
    fc.property(fc.constantFrom(...FRAME_RATES), fc.nat(86_000_000), (rate, timeMs) => {
      const lateMs = timeMs - offsetMsOf(parseTimecode(timecodeAt({ rate, start: 0 }, timeMs), rate));
      expect(lateMs).toBeGreaterThan(-0.51);
      expect(lateMs).toBeLessThan(1000 / Number.parseFloat(rate));
    }),
  );
});

test('labels, rates and times are read as people type them', () => {
  expect(
    ['1:00:00', '01000000', '01.00.00.00', '０１：００：００：００'].map(
      (typed) => parseTimecode(typed).start,
    ),
  ).toEqual(Array(4).fill('01:00:00:00'));
  expect(['29,97 DF', '29.97 drop-frame', '29.97NDF', '23.98', '25 fps', '26'].map(parseFrameRate)).toEqual([
    '29.97df',
    '29.97df',
    '29.97',
    '23.976',
    '25',
    undefined,
  ]);
  expect(timecodeOfFile('01:00:00:48', 50)).toEqual({ rate: '25', start: '01:00:00:24' });
  expect(
    ['62.5', '62,5', '1:02.5', '0:01:02,500', '00:01:02:500', '12:01:02.5 AM', '০০:০১:০২.৫', '6.25e1'].map(
      parseTime,
    ),
  ).toEqual(Array(8).fill(62_500));
  expect(['', '-1', '1:60', '1:61:00', '00:01:02:12', '1,234.5', '9e99'].map(parseTime)).toEqual(
    Array(7).fill(undefined),
  );
  fc.assert(fc.property(fc.nat(999 * 3_600_000), (timeMs) => parseTime(clockTime(timeMs, ',')) === timeMs));
});
