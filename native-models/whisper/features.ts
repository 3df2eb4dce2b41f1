import { SAMPLE_RATE, SAMPLES_PER_MS } from '../../core/audio.ts';
import { range } from '../../core/numbers.ts';
import type { Graph, Value } from '../onnx/graph.ts';
import { FRAME_SAMPLES, HOP_SAMPLES, melEnergies, triangle } from '../onnx/spectrogram.ts';
import { WINDOW_MS } from './config.ts';

export const WINDOW_SAMPLES = WINDOW_MS * SAMPLES_PER_MS;

// Slaney's scale: linear up to 1 kHz, which is 15 mel, then logarithmic.
const LOG_STEP = Math.log(6.4) / 27;
const toHertz = (mel: number): number =>
  mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp((mel - 15) * LOG_STEP);
const TOP_MEL = 15 + Math.log(SAMPLE_RATE / 2000) / LOG_STEP;

/** Whisper's log-mel spectrogram [1, bands, 3000] of one window of `samples` [1, 1, 480000]. */
export function logMel(graph: Graph, samples: Value, bands: number): Value {
  const edges = range(bands + 2).map((index) => toHertz((index * TOP_MEL) / (bands + 1)));
  // Frames are centred, and the last is dropped: hence a hop less of padding at the end.
  const margins = graph.ints(0, 0, FRAME_SAMPLES / 2, 0, 0, FRAME_SAMPLES / 2 - HOP_SAMPLES);
  const energies = melEnergies(graph, graph.op('Pad', [samples, margins], { mode: 'reflect' }), {
    fftSize: FRAME_SAMPLES,
    bands,
    shapeSinusoid: (wave) =>
      wave.map((value, time) => value * Math.sin((Math.PI * time) / FRAME_SAMPLES) ** 2),
    bandWeight: (band, hertz) =>
      (triangle(hertz, edges[band], edges[band + 1], edges[band + 2]) * 2) / (edges[band + 2] - edges[band]),
  });
  const logarithm = graph.op('Log', [graph.op('Max', [energies, graph.scalar(1e-10)])]);
  const decades = graph.op('Mul', [logarithm, graph.scalar(Math.LOG10E)]);
  const floor = graph.op('Sub', [graph.op('ReduceMax', [decades]), graph.scalar(8)]);
  const quarters = graph.op('Mul', [graph.op('Max', [decades, floor]), graph.scalar(0.25)]);
  return graph.op('Add', [quarters, graph.scalar(1)]);
}
