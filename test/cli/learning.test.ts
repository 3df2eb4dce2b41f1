import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, Packer, Paragraph } from 'docx';
import { expect, test } from 'vitest';
import { makeMedia, SAMPLE_TEXT, SAMPLE_TURNS } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { fileWith, newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';

test("a Word transcript is timed in its own spelling, under its own speakers' names", async () => {
  const lines = SAMPLE_TURNS.map(
    ({ speaker, text }) => `${speaker}: ${text.replace('basement', 'sellar').replace('the great', 'grate')}`,
  );
  const file = fileWith(
    't.docx',
    await Packer.toBuffer(
      new Document({ sections: [{ children: lines.map((line) => new Paragraph(line)) }] }),
    ),
  );
  const { stdout } = await tapescript(['align', SAMPLE, file, '--model', TINY_ID, '--format', 'json']);
  const words = JSON.parse(stdout).segments.flatMap((segment) => segment.words);
  const inTurns = SAMPLE_TURNS.map(({ startMs, endMs }) =>
    words.filter(({ start, end }) => 1000 * start > startMs - 250 && 1000 * end < endMs + 250),
  );
  expect(inTurns.map((own) => `${own[0].speaker}: ${own.map(({ word }) => word.trim()).join(' ')}`)).toEqual(
    lines,
  );
});

/** The sample three times over, with a word that Whisper would never write. */
function material() {
  const media = makeMedia('talk.wav', ['-stream_loop', '2', '-i', SAMPLE]);
  fileWith('talk.txt', `${SAMPLE_TEXT.replace('basement', 'baysmunt')}\n`.repeat(3), dirname(media));
  return media;
}

test('training chunks are written as an audiofolder', async () => {
  const out = join(newFolder(), 'chunks');
  expect(
    (await tapescript(['corpus', 'chunks', material(), '--model', TINY_ID, '--out', out])).lines.at(-1),
  ).toMatch(/^3 chunks.* 0 left out/);
  const rows = readFileSync(join(out, 'train/metadata.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(
    rows
      .map(({ transcription }) => transcription)
      .join(' ')
      .split(' '),
  ).toHaveLength(3 * SAMPLE_TEXT.split(' ').length);
  const { stdout } = await tapescript([
    'transcribe',
    join(out, 'train', rows[0].file_name),
    '--model',
    TINY_ID,
    '--no-diarize',
  ]);
  expect(stdout).toContain('radio station');
});

test("Whisper learns a user's spelling, into a folder that --model loads", async () => {
  const [media, out] = [material(), join(newFolder(), 'tuned')];
  const tune = () =>
    tapescript([
      'finetune',
      'asr',
      media,
      '--model',
      TINY_ID,
      '--epochs',
      '12',
      '--learning-rate',
      '0.003',
      '--out',
      out,
    ]);
  expect((await tune()).stdout).toMatch(/^WER on what was held out/);
  expect(readdirSync(out)).toEqual(
    expect.arrayContaining(['config.json', 'model.safetensors', 'preprocessor_config.json', 'training.json']),
  );
  expect(existsSync(join(out, '.training'))).toBe(false);
  expect((await tapescript(['transcribe', SAMPLE, '--model', out, '--no-diarize'])).stdout).toContain(
    'baysmunt',
  );
  expect((await tune()).lines).toEqual([expect.stringContaining('is not empty')]);
});

test('segmentation learns where the turns are said to be', async () => {
  const [folder, out] = [newFolder(), newFolder()];
  const media = join(folder, 'talk.opus');
  copyFileSync(SAMPLE, media);
  // These turns take in the long pauses within them, which the model as it comes leaves out.
  const rttm = fileWith(
    'talk.rttm',
    SAMPLE_TURNS.map(
      ({ startMs, endMs, speaker }) =>
        `SPEAKER talk 1 ${startMs / 1000} ${(endMs - startMs) / 1000} <NA> <NA> ${speaker} <NA> <NA>\n`,
    ).join(''),
    folder,
  );
  expect(
    (
      await tapescript([
        'finetune',
        'speakers',
        media,
        '--steps',
        '40',
        '--speaker-model',
        'none',
        '--out',
        out,
      ])
    ).code,
  ).toBe(0);
  const missOf = async (...model) => {
    const found = fileWith('found.rttm', (await tapescript(['diarize', media, ...model])).stdout);
    return JSON.parse((await tapescript(['score', 'der', rttm, found, '--json'])).stdout).miss;
  };
  expect(await missOf('--segmentation-model', out)).toBeLessThan(0.7 * (await missOf()));
});
