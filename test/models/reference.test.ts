// The values come from transformers 4.57.6 (openai/whisper-tiny, fp32, greedy) and torchaudio 2.8's Kaldi filter bank.
import { expect, test } from 'vitest';
import { range } from '../../core/numbers.ts';
import { DIALECTS, filterBankGraph } from '../../native-models/diarization/speaker-network.ts';
import { Graph } from '../../native-models/onnx/graph.ts';
import { floatsOf, openSession, runSingle, tensorOf } from '../../native-models/onnx/runtime.ts';
import { logMel, WINDOW_SAMPLES } from '../../native-models/whisper/features.ts';
import { promptFeed, search } from '../../native-models/whisper/search.ts';
import { Vocabulary } from '../../native-models/whisper/vocabulary.ts';
import reference from '../fixtures/reference-values.json';
import { sampleSamples } from '../support/audio.ts';
import { CPU, loadWhisper } from '../support/checkpoints.ts';
import { TINY } from '../support/paths.ts';

/** Three seconds of a rising tone over noise, which any language can compute alike. */
const sweep = Float32Array.from(
  range(48_000),
  (n) =>
    0.3 * Math.sin((2 * Math.PI * (100 + n / 16) * n) / 16_000) +
    0.05 * (((n * n * 7 + n * 13) % 1009) / 1009 - 0.5),
);
const every = (step, length) => range(Math.ceil(length / step)).map((index) => index * step);
const run = async (model, samples) =>
  floatsOf(await runSingle(await openSession(model, CPU), tensorOf(samples, [1, 1, samples.length])));

function expectClose(values, expected, tolerance) {
  expect(values).toHaveLength(expected.length);
  expect(Math.max(...values.map((value, index) => Math.abs(value - expected[index])))).toBeLessThan(
    tolerance,
  );
}

test.each([80, 128])('log-mel features with %i bands', async (bands) => {
  const graph = new Graph();
  graph.output('features', logMel(graph, graph.input('samples', [1, 1, WINDOW_SAMPLES]), bands));
  const window = new Float32Array(WINDOW_SAMPLES);
  window.set(sweep);
  const features = await run(graph.serialize(), window);
  const picked = every(16, bands).flatMap((band) =>
    [...reference.frames, 2999].map((frame) => features[band * 3000 + frame]),
  );
  expectClose(picked, reference.logMel[bands], 0.001);
});

test.each(Object.keys(DIALECTS))('Kaldi filter bank, as %s computes it', async (dialect) => {
  const features = await run(filterBankGraph(DIALECTS[dialect]), sweep);
  const picked = reference.frames.flatMap((frame) =>
    every(16, 80).map((band) => features[frame * 80 + band]),
  );
  expectClose(picked, reference.filterBank[dialect], 0.005);
});

test('a glossary is tokenized as the reference does, and special tokens in it stay text', async () => {
  const vocabulary = new Vocabulary(TINY);
  expect(await vocabulary.encode(reference.encoding.text)).toEqual(reference.encoding.tokens);
  expect(await vocabulary.encode('<|endoftext|>')).not.toContain(vocabulary.endOfText);
});

// The fp32 tolerance allows for another ffmpeg's decoding of the sample.
test.each([
  ['fp32', 0.05],
  ['fp16', 1.5],
  ['int8', 3],
])('encoder output, logits and tokens in %s', async (precision, tolerance) => {
  const whisper = await loadWhisper(TINY, { precision });
  const encoded = await whisper.encode(sampleSamples());
  function* decoding() {
    const prompted = yield promptFeed(reference.tiny.prompt);
    const rules = {
      beams: 1,
      endOfText: 50_257,
      positions: 448,
      penaltiesAfter: () => undefined,
      abandons: () => false,
    };
    return { logits: prompted.at(-1).logits, ...(yield* search(prompted, rules)) };
  }
  const { logits, tokens } = await whisper.batch.decode(encoded, decoding());
  // int8 has merged its frames, so its rows are others.
  if (precision !== 'int8')
    expectClose(
      every(300, 1500).flatMap((row) => every(100, 384).map((column) => encoded.values[row * 384 + column])),
      reference.tiny.encoded,
      tolerance,
    );
  expectClose(
    every(2500, logits.length).map((token) => logits[token]),
    reference.tiny.logits,
    tolerance,
  );
  // Rounding may move a comma, but no word.
  const compared = (list) => list.filter((token) => precision === 'fp32' || token !== 11);
  expect(compared(tokens)).toEqual(compared([...reference.tiny.tokens, 50_257]));
});
