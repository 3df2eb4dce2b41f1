import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { asJsonLines } from '../../core/corpus/manifest.ts';
import { Graph } from '../../native-models/onnx/graph.ts';
import { expectWords, makeMedia, SAMPLE_TEXT, SAMPLE_TURNS } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { fileWith, newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';
import { pldaFolder } from '../support/plda.ts';

const clips = () =>
  SAMPLE_TURNS.slice(0, 4).map(({ startMs, endMs, text }, index) => ({
    id: `u${index}`,
    text,
    audio_filepath: makeMedia('u.flac', ['-i', SAMPLE, '-ss', `${startMs}ms`, '-to', `${endMs + 200}ms`]),
  }));
const manifestOf = (rows) => fileWith('talk.jsonl', asJsonLines(rows));
const rttm = SAMPLE_TURNS.map(
  ({ startMs, endMs, speaker }) =>
    `SPEAKER s 1 ${startMs / 1000} ${(endMs - startMs) / 1000} <NA> <NA> ${speaker} <NA> <NA>\n`,
).join('');

test('a run is reported, goes on where it stopped, and is never pooled with another system', async () => {
  const manifest = manifestOf(clips());
  fileWith('VERSION', 'v2\n', dirname(manifest));
  const out = newFolder();
  const bench = (...more) =>
    tapescript(['bench', manifest, '--model', TINY_ID, '--out', out, '--json', ...more]);
  const first = JSON.parse((await bench()).stdout);
  expect(first).toMatchObject({ version: 'v2', subsets: [{ name: 'talk', samples: 4, failures: [] }] });
  expect(first.subsets[0].text.wer).toBeLessThan(12);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('<svg');
  expect(readFileSync(join(out, 'report.md'), 'utf8')).toMatch(/\| talk +\| +4 \|/);

  const journal = join(out, 'hypotheses/talk.jsonl');
  const lines = readFileSync(journal, 'utf8').split('\n');
  writeFileSync(journal, `${lines[0]}\n${lines[1].slice(0, 30)}`);
  const again = await bench();
  expect(again.lines).toEqual(['Going on after 1 of 4.']);
  expect(JSON.parse(again.stdout).subsets[0].text).toEqual(first.subsets[0].text);
  expect((await bench('--beam', '2')).lines).toEqual([expect.stringContaining('other settings')]);
});

test('an audit finds the three label defects, and leaves a good label alone', async () => {
  const [good, long, swapped, other] = clips();
  const hiss = makeMedia('hiss.wav', ['-f', 'lavfi', '-i', 'anoisesrc=d=3:a=0.01:seed=1']);
  const rows = [
    good,
    { ...long, text: SAMPLE_TEXT },
    { ...swapped, text: 'Buy a pink jug quickly.' },
    { ...other, audio_filepath: hiss },
  ];
  const { stdout } = await tapescript(['corpus', 'audit', manifestOf(rows), '--model', TINY_ID]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 'u1', reason: 'label_too_long' },
    { id: 'u2', reason: 'wrong_audio' },
    { id: 'u3', reason: 'no_speech' },
  ]);
});

test('fixed windows are stitched without a lost or doubled word', async () => {
  const twice = makeMedia('twice.wav', ['-stream_loop', '1', '-i', SAMPLE]);
  const { stdout } = await tapescript([
    'transcribe',
    twice,
    '--model',
    TINY_ID,
    '--chunking',
    'fixed',
    '--no-diarize',
    '--format',
    'json',
  ]);
  expectWords(JSON.parse(stdout).text, `${SAMPLE_TEXT} ${SAMPLE_TEXT}`);
});

/** No speaker network can be fetched for the tests. This one gives each band's spread, so only the speech is judged. */
function spreadNetwork() {
  const graph = new Graph();
  graph.output(
    'print',
    graph.op('ReduceL2', [graph.input('feats', ['batch', 'frames', 80])], { axes: [1], keepdims: 0 }),
  );
  return fileWith('spread.onnx', graph.serialize());
}

test.each([['webrtc-ahc'], ['community-1', '--plda', 80]])(
  'the baseline %s finds the speech, for a given number of speakers',
  async (...pipeline) => {
    const manifest = manifestOf([
      { id: 's', audio_filepath: SAMPLE, rttm_filepath: fileWith('s.rttm', rttm) },
    ]);
    const options = [
      ...pipeline.map((word) => (word === 80 ? pldaFolder(80) : word)),
      '--speaker-model',
      spreadNetwork(),
      '--speakers',
      '2',
    ];
    const { stdout, lines } = await tapescript([
      'bench',
      manifest,
      '--collar',
      '0.25',
      '--out',
      newFolder(),
      '--json',
      '--pipeline',
      ...options,
    ]);
    expect(lines).toEqual([]);
    const [{ miss, falseAlarm, speakersFound }] = JSON.parse(stdout).subsets[0].speakers.files;
    expect([miss + falseAlarm < 25, speakersFound]).toEqual([true, 2]);
  },
);

test("a PLDA is refused for another network's prints", async () => {
  const { code, lines } = await tapescript([
    'diarize',
    SAMPLE,
    '--pipeline',
    'community-1',
    '--speaker-model',
    spreadNetwork(),
    '--plda',
    pldaFolder(8),
  ]);
  expect([code, lines]).toEqual([1, [expect.stringContaining('fits only its own speaker model')]]);
});
