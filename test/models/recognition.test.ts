import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planChunks } from '../../core/recognition/chunks.ts';
import { joinChunks } from '../../core/recognition/join.ts';
import { findSpeech } from '../../core/recognition/speech.ts';
import { openSession } from '../../native-models/onnx/runtime.ts';
import { frameStartMs, segment } from '../../native-models/speech/segmentation.ts';
import { Recogniser } from '../../native-models/whisper/recogniser.ts';
import { audioOf, expectWords, SAMPLE_TEXT, SAMPLE_TURNS, sampleSamples } from '../support/audio.ts';
import { CPU, loadWhisper, readTiny, safetensors, saveCheckpoint } from '../support/checkpoints.ts';
import { SEGMENTATION, TINY } from '../support/paths.ts';
import { span, spoken } from '../support/words.ts';
import { taskTokens } from '../../native-models/whisper/prompt.ts';
import { promptFeed, search } from '../../native-models/whisper/search.ts';

const segmentation = await openSession(SEGMENTATION, CPU);
const ignore = () => undefined;

async function recognise(whisper, { samples = sampleSamples(), speech = undefined, ...options } = {}) {
  const audio = audioOf(samples);
  speech ??= findSpeech(audio, (await segment(segmentation, audio, ignore)).speech, frameStartMs);
  const plan = planChunks(speech, audio.durationMs);
  const recogniser = new Recogniser(whisper, plan);
  const language = options.language ?? (await recogniser.detectLanguage(audio, ignore));
  const results = [];
  await recogniser.recognise(
    audio,
    { speech, wanted: [...plan.keys()], translate: false, glossary: '', ...options, language },
    ignore,
    (result) => (results[result.index] = result),
  );
  return joinChunks(plan, results, audio.durationMs).words;
}

/** The sample's words, each timed inside the turn that it was said in. */
function expectSample(words) {
  const inTurns = SAMPLE_TURNS.map(({ startMs, endMs }) =>
    words.filter((word) => word.startMs >= startMs - 150 && word.endMs <= endMs + 150),
  );
  inTurns.forEach((turn, index) => expectWords(spoken(turn), SAMPLE_TURNS[index].text));
  expect(inTurns.flat()).toEqual(words);
}

describe('the looped decoder, which CUDA runs', () => {
  const samples = sampleSamples(3);

  test.each([
    ['fp32', {}],
    ['fp32', { glossary: 'Tapescript, basement' }],
  ])('gives the words and times of the stepped one in %s: %#', async (precision, options) => {
    const stepped = await recognise(await loadWhisper(TINY, { precision }), { samples, ...options });
    const looped = await recognise(await loadWhisper(TINY, { precision, isLooped: true }), {
      samples,
      ...options,
    });
    const plain = (words) => words.map(({ text, startMs, endMs }) => [text, startMs, endMs]);
    expect(stepped.length).toBeGreaterThan(0);
    expect(plain(looped)).toEqual(plain(stepped));
  });

  test('keeps to the Bengali script as the stepped one does', async () => {
    async function tokensOf(isLooped) {
      const whisper = await loadWhisper(TINY, { precision: 'fp32', isLooped });
      const penaltiesAfter = (tokens) => whisper.penalties.after(tokens, 'bengali');
      function* decoding() {
        const prompted = yield {
          ...promptFeed(taskTokens(whisper.checkpoint, 'ja', false), penaltiesAfter([])),
          script: 'bengali',
        };
        return yield* search(prompted, {
          beams: 1,
          endOfText: 50_257,
          positions: 60,
          penaltiesAfter,
          abandons: () => false,
        });
      }
      return (await whisper.batch.decode(await whisper.encode(sampleSamples()), decoding())).tokens;
    }
    const stepped = await tokensOf(false);
    expect(stepped.length).toBeGreaterThan(5);
    expect(await tokensOf(true)).toEqual(stepped);
  });

  test('hears the sample in fp16', async () => {
    expectSample(await recognise(await loadWhisper(TINY, { precision: 'fp16', isLooped: true })));
  });

  test('takes all windows in one run, and halves the batch when memory runs out', async () => {
    const whisper = await loadWhisper(TINY, { isLooped: true });
    const [{ session }, sizes] = [whisper.batch, []];
    whisper.batch.session = {
      run: (feeds) =>
        sizes[sizes.push(feeds.encoded.dims[0]) - 1] > 2
          ? Promise.reject(new Error('CUDA failure 2: out of memory'))
          : session.run(feeds),
    };
    expectWords(spoken(await recognise(whisper, { samples, language: 'en' })), SAMPLE_TEXT.repeat(3));
    expect(sizes.slice(0, 2)).toEqual([3, 2]);
  });
});

