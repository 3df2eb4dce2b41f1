import { range } from '../../core/numbers.ts';
import { tensorOf, type Tensor } from '../onnx/runtime.ts';
import type { WhisperConfig } from './config.ts';

/** The cache grows by whole SIMD registers, so that padding never changes the order of a sum. */
const GROWTH = 32;

const roundUp = (length: number): number => Math.ceil(length / GROWTH) * GROWTH;

/** The names of the cached tensors, a key and a value for each layer in turn. */
export function textCacheNames({ decoder }: WhisperConfig): string[] {
  return range(decoder.layers).flatMap((layer) => [`text_keys_${layer}`, `text_values_${layer}`]);
}

/**
 * The keys and values of the tokens so far, each tensor laid out [window, head, position, head width].
 * Runs read it in place. Room for the longest case is reserved, and costs no memory until it is written.
 */
export class TextCache {
  /** The positions that each head has room for at present. */
  length = GROWTH;
  private readonly names: readonly string[];
  private readonly shape: { readonly heads: number; readonly headWidth: number };
  private readonly arrays: Float32Array[];

  constructor(config: WhisperConfig, windows: number, longest: number) {
    this.names = textCacheNames(config);
    this.shape = { heads: config.decoder.heads, headWidth: config.width / config.decoder.heads };
    this.arrays = this.names.map(() => new Float32Array(windows * roundUp(longest) * config.width));
  }

  private get windowSize(): number {
    return this.shape.heads * this.length * this.shape.headWidth;
  }

  /** Views of `count` windows, by input name. */
  tensors(first: number, count: number): Record<string, Tensor> {
    const shape = [count, this.shape.heads, this.length, this.shape.headWidth];
    const view = (array: Float32Array) =>
      array.subarray(first * this.windowSize, (first + count) * this.windowSize);
    return Object.fromEntries(
      this.names.map((name, index) => [name, tensorOf(view(this.arrays[index]), shape)]),
    );
  }

  /** Stores one token's keys and values, which come layer after layer and head after head. */
  write(window: number, position: number, entries: Float32Array): void {
    const { heads, headWidth } = this.shape;
    let from = 0;
    for (const array of this.arrays) {
      for (let head = 0; head < heads; head++) {
        const to = ((window * heads + head) * this.length + position) * headWidth;
        for (let index = 0; index < headWidth; index++) array[to + index] = entries[from++];
      }
    }
  }

  move(from: number, to: number): void {
    const size = this.windowSize;
    for (const array of this.arrays) array.copyWithin(to * size, from * size, (from + 1) * size);
  }

  /** Changes the room for positions in place, keeping what the first `windows` windows hold. */
  resize(needed: number, windows: number): void {
    const length = roundUp(needed);
    if (length === this.length) return;
    const { heads, headWidth } = this.shape;
    const [before, after] = [this.length * headWidth, length * headWidth];
    const order = after > before ? range(windows * heads).reverse() : range(windows * heads);
    for (const array of this.arrays) {
      for (const head of order)
        array.copyWithin(head * after, head * before, head * before + Math.min(before, after));
    }
    this.length = length;
  }
}
