import { SAMPLE_RATE } from '../../core/audio.ts';
import { range } from '../../core/numbers.ts';
import type { Graph, Value } from './graph.ts';

/** 25 ms frames every 10 ms, in Whisper and in Kaldi alike. */
export const FRAME_SAMPLES = 400;
export const HOP_SAMPLES = 160;

export interface MelRecipe {
  readonly fftSize: number;
  readonly bands: number;
  /** Folds all that is done to a frame before the transform into one of the transform's sinusoids. */
  readonly shapeSinusoid: (sinusoid: number[]) => number[];
  readonly bandWeight: (band: number, hertz: number) => number;
}

/**
 * Mel band energies [1, bands, frames] of `samples` [1, 1, n], without edge padding.
 * The Fourier transform is a convolution here: as a matrix product it outruns an FFT in JavaScript.
 */
export function melEnergies(graph: Graph, samples: Value, recipe: MelRecipe): Value {
  const { fftSize, bands } = recipe;
  const bins = range(fftSize / 2 + 1);
  const kernels = [Math.cos, Math.sin].flatMap((wave) =>
    bins.flatMap((bin) =>
      recipe.shapeSinusoid(range(FRAME_SAMPLES).map((time) => wave((2 * Math.PI * bin * time) / fftSize))),
    ),
  );
  const kernel = graph.constant(Float32Array.from(kernels), [2 * bins.length, 1, FRAME_SAMPLES]);
  const spectrum = graph.op('Conv', [samples, kernel], { strides: [HOP_SAMPLES] });
  const power = graph.op('Add', graph.split(graph.op('Mul', [spectrum, spectrum]), 2, 1));
  const filters = range(bands).flatMap((band) =>
    bins.map((bin) => recipe.bandWeight(band, (bin * SAMPLE_RATE) / fftSize)),
  );
  return graph.op('MatMul', [graph.constant(Float32Array.from(filters), [bands, bins.length]), power]);
}

export function triangle(position: number, left: number, peak: number, right: number): number {
  return Math.max(0, Math.min((position - left) / (peak - left), (right - position) / (right - peak)));
}