describe('decoding', () => {
  test('gives the same words, times and probabilities at any batch size and thread count', async () => {
    const samples = sampleSamples(5);
    const alone = await recognise(await loadWhisper(TINY, { batchBytes: 1, threads: 1 }), { samples });
    expect(await recognise(await loadWhisper(TINY), { samples })).toEqual(alone);
    expectWords(spoken(alone), SAMPLE_TEXT.repeat(5));
  });

  test('stitches overlapping windows where no pause is found', async () => {
    const samples = sampleSamples(4);
    const whole = [span(0, Math.floor(samples.length / 16))];
    const words = await recognise(await loadWhisper(TINY), {
      samples,
      speech: { spans: whole, certain: whole, sounding: whole },
    });
    expectWords(spoken(words), SAMPLE_TEXT.repeat(4));
  });

  test('continues past the token limit', async () => {
    const { tensors, files } = readTiny();
    const positions = tensors['model.decoder.embed_positions.weight'];
    Object.assign(positions, { shape: [28, 384], values: positions.values.slice(0, 28 * 384) });
    files['config.json'].max_target_positions = 28;
    expectSample(await recognise(await loadWhisper(saveCheckpoint({ tensors, files }))));
  });

  test('with beams', async () => {
    expectSample(await recognise(await loadWhisper(TINY, { beams: 4 })));
  });

  test('follows the spelling of a glossary, and refuses one that is too long', async () => {
    const whisper = await loadWhisper(TINY);
    expect(spoken(await recognise(whisper, { glossary: 'After the great flood.' }))).toContain('great flood');
    expect(spoken(await recognise(whisper, { glossary: 'The Great Flood, the Radio Station.' }))).toContain(
      'Great Flood',
    );
    await expect(recognise(whisper, { glossary: 'ঢাকা '.repeat(40) })).rejects.toThrow(/takes 223/);
  });

  test('hears a recording that is 60 dB too quiet', async () => {
    expectSample(
      await recognise(await loadWhisper(TINY), { samples: sampleSamples().map((sample) => sample / 1000) }),
    );
  });

  test('writes no other Indic script when told that the language is Bengali', async () => {
    const whisper = await loadWhisper(TINY);
    const { vocabulary } = whisper.checkpoint;
    const isAllowed = async (text) => {
      const tokens = await vocabulary.encode(text);
      return tokens.every(
        (token, index) => whisper.penalties.after(tokens.slice(0, index), 'bengali')[token] > -100,
      );
    };
    expect(await isAllowed(' আমি র‍্যাব নিয়ে ১০টি কথা বলছি।')).toBe(true);
    expect([await isAllowed(' ગુજરાતી'), await isAllowed(' தமிழ்'), await isAllowed(' ღ')]).toEqual([
      false,
      false,
      false,
    ]);
  });
});

describe('checkpoints', () => {
  test('fp16, in shards', async () => {
    expectSample(await recognise(await loadWhisper(saveCheckpoint(readTiny(), { dtype: 'F16', shards: 3 }))));
  });

  test('bf16, with vocab.json and merges.txt in place of tokenizer.json', async () => {
    const { tensors, files } = readTiny();
    const { model, added_tokens: added } = files['tokenizer.json'];
    delete files['tokenizer.json'];
    files['vocab.json'] = `\uFEFF${JSON.stringify(model.vocab)}`;
    files['merges.txt'] = ['#version: 0.2', ...model.merges].join('\r\n');
    files['added_tokens.json'] = Object.fromEntries(added.map(({ content, id }) => [content, id]));
    expectSample(
      await recognise(await loadWhisper(saveCheckpoint({ tensors, files }, { dtype: 'BF16' })), {
        glossary: 'A radio station.',
      }),
    );
  });

  test("the Bengali model's layout: its own ids, forced tokens in config.json, no alignment heads", async () => {
    const { tensors, files } = readTiny();
    const size = files['config.json'].vocab_size;
    const moved = (id) => (id + 1000) % size;
    const { model, added_tokens: added } = files['tokenizer.json'];
    for (const spelling of Object.keys(model.vocab)) model.vocab[spelling] = moved(model.vocab[spelling]);
    for (const token of added) token.id = moved(token.id);
    const embedding = tensors['model.decoder.embed_tokens.weight'].values;
    const original = embedding.slice();
    for (let id = 0; id < size; id++)
      embedding.set(original.subarray(id * 384, (id + 1) * 384), moved(id) * 384);
    files['config.json'].forced_decoder_ids = [50_302, 50_359, 50_363].map((id, index) => [
      index + 1,
      moved(id),
    ]);
    files['generation_config.json'] = { max_length: 448 };
    const whisper = await loadWhisper(saveCheckpoint({ tensors, files }));
    expect(await new Recogniser(whisper, { spans: [], sounding: [] }, 0).detectLanguage()).toBe('bn');
    expectSample(await recognise(whisper, { language: 'en' }));
  });

  test('a depth that no stock model has, with inherited heads that do not exist', async () => {
    const { tensors, files } = readTiny();
    // A fifth layer of zeros adds nothing to the residual stream.
    for (const [name, { shape, values }] of Object.entries(tensors)) {
      if (name.includes('decoder.layers.3.'))
        tensors[name.replace('.3.', '.4.')] = { shape, values: new Float32Array(values.length) };
    }
    files['config.json'].decoder_layers = 5;
    files['generation_config.json'].alignment_heads = [
      [7, 0],
      [25, 6],
    ];
    const whisper = await loadWhisper(saveCheckpoint({ tensors, files }));
    expect(whisper.checkpoint.config.headsAreGuessed).toBe(true);
    expectSample(await recognise(whisper));
  });

  const weights = safetensors([
    ['model.encoder.conv1.weight', { shape: [2, 2], values: new Float32Array(4) }],
  ]);
  test.each([
    [
      'config.json',
      '{"model_type": "wav2vec2"}',
      /config\.json is damaged or not a Whisper model's file \(model_type/,
    ],
    ['tokenizer.json', '{"model": ', /tokenizer\.json is damaged/],
    [
      'model.safetensors',
      'version https://git-lfs.github.com/spec/v1',
      /cut short or is not a safetensors file/,
    ],
    ['model.safetensors', weights.subarray(0, -1), /cut short/],
    ['model.safetensors', weights, /does not match config\.json/],
  ])('a bad %s is named', (name, content, message) => {
    const folder = saveCheckpoint({ tensors: {}, files: readTiny().files });
    writeFileSync(join(folder, name), content);
    return expect(async () => loadWhisper(folder)).rejects.toThrow(message);
  });
});
