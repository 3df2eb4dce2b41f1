import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersect, subtract, union } from '../../core/spans.ts';
import { firstSpeakerKeepsOverlap, turnsIn } from '../../core/turns.ts';
import { span } from '../support/words.ts';

const spans = fc.array(
  fc.tuple(fc.nat(80), fc.nat(20)).map(([start, length]) => span(start, start + length)),
);
const instants = (list) =>
  list.flatMap(({ startMs, endMs }) => Array.from({ length: endMs - startMs }, (_, step) => startMs + step));
const sortedSet = (values) => [...new Set(values)].sort((a, b) => a - b);

test('union, intersect and subtract agree with sets of instants', () => {
  fc.assert(
    fc.property(spans, spans, (a, b) => {
      const [inA, inB] = [sortedSet(instants(a)), new Set(instants(b))];
      expect(instants(union(a))).toEqual(inA);
      expect(instants(intersect(union(a), union(b)))).toEqual(inA.filter((time) => inB.has(time)));
      expect(instants(subtract(union(a), union(b)))).toEqual(inA.filter((time) => !inB.has(time)));
    }),
  );
});

test('the first-speaker rule gives each instant of speech to exactly one turn', () => {
  fc.assert(
    fc.property(spans, (list) => {
      const turns = list.map((turn, speakerId) => ({ ...turn, speakerId }));
      expect(instants(firstSpeakerKeepsOverlap(turns))).toEqual(sortedSet(instants(list)));
    }),
  );
});

test('turn styles', () => {
  const turn = (speakerId, startMs, endMs) => ({ speakerId, startMs, endMs });
  const diarization = {
    overlapping: [turn(1, 0, 5000), turn(2, 1000, 2000), turn(2, 4000, 8000)],
    exclusive: [turn(1, 0, 4000), turn(2, 4000, 8000)],
  };
  const speech = [span(500, 3000), span(7000, 9000)];
  const styled = (overlap, intersect) => turnsIn({ overlap, intersect }, diarization, speech);
  expect(styled('keep', false)).toEqual(diarization.overlapping);
  expect(styled('vote', false)).toEqual(diarization.exclusive);
  expect(styled('first', false)).toEqual([turn(1, 0, 5000), turn(2, 5000, 8000)]);
  expect(styled('keep', true)).toEqual([turn(1, 500, 3000), turn(2, 1000, 2000), turn(2, 7000, 8000)]);
});
