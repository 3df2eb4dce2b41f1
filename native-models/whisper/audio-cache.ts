import { range, sum } from '../../core/numbers.ts';
import { DataType } from '../onnx/graph.ts';
import { tensorOf, type Tensor } from '../onnx/runtime.ts';
import type { WhisperConfig } from './config.ts';
import { crossAttention, partName } from './cross-attention.ts';
import type { Build } from './layers.ts';

const ARRAYS = { [DataType.FLOAT]: Float32Array, [DataType.INT8]: Int8Array, [DataType.INT32]: Int32Array };

function layoutOf(config: WhisperConfig, build: Build) {
  const { layers, heads } = config.decoder;
  return range(layers).flatMap((layer) =>
    crossAttention(config, build).parts.map((part) => ({
      name: partName(part, layer),
      shape: [heads, ...part.shape],
      size: heads * part.shape[0] * part.shape[1],
      TypedArray: ARRAYS[part.type],
    })),
  );
}

export function audioCacheBytes(config: WhisperConfig, build: Build): number {
  return sum(layoutOf(config, build).map(({ size, TypedArray }) => size * TypedArray.BYTES_PER_ELEMENT));
}

/** What the decoder attends to, for a batch of windows. Runs read and write it in place. */
export class AudioCache {
  private readonly parts;

  constructor(config: WhisperConfig, build: Build, windows: number) {
    this.parts = layoutOf(config, build).map((part) => ({
      ...part,
      array: new part.TypedArray(windows * part.size),
    }));
  }

  /** Views of `count` windows, by tensor name. */
  tensors(first: number, count: number): Record<string, Tensor> {
    return Object.fromEntries(
      this.parts.map(({ name, shape, size, array }) => [
        name,
        tensorOf(array.subarray(first * size, (first + count) * size), [count, ...shape]),
      ]),
    );
  }

  move(from: number, to: number): void {
    for (const { size, array } of this.parts) array.copyWithin(to * size, from * size, (from + 1) * size);
  }
}
