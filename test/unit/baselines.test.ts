import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range, sum, toUnit } from '../../core/numbers.ts';
import { fixedChunks } from '../../core/recognition/chunks.ts';
import { ANY_COUNT, countOf } from '../../core/turns.ts';
import { linkCentroids } from '../../native-models/baselines/centroids.ts';
import { labelVoices } from '../../native-models/baselines/community.ts';
import { plainPlda } from '../support/plda.ts';
import '../support/seed.ts';

const inOrder = (labels) => labels.map((label) => [...new Set(labels)].indexOf(label));

function linkByBruteForce(units, cut) {
  const groups = units.map((_, index) => [index]);
  const centre = (group, at) => sum(group.map((index) => units[index][at])) / group.length;
  const apart = ([a, b]) => Math.hypot(...range(3).map((at) => centre(a, at) - centre(b, at)));
  for (;;) {
    const [best] = groups
      .flatMap((a, index) => groups.slice(0, index).map((b) => [a, b]))
      .sort((x, y) => apart(x) - apart(y));
    if (!best || apart(best) > cut)
      return inOrder(units.map((_, index) => groups.findIndex((group) => group.includes(index))));
    best[1].push(...groups.splice(groups.indexOf(best[0]), 1)[0]);
  }
}

test('centroid linkage joins the nearest pair each time', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(1e6), { maxLength: 16 }), (seeds) => {
      const units = seeds.map((seed) =>
        toUnit(Float32Array.from([1.1, 2.3, 3.7], (pitch) => Math.sin(pitch * (seed + 1) ** 1.5))),
      );
      expect(linkCentroids(units, 0.7)).toEqual(linkByBruteForce(units, 0.7));
    }),
  );
});

test('VBx finds three speakers where linkage sees many, and a given count overrules it', () => {
  const truth = range(90).map((index) => index % 3);
  const prints = truth.map((speaker, index) =>
    Float32Array.from(range(48), (at) => Number(at % 3 === speaker) + 0.6 * Math.sin((48 * index + at) ** 2)),
  );
  const voices = truth.map((local, index) => ({
    window: Math.floor(index / 3),
    local,
    clip: [],
    isClean: true,
  }));
  expect(new Set(linkCentroids(prints.map(toUnit), 0.6)).size).toBeGreaterThan(3);
  expect(inOrder(labelVoices(voices, prints, plainPlda(48), ANY_COUNT))).toEqual(truth);
  expect(new Set(labelVoices(voices, prints, plainPlda(48), countOf(2))).size).toBe(2);
});

test('fixed windows overlap, and reach the end', () => {
  expect(
    [1000, 30_000, 57_000].map((lengthMs) =>
      fixedChunks(lengthMs)
        .map(([{ startMs, endMs }]) => `${startMs}-${endMs}`)
        .join(' '),
    ),
  ).toEqual(['0-1000', '0-30000', '0-30000 26000-56000 52000-57000']);
});
