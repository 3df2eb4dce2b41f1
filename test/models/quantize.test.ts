import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../core/numbers.ts';
import { toHalves, quantize } from '../../native-models/onnx/quantize.ts';

test('int8 weights are within half a step, and no pair of them can saturate a 16-bit sum', () => {
  const [outputs, inputs] = [3, 8];
  const matrices = fc.float32Array({
    minLength: outputs * inputs,
    maxLength: outputs * inputs,
    min: -4,
    max: 4,
    noNaN: true,
  });
  fc.assert(
    fc.property(matrices, (values) => {
      const { weights, scales } = quantize({ values, outputs, inputs });
      for (const output of range(outputs)) {
        for (const input of range(inputs)) {
          const [weight, partner] = [input, input ^ 1].map((row) => weights[row * outputs + output]);
          expect(Math.abs(weight * scales[output] - values[output * inputs + input])).toBeLessThanOrEqual(
            0.501 * scales[output],
          );
          expect(255 * Math.abs(weight + partner)).toBeLessThan(2 ** 15);
        }
      }
    }),
  );
});

test('half floats have the bits that IEEE 754 gives them', () => {
  expect([...toHalves(Float32Array.of(0, 1, -2, 0.1, 65_504, 2 ** -14, -(2 ** -24), 1 - 2 ** -13))]).toEqual([
    0, 0x3c00, 0xc000, 0x2e66, 0x7bff, 0x0400, 0x8001, 0x3c00,
  ]);
});
