/** A matrix as checkpoints store it: one row of `inputs` weights for each output. */
export interface Matrix {
  readonly values: Float32Array;
  readonly outputs: number;
  readonly inputs: number;
}

/**
 * Rounds each output's weights to int8 with a scale of its own. The result is laid out [inputs, outputs].
 *
 * Without VNNI, x86 multiplies neighbouring uint8 × int8 pairs into a 16-bit sum that saturates. The usual
 * cure is 7-bit weights. It is enough to keep each pair's sum within 128, which leaves a finer grid.
 */
export function quantize(matrix: Matrix): { weights: Int8Array; scales: Float32Array } {
  const { values, outputs, inputs } = matrix;
  const scales = new Float32Array(outputs);
  const rounded = new Int8Array(values.length);
  for (let output = 0; output < outputs; output++) {
    const [start, end] = [output * inputs, (output + 1) * inputs];
    let largest = Number.EPSILON;
    for (let at = start; at < end; at += 2) {
      const first = values[at];
      const second = at + 1 < end ? values[at + 1] : 0;
      if (Math.abs(first) > largest) largest = Math.abs(first);
      if (Math.abs(second) > largest) largest = Math.abs(second);
      if (Math.abs(first + second) > largest) largest = Math.abs(first + second);
    }
    scales[output] = largest / 127;
    const gain = 127 / largest;
    for (let at = start; at < end; at++) rounded[at] = ((values[at] * gain + 128.5) | 0) - 128;
  }
  return { weights: transpose(rounded, new Int8Array(values.length), outputs), scales };
}

/** IEEE half floats, rounded to the nearest. No weight is too large for one. */
export function toHalves(values: Float32Array): Uint16Array {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length);
  for (let index = 0; index < bits.length; index++) {
    const size = Math.abs(values[index]);
    const rest =
      size < 2 ** -14
        ? Math.round(size * 2 ** 24)
        : ((bits[index] & 0x7fffffff) - (112 << 23) + 0x1000) >>> 13;
    halves[index] = ((bits[index] >>> 16) & 0x8000) | rest;
  }
  return halves;
}

const ROWS_AT_ONCE = 32;

/** Writes the transpose of `source` into `target`, a few rows at a time so that they stay in the cache. */
export function transpose<T extends Int8Array | Float32Array>(source: T, target: T, rows: number): T {
  const columns = source.length / rows;
  for (let first = 0; first < rows; first += ROWS_AT_ONCE) {
    const end = Math.min(first + ROWS_AT_ONCE, rows);
    for (let column = 0; column < columns; column++) {
      for (let row = first; row < end; row++) target[column * rows + row] = source[row * columns + column];
    }
  }
  return target;
}
