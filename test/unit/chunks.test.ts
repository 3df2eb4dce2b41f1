import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planChunks } from '../../core/recognition/chunks.ts';
import { stitch } from '../../core/recognition/stitch.ts';
import { putInOrder } from '../../core/recognition/word-times.ts';
import { extent, subtract, totalMs, union } from '../../core/spans.ts';
import { say, span, spoken } from '../support/words.ts';

const speechOf = (spans) => ({ spans, certain: spans, sounding: spans });

function layOut(pausesAndLengths) {
  let timeMs = 0;
  return pausesAndLengths.map(([pauseMs, lengthMs]) => span((timeMs += pauseMs), (timeMs += lengthMs)));
}

const talk = (longestMs) =>
  fc
    .array(fc.tuple(fc.integer({ min: 130, max: 4000 }), fc.integer({ min: 100, max: longestMs })), {
      minLength: 1,
      maxLength: 40,
    })
    .map(layOut);

test('chunks hold all speech, fit the window and stay inside the recording', () => {
  fc.assert(
    fc.property(talk(100_000), fc.constantFrom(3000, 30_000), (spans, shortestMs) => {
      const chunks = planChunks(speechOf(spans), spans.at(-1).endMs, shortestMs);
      expect(subtract(spans, union(chunks.flat()))).toEqual([]);
      expect(Math.max(...chunks.map(totalMs))).toBeLessThanOrEqual(30_000);
      expect(subtract(chunks.flat(), [span(0, spans.at(-1).endMs)])).toEqual([]);
    }),
  );
});

test('speech with pauses is cut only in them, and fills its windows', () => {
  fc.assert(
    fc.property(talk(5000), (spans) => {
      const chunks = planChunks(speechOf(spans), 1e6);
      for (const edge of chunks.flat().flatMap(({ startMs, endMs }) => [startMs, endMs])) {
        expect(spans.filter(({ startMs, endMs }) => startMs < edge && edge < endMs)).toEqual([]);
      }
      for (const chunk of chunks.slice(0, -1)) expect(totalMs(chunk)).toBeGreaterThan(20_000);
    }),
  );
});

test('stitching loses and doubles no word, though windows garble their edges and disagree on times', () => {
  const script = fc.array(fc.constantFrom('no', 'no', 'the', 'tape', 'was', 'lost'), {
    minLength: 100,
    maxLength: 400,
  });
  fc.assert(
    fc.property(script, fc.integer({ min: -60, max: 60 }), (texts, driftMs) => {
      const truth = say(texts.join(' '));
      const chunks = planChunks(speechOf([extent(truth)]), truth.at(-1).endMs);
      const heard = chunks.map((chunk, index) => {
        const { startMs, endMs } = extent(chunk);
        const words = truth
          .filter((word) => word.endMs > startMs && word.startMs < endMs)
          .map((word) => (word.startMs < startMs || word.endMs > endMs ? { ...word, text: ' cut' } : word))
          .map((word) => ({
            ...word,
            ...span(word.startMs + (index % 2) * driftMs, word.endMs + (index % 2) * driftMs),
          }));
        return { chunk, words };
      });
      expect(spoken(stitch(heard))).toBe(texts.join(' '));
    }),
  );
});

test('windows that agree on no word change over halfway', () => {
  const heard = [
    { chunk: [span(0, 6000)], words: say('a b c d e f', 0, { eachMs: 1000 }) },
    { chunk: [span(2000, 8000)], words: say('C1 D1 E1 F1 G H', 2000, { eachMs: 1000 }) },
  ];
  expect(spoken(stitch(heard))).toBe('a b c d E1 F1 G H');
});

test('word times come out ordered, positive and inside the recording', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: -50, max: 5200 }), fc.nat(400))), (raw) => {
      let previousEndMs = 0;
      for (const { startMs, endMs } of putInOrder(
        raw.map(([start, length]) => span(start, start + length)),
        5000,
      )) {
        expect(previousEndMs <= startMs && startMs < endMs && endMs <= 5000).toBe(true);
        previousEndMs = endMs;
      }
    }),
  );
});
