import { SAMPLES_PER_MS } from '../../core/audio.ts';
import { randomFrom, range } from '../../core/numbers.ts';
import { DataType, type Value } from '../onnx/graph.ts';
import { intTensor, tensorOf, type Tensor } from '../onnx/runtime.ts';
import { WINDOW_MS } from '../whisper/config.ts';
import { audioParts, decoderStep } from '../whisper/decoder-layers.ts';
import { HIDDEN } from '../whisper/decoding.ts';
import { encode } from '../whisper/encoder-graph.ts';
import { Layers, type Operand } from '../whisper/layers.ts';
import { encoderFeeds } from '../whisper/whisper.ts';
import { defineLoss } from './gradients.ts';
import type { Parameter } from './trainer.ts';

const RANK = 16;

/** The layers of inference, with a low-rank term added to each product inside the two stacks. */
export class AdaptedLayers extends Layers {
  readonly parameters: Parameter[] = [];

  override multiply(name: string, operand: Operand, outputs: number, inputs = this.config.width): Value {
    const { graph } = this;
    const own = super.multiply(name, operand, outputs, inputs);
    if (!name.includes('.layers.')) return own;
    const random = randomFrom(this.parameters.length);
    const pair = [
      {
        name: `${name} down`,
        shape: [inputs, RANK],
        values: new Float32Array(inputs * RANK).map(() => (2 * random() - 1) / Math.sqrt(inputs)),
      },
      { name: `${name} up`, shape: [RANK, outputs], values: new Float32Array(RANK * outputs) },
    ];
    this.parameters.push(...pair);
    const added = pair.reduce(
      (x, factor) => graph.op('MatMul', [x, graph.input(factor.name, factor.shape)]),
      operand.value,
    );
    return graph.op('Add', [own, added]);
  }
}

/** Teacher forcing of one window, with its backward pass. */
export function defineTraining(layers: AdaptedLayers): void {
  const { graph, config } = layers;
  const { heads, layers: depth } = config.decoder;
  // Nothing is cached, but for one position that the mask hides.
  const empty = graph.constant(new Float32Array(config.width), [1, heads, 1, config.width / heads]);
  const { logits } = decoderStep(layers, {
    audio: audioParts(layers, encode(layers).encoded),
    tokens: graph.input('tokens', undefined, DataType.INT64),
    positions: graph.input('positions', undefined, DataType.INT64),
    mask: graph.input('mask', undefined),
    textCache: range(2 * depth).map(() => empty),
  });
  defineLoss(
    graph,
    logits,
    layers.parameters.map(({ name }) => name),
  );
}

/** The text's tokens end with the end token, and each has the same weight. The decoder is fed the prompt and `given`. */
export function trainingFeeds(
  samples: Float32Array,
  [prompt, text, given = text]: readonly (readonly number[])[],
  { rows, vocabularySize }: { rows: number; vocabularySize: number },
): Record<string, Tensor> {
  const tokens = [...prompt, ...given.slice(0, -1)];
  const { length } = tokens;
  const targets = new Float32Array(length * vocabularySize);
  text.forEach(
    (token, index) => (targets[(prompt.length - 1 + index) * vocabularySize + token] = 1 / text.length),
  );
  const mask = range(length).flatMap((row) =>
    range(length + 1).map((seen) => (seen > 0 && seen <= row + 1 ? 0 : HIDDEN)),
  );
  return {
    ...encoderFeeds(samples, rows, false),
    tokens: intTensor(tokens, [1, length]),
    positions: intTensor(range(length), [1, length]),
    mask: tensorOf(Float32Array.from(mask), [1, 1, length, length + 1]),
    targets: tensorOf(targets, [length, vocabularySize]),
  };
}

const MOST_SPEED_CHANGE = 0.12;
const MOST_TILT = 0.7;
const DROP_OUT_EVERY_MS = 1500;
const LONGEST_DROP_OUT_MS = 100;
const GARBLED_SHARE = 0.1;

/** The same speech at another pace, pitch, tone, level and place in the window, with drop-outs, so that few hours are not learnt by heart. */
export function varied(samples: Float32Array, random: () => number): Float32Array {
  const room = WINDOW_MS * SAMPLES_PER_MS;
  const speed = Math.max(1 + MOST_SPEED_CHANGE * (2 * random() - 1), samples.length / room);
  const length = Math.min(Math.floor((samples.length - 1) / speed), room);
  const [lead, gain] = [
    Math.floor(random() * Math.min(room - length, 500 * SAMPLES_PER_MS)),
    2 ** (2 * random() - 1.5),
  ];
  const tilt = MOST_TILT * (2 * random() - 1);
  const result = new Float32Array(lead + length);
  for (let at = 0; at < length; at++) {
    const [before, share] = [Math.floor(at * speed), (at * speed) % 1];
    result[lead + at] = gain * (samples[before] * (1 - share) + samples[before + 1] * share);
  }
  for (let at = result.length - 1; at > 0; at--) result[at] += tilt * result[at - 1];
  for (let left = result.length / (DROP_OUT_EVERY_MS * SAMPLES_PER_MS); left > 1; left--) {
    const at = Math.floor(random() * result.length);
    result.fill(0, at, at + Math.floor(random() * LONGEST_DROP_OUT_MS * SAMPLES_PER_MS));
  }
  return result;
}

/** Some tokens are swapped for others, so that the decoder learns to listen, and not to recite. */
export const garbled = (text: readonly number[], random: () => number): number[] =>
  text.map((token) => (random() < GARBLED_SHARE ? text[Math.floor(random() * (text.length - 1))] : token));

/** Adds what was learnt, times `strength`, to a layer's stored weights [outputs, inputs]. */
export function addAdapter(
  weights: Float32Array,
  down: Float32Array,
  up: Float32Array,
  strength: number,
): Float32Array {
  const [inputs, outputs] = [down.length / RANK, up.length / RANK];
  for (let output = 0; output < outputs; output++) {
    const column = Float32Array.from(range(RANK), (rank) => strength * up[rank * outputs + output]);
    for (let input = 0; input < inputs; input++) {
      let change = 0;
      for (let rank = 0; rank < RANK; rank++) change += down[input * RANK + rank] * column[rank];
      weights[output * inputs + input] += change;
    }
  }
  return weights;
}
