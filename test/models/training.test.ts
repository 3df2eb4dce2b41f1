import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dot, randomFrom, range } from '../../core/numbers.ts';
import { Graph } from '../../native-models/onnx/graph.ts';
import { floatsOf, openSession, tensorOf } from '../../native-models/onnx/runtime.ts';
import { POWERSET, WINDOW_FRAMES } from '../../native-models/speech/segmentation.ts';
import {
  AdaptedLayers,
  addAdapter,
  defineTraining,
  trainingFeeds,
} from '../../native-models/training/lora.ts';
import { bestTargets, headGraph } from '../../native-models/training/segmentation-head.ts';
import { feedsOf, train } from '../../native-models/training/trainer.ts';
import { sampleSamples } from '../support/audio.ts';
import { CPU } from '../support/checkpoints.ts';
import { newFolder } from '../support/paths.ts';

const random = randomFrom(8);
const noise = (length, size) => new Float32Array(length).map(() => size * (2 * random() - 1));
const sizeOf = (shape) => shape.reduce((a, b) => a * b);

/** Along its own gradient, and along a random direction, each parameter changes the loss as its gradient says. */
async function expectGradients(model, parameters, feeds) {
  const session = await openSession(model, CPU);
  const run = (names) => session.run({ ...feeds, ...feedsOf(parameters) }, names);
  const outputs = await run(parameters.map(({ name }) => `gradient ${name}`));
  for (const { name, values } of parameters) {
    const [gradient, start] = [floatsOf(outputs[`gradient ${name}`]), values.slice()];
    const length = Math.sqrt(dot(gradient, gradient));
    expect(length, name).toBeGreaterThan(1e-4);
    const direction = noise(values.length, 1 / Math.sqrt(values.length)).map(
      (value, at) => value + gradient[at] / length,
    );
    const step = Math.min(0.002 / length, 0.03);
    const lossAt = async (distance) => {
      values.set(start.map((value, at) => value + distance * direction[at]));
      return floatsOf((await run(['loss'])).loss)[0];
    };
    const slope = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step);
    values.set(start);
    expect(slope / dot(gradient, direction), name).toBeCloseTo(1, 1);
  }
}

test.each([1500, 750])(
  "every gradient of Whisper's adapters agrees with finite differences, at %i rows",
  async (rows) => {
    const stack = { layers: 2, heads: 2, hiddenWidth: 24 };
    const config = {
      width: 16,
      melBands: 80,
      vocabularySize: 20,
      textPositions: 12,
      encoder: stack,
      decoder: stack,
      alignmentHeads: [{ layer: 0, head: 0 }],
    };
    const floats = (name, shape) =>
      shape.length > 1
        ? noise(sizeOf(shape), 2 / Math.sqrt(sizeOf(shape.slice(1))))
        : noise(shape[0], 0.5).map((value) => value + Number(name.endsWith('weight')));
    const tensors = {
      has: () => false,
      floats,
      raw: (name, shape) => ({ format: 'F32', bytes: new Uint8Array(floats(name, shape).buffer) }),
    };
    // At 750 rows every pair is merged, so that no small change can merge other pairs.
    const layers = new AdaptedLayers(new Graph(), tensors, config, { precision: 'fp32', rows });
    defineTraining(layers);
    for (const { values } of layers.parameters) values.set(noise(values.length, 0.2));
    expect(layers.parameters).toHaveLength(2 * 2 * (6 + 10));
    await expectGradients(
      layers.graph.serialize(),
      layers.parameters,
      trainingFeeds(
        sampleSamples(),
        [
          [1, 2],
          [5, 9, 4, 0],
        ],
        { rows, vocabularySize: 20 },
      ),
    );
  },
);

function head() {
  const parameters = [[6, 5], [5], [5, 7], [7]].map((shape, index) => ({
    name: `p${index}`,
    shape,
    values: Float32Array.from(range(sizeOf(shape)), (at) => Math.sin(at * at + index)),
  }));
  const targets = Float32Array.from(range(70), (at) => (at % 7 === Math.floor(at / 7) % 7 ? 0.1 : 0));
  return {
    parameters,
    feeds: {
      features: tensorOf(
        Float32Array.from(range(60), (at) => Math.cos(at * at)),
        [10, 6],
      ),
      targets: tensorOf(targets, [10, 7]),
    },
  };
}

test("every gradient of the segmentation model's head does too", async () => {
  const { parameters, feeds } = head();
  await expectGradients(headGraph(parameters), parameters, feeds);
});

test('training lowers the loss, and one that is taken up again ends as an unbroken one', async () => {
  const session = await openSession(headGraph(head().parameters), CPU);
  async function course(statePath, stopAt) {
    const { parameters, feeds } = head();
    let losses;
    const example = (step) =>
      step === stopAt ? Promise.reject(new Error('stopped')) : Promise.resolve(feeds);
    await train(
      session,
      parameters,
      { steps: 60, rate: 0.05, statePath, saveEveryMs: -1 },
      example,
      (trained) => ({ losses } = trained),
    ).catch(String);
    return { losses, parameters };
  }
  const [whole, path] = [await course(join(newFolder(), 'state')), join(newFolder(), 'state')];
  expect(whole.losses.at(-1)).toBeLessThan(whole.losses[0] / 3);
  expect((await course(path, 25)).losses).toHaveLength(25);
  expect(await course(path, 3)).toEqual(whole);
});

test('an adapter is added to the stored weights as the graph applies it', () => {
  const [down, up, x] = [noise(3 * 16, 1), noise(16 * 2, 1), noise(3, 1)];
  const weights = addAdapter(new Float32Array(6), down, up, 0.5);
  const middle = range(16).map((rank) =>
    dot(
      x,
      range(3).map((input) => down[16 * input + rank]),
    ),
  );
  expect(dot(x, weights.subarray(3))).toBeCloseTo(
    0.5 *
      dot(
        middle,
        range(16).map((rank) => up[2 * rank + 1]),
      ),
    5,
  );
});

test("the powerset targets take the model's own numbering of the speakers", () => {
  const talking = Uint8Array.from(range(WINDOW_FRAMES), (frame) => [1, 3, 2, 0][frame % 4]);
  const heard = [4, 5, 1, 0].map((mask) => POWERSET.indexOf(mask));
  const scores = Float32Array.from(range(7 * WINDOW_FRAMES), (at) =>
    at % 7 === heard[Math.floor(at / 7) % 4] ? -0.1 : -5,
  );
  const targets = bestTargets(scores, [talking]);
  expect(range(4).map((frame) => targets.subarray(7 * frame).findIndex(Boolean))).toEqual(heard);
});
