import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../core/scoring/edit-distance.ts';
import { errorsIn, pooled } from '../../core/scoring/word-errors.ts';

function byTable(a, b) {
  let row = Int32Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const item of a) {
    const next = new Int32Array(row.length).fill(row[0] + 1);
    for (let column = 1; column < row.length; column++)
      next[column] = Math.min(
        row[column] + 1,
        next[column - 1] + 1,
        row[column - 1] + (item === b[column - 1] ? 0 : 1),
      );
    row = next;
  }
  return row[b.length];
}

/** A text, and a copy with scattered errors and with whole passages lost or made up. */
function garbled(seed, length, letters, share, passages) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const some = (count) => Array.from({ length: count }, () => String(Math.floor(letters * random())));
  const a = some(length);
  const b = a.flatMap((item) => (random() < share ? some(Math.floor(3 * random())) : item));
  for (const [at, lost, added] of passages)
    b.splice(at * b.length, lost * length, ...some(Math.floor(added * length)));
  return [a, b];
}

const fraction = (max) => fc.double({ min: 0, max, noNaN: true });
const pairs = (min, max) =>
  fc
    .tuple(
      fc.integer({ min: 1, max: 1e9 }),
      fc.integer({ min, max }),
      fc.constantFrom(2, 26, 3000),
      fc.constantFrom(0, 0.05, 0.4, 1),
      fc.array(fc.tuple(fraction(1), fraction(0.4), fraction(0.4)), { maxLength: 3 }),
    )
    .map((values) => garbled(...values));

test.each([
  [0, 40, 300],
  [200, 900, 150],
  [7000, 9000, 12],
])('texts of %i to %i items get the least number of errors, in counts that add up', (min, max, numRuns) => {
  fc.assert(
    fc.property(pairs(min, max), ([a, b]) => {
      const total = pooled(align(a, b));
      expect([errorsIn(total), total.length, total.length - total.deletions + total.insertions]).toEqual([
        byTable(a, b),
        a.length,
        b.length,
      ]);
      expect(Math.min(total.substitutions, total.deletions, total.insertions)).toBeGreaterThanOrEqual(0);
    }),
    { numRuns, endOnFailure: true },
  );
});
