import { dot, randomFrom, range, toUnit } from '../../core/numbers.ts';
import { Graph } from '../onnx/graph.ts';
import { floatsOf, openSession, runSingle, tensorOf, type Compute } from '../onnx/runtime.ts';
import { AUDIO_POSITIONS, type WhisperConfig } from './config.ts';
import { encoderLayer } from './encoder-graph.ts';
import { Layers, type Precision } from './layers.ts';

const WIDTH = 768;
const STACK = { layers: 1, heads: 12, hiddenWidth: 4 * WIDTH };
const CONFIG: WhisperConfig = {
  ...{ width: WIDTH, encoder: STACK, decoder: STACK, melBands: 0, vocabularySize: 0, textPositions: 0 },
  ...{ multilingual: false, alignmentHeads: [], headsAreGuessed: false, forcedTokens: [] },
};

function noise(length: number, size: number): Float32Array {
  const random = randomFrom(length);
  return new Float32Array(length).map(() => size * (2 * random() - 1));
}

const MADE_UP: Layers['tensors'] = {
  has: () => true,
  floats: (_, [outputs, inputs = 1]) => noise(outputs * inputs, inputs > 1 ? 2 / Math.sqrt(inputs) : 1),
  raw: (name, shape) => ({ format: 'F32', bytes: new Uint8Array(MADE_UP.floats(name, shape).buffer) }),
};

async function runLayer(
  compute: Compute,
  precision: Precision,
): Promise<{ change: Float32Array; takenMs: number }> {
  const [graph, shape] = [new Graph(), [AUDIO_POSITIONS, WIDTH]];
  // A convolution that changes nothing, as CUDA looks for cuDNN only when it meets one.
  const one = graph.constant(Float32Array.of(0, 1, 0), [1, 1, 3]);
  const x = graph.reshape(
    graph.op('Conv', [graph.reshape(graph.input('x', shape), 1, 1, -1), one], { pads: [1, 1] }),
    ...shape,
  );
  const layers = new Layers(graph, MADE_UP, CONFIG, { precision, rows: AUDIO_POSITIONS });
  graph.output('change', graph.op('Sub', [encoderLayer(layers, 'layer', x), x]));
  const [session, input] = [
    await openSession(graph.serialize(), compute),
    tensorOf(noise(AUDIO_POSITIONS * WIDTH, 1), shape),
  ];
  const change = floatsOf(await runSingle(session, input));
  const times = [];
  for (const index of range(3)) {
    const startedMs = performance.now();
    await runSingle(session, input);
    times[index] = performance.now() - startedMs;
  }
  await session.release();
  return { change, takenMs: Math.min(...times) };
}

/** One encoder layer of made-up weights, in fp16 on a device against int8 on the CPU. Throws if the device cannot be opened. */
export async function selfTest(compute: Compute): Promise<{ cosine: number; speedUp: number }> {
  const [theirs, ours] = [
    await runLayer(compute, 'fp16'),
    await runLayer({ device: 'cpu', threads: compute.threads }, 'int8'),
  ];
  return { cosine: dot(toUnit(theirs.change), toUnit(ours.change)), speedUp: ours.takenMs / theirs.takenMs };
}
