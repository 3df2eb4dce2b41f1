import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  differencesBetween,
  takeSpeakers,
  takeText,
  textDifferences,
} from '../../core/editing/differences.ts';
import { assignSpeaker } from '../../core/editing/speakers.ts';
import { expectLaws, labelled, rangeIn, replace, talk, timed } from '../support/drafts.ts';
import '../support/seed.ts';

test('one difference is taken at a time, and can be given back with its times', () => {
  const machine = talk('We had a lot of tapes.', 'How many were lost?');
  const other = replace(replace(replace(machine, 'a lot of', 'many'), 'lost?', 'lost'), 'How', 'So how');
  expect(differencesBetween(machine, other, true)).toHaveLength(3);
  const [first, ...rest] = differencesBetween(machine, other, false);
  expect(rest).toHaveLength(1);
  const taken = takeText(machine, other, first.words[1], false);
  expect(labelled(taken)).toEqual(['1: We had many tapes.', '2: How many were lost?']);
  expect(timed(takeText(taken, machine, first.words[0], false))).toEqual(timed(machine));
});

test('speakers are compared whatever their numbers, and taken with their turns', () => {
  const own = talk('one two three four', 'five six seven eight', 'nine ten eleven twelve');
  const swap = (row) => ({ ...row, speakerId: 3 - row.speakerId });
  const swapped = { ...own, paragraphs: own.paragraphs.map(swap), turns: own.turns.map(swap) };
  expect(differencesBetween(own, swapped, false)).toEqual([]);
  const other = assignSpeaker(swapped, rangeIn(swapped, 'nine ten'), 1);
  const [dispute] = differencesBetween(own, other, false);
  const taken = takeSpeakers(own, other, dispute);
  expect(labelled(taken).slice(1)).toEqual(['2: five six seven eight nine ten', '1: eleven twelve']);
  expect(differencesBetween(taken, other, false)).toEqual([]);
  expectLaws(own, taken);
});

test('taking every difference leaves none', () => {
  const line = fc.array(fc.constantFrom('a', 'tape', 'river', 'flood', 'কথা', 'the', 'old'), {
    minLength: 1,
    maxLength: 6,
  });
  const draft = fc
    .array(line, { minLength: 1, maxLength: 4 })
    .map((lines) => ({ ...talk(...lines.map((words) => words.join(' '))), durationMs: 60_000 }));
  fc.assert(
    fc.property(draft, draft, (own, other) => {
      const taken = takeText(own, other, { from: 0, to: Infinity }, true);
      expect(textDifferences(taken, other, true)).toEqual([]);
      expectLaws(own, taken);
    }),
  );
});
