import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BENGALI, CAMPPLUS, defaultRecognisers, SMALL, TURBO } from '../../main/models/catalogue.ts';
import { makeMedia } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { startHub } from '../support/hub.ts';
import { newFolder, SAMPLE, SEGMENTATION, SEGMENTATION_ID, TINY } from '../support/paths.ts';

describe('downloads', () => {
  const weights = randomBytes(2_000_000);
  const files = {
    'config.json': Buffer.from('{}'),
    'model.safetensors': weights,
    'pytorch_model.bin': weights,
  };

  async function setUp() {
    const [hub, home] = [await startHub({ 'some/model': files }), newFolder()];
    const models = (...parameters) =>
      tapescript(['models', ...parameters], { ...hub.env, TAPESCRIPT_HOME: home });
    const folder = join(home, 'models/some--model');
    const expectInstalled = () =>
      expect(readFileSync(join(folder, 'model.safetensors')).equals(weights)).toBe(true);
    return { hub, folder, models, expectInstalled, pull: () => models('pull', 'some/model') };
  }

  /** Sends half of the weights and drops the connection; every later request gets nothing. */
  function breakHalfway(hub) {
    hub.send = (response, bytes) => {
      if (bytes.length < 100) return response.end(bytes);
      hub.send = (later) => later.destroy();
      return response.write(bytes.subarray(0, 1_000_000), () => setTimeout(() => response.destroy(), 300));
    };
    return () => (hub.send = (response, bytes) => response.end(bytes));
  }

  test('say what and how large, take only what is needed, and can be listed and removed', async () => {
    const { folder, models, pull, expectInstalled } = await setUp();
    expect((await pull()).lines[0]).toMatch(/^Downloading some\/model \(2 MB\)/);
    expectInstalled();
    expect(readdirSync(folder)).toEqual(['.checksums.json', 'config.json', 'model.safetensors']);
    expect((await models('list')).stdout).toMatch(/^some\/model +2 MB$/m);
    expect((await models('remove', 'Some/Model')).code).toBe(0);
    expect(existsSync(folder)).toBe(false);
  });

  test.each([true, false])(
    'appear only when whole, and resume (ranges honoured: %s)',
    async (honoursRanges) => {
      const { hub, folder, pull, expectInstalled } = await setUp();
      const mend = breakHalfway(hub);
      expect((await pull()).code).toBe(1);
      expect(existsSync(folder)).toBe(false);
      mend();
      hub.honoursRanges = honoursRanges;
      expect((await pull()).code).toBe(0);
      expect(hub.requests.at(-1).range).toMatch(/^bytes=[1-9]\d+-$/);
      expectInstalled();
    },
  );

  test('are checked, and a bad one is not kept', async () => {
    const { hub, folder, pull, expectInstalled } = await setUp();
    const { send } = hub;
    hub.send = (response, bytes) =>
      response.end(bytes.length > 100 ? Buffer.from(bytes).fill(0, 50, 90) : bytes);
    expect((await pull()).lines.at(-1)).toMatch(/model\.safetensors does not match its checksum/);
    expect(existsSync(folder)).toBe(false);
    hub.send = send;
    await pull();
    expectInstalled();
  });

  test('by two commands at once end in one whole model', async () => {
    const { hub, pull, expectInstalled } = await setUp();
    hub.send = (response, bytes) => setTimeout(() => response.end(bytes), 500);
    expect((await Promise.all([pull(), pull()])).map(({ code }) => code)).toEqual([0, 0]);
    expectInstalled();
  });

  test('that cannot start get one line', async () => {
    const { hub, models, pull } = await setUp();
    expect(await models('pull', 'other/model')).toMatchObject({
      code: 1,
      lines: [expect.stringMatching(/other\/model: access was refused/)],
    });
    hub.close();
    expect(await pull()).toMatchObject({
      code: 1,
      lines: [expect.stringMatching(/some\/model: 127\.0\.0\.1:\d+ is unreachable/)],
    });
  });
});

describe('default models', () => {
  test.each([
    [{}, SMALL],
    [{ threads: 8 }, TURBO],
    [{ device: 'cuda' }, TURBO],
    [{ language: 'ja' }, TURBO],
    [{ language: 'bn', threads: 16 }, BENGALI],
    [{ language: 'ja', translate: true }, SMALL],
  ])('for %j', (need, model) => {
    expect(
      defaultRecognisers({ language: 'en', translate: false, device: 'cpu', threads: 2, ...need })
        .adequate[0],
    ).toBe(model);
  });

  test('are fetched by the first run that needs them, and one that was refused is not asked for again', async () => {
    // The hub serves whisper-tiny under the larger models' names, and refuses the Bengali and speaker models.
    const tiny = Object.fromEntries(readdirSync(TINY).map((name) => [name, readFileSync(join(TINY, name))]));
    const hub = await startHub({
      [SMALL.id]: tiny,
      [TURBO.id]: tiny,
      [SEGMENTATION_ID]: { 'onnx/model.onnx': readFileSync(SEGMENTATION) },
    });
    const env = { ...hub.env, TAPESCRIPT_HOME: newFolder() };
    const clip = makeMedia('clip.wav', ['-i', SAMPLE, '-t', '5']);
    async function asksFor(...options) {
      hub.requests.length = 0;
      expect((await tapescript(['transcribe', clip, '--threads', '2', ...options], env)).code).toBe(0);
      return hub.requests.flatMap(({ url }) => /^\/api\/models\/(.*)\/tree/.exec(url)?.[1] ?? []);
    }
    expect(await asksFor()).toEqual([SMALL.id, SEGMENTATION_ID, CAMPPLUS.id]);
    expect(await asksFor()).toEqual([]);
    expect(await asksFor('--language', 'ja', '--offline')).toEqual([]);
    expect(await asksFor('--language', 'bn')).toEqual([BENGALI.id, TURBO.id]);
    expect(await asksFor('--language', 'bn')).toEqual([]);
  });
});
