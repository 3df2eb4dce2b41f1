import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectWords, makeMedia, SAMPLE_TURNS } from '../support/audio.ts';
import { start, tapescript } from '../support/cli.ts';
import { fileWith, newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';

const QUICK = ['--model', TINY_ID, '--language', 'en', '--no-diarize', '--times', 'none'];
const turn = (index, type = 'wav') =>
  readFileSync(
    makeMedia(`a.${type}`, [
      '-i',
      SAMPLE,
      '-ss',
      `${SAMPLE_TURNS[index].startMs - 200}ms`,
      '-to',
      `${SAMPLE_TURNS[index].endMs + 200}ms`,
    ]),
  );
const expectTurn = (path, index) => expectWords(readFileSync(path, 'utf8'), SAMPLE_TURNS[index].text);

test('a folder is transcribed once, names that clash are kept apart, and failures are reported at the end', async () => {
  const [tapes, out] = [join(newFolder(), 'tapes'), newFolder()];
  Object.entries({
    'a.flac': turn(0, 'flac'),
    'A.wav': turn(1),
    'bad.mp3': 'junk',
    'box/a.wav': turn(2),
    'notes.doc': 'x',
  }).forEach(([name, content]) => fileWith(name, content, tapes));
  const run = async (folder, ...more) =>
    (await tapescript(['transcribe', folder, ...QUICK, '--out', out, ...more])).lines;
  expect((await run(tapes)).slice(-2)).toEqual([
    '3 done, 0 already done, 1 failed.',
    expect.stringMatching(/bad\.mp3: the file is damaged/),
  ]);
  ['a.txt', 'A.wav.txt', 'box/a.txt'].forEach((name, index) => expectTurn(join(out, name), index));

  writeFileSync(join(out, 'a.txt'), 'corrected by hand');
  renameSync(tapes, `${tapes} moved`);
  expect(await run(`${tapes} moved`)).toContain('0 done, 3 already done, 1 failed.');
  await run(join(`${tapes} moved`, 'a.flac'), '--force');
  expect(readFileSync(join(out, 'a.txt.1.bak'), 'utf8')).toBe('corrected by hand');

  await run(fileWith('a.flac', turn(4, 'flac'), `${tapes} moved`));
  expectTurn(join(out, 'a.txt'), 0);
  expectTurn(join(out, 'a.flac.txt'), 4);
});

test('a job that is killed goes on from its last chunk, to the text of an unbroken one', async () => {
  const [long, out] = [
    makeMedia('long.flac', ['-stream_loop', '14', '-i', SAMPLE, '-ar', '16000']),
    newFolder(),
  ];
  const parameters = ['transcribe', long, ...QUICK, '--out', out];
  const { child, result } = start(parameters);
  const ledger = join(out, '.tapescript');
  const partials = () =>
    (existsSync(ledger) ? readdirSync(ledger) : []).filter((name) => name.endsWith('.partial'));
  await vi.waitUntil(
    () => partials().some((name) => readFileSync(join(ledger, name), 'utf8').includes('\nchunk ')),
    { timeout: 60_000, interval: 10 },
  );
  child.kill('SIGKILL');
  await result;
  appendFileSync(join(ledger, partials()[0]), 'chunk 9\t{"half a li');
  expect((await tapescript(parameters)).lines).toEqual([
    expect.stringContaining('going on from where it stopped'),
  ]);
  expect(readFileSync(join(out, 'long.txt'), 'utf8')).toBe(
    (await tapescript(['transcribe', long, ...QUICK])).stdout,
  );
  expect(partials()).toEqual([]);
});

test('a watched folder takes a file once it has all arrived', async () => {
  const [inbox, out, bytes] = [newFolder(), newFolder(), turn(1)];
  const { child, result } = start(['transcribe', inbox, '--watch', ...QUICK, '--out', out]);
  onTestFinished(() => child.kill());
  const path = fileWith('new.wav', bytes.subarray(0, bytes.length >> 1), inbox);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  appendFileSync(path, bytes.subarray(bytes.length >> 1));
  await vi.waitUntil(() => existsSync(join(out, 'new.txt')), { timeout: 60_000 });
  child.kill();
  expectTurn(join(out, 'new.txt'), 1);
  expect((await result).lines.filter((line) => line.startsWith('['))).toHaveLength(1);
});

test('processes share one folder, as under GNU parallel, and each result finds its recording in a project', async () => {
  const [tapes, out, project] = [newFolder(), newFolder(), newFolder()];
  const files = [0, 1, 2].map((index) => fileWith(`box ${index}/side a.wav`, turn(index), tapes));
  await Promise.all(
    files.map((file) =>
      tapescript(['transcribe', file, ...QUICK, '--threads', '1', '--format', 'json', '--out', out]),
    ),
  );
  expect((await tapescript(['import', tapes, '--transcripts', out, '--project', project])).lines.at(-1)).toBe(
    '3 transcripts imported.',
  );
  const exported = newFolder();
  await tapescript(['export', '--project', project, '--times', 'none', '--out', exported]);
  ['side a', 'side a (2)', 'side a (3)'].forEach((name, index) =>
    expectTurn(join(exported, `${name}.txt`), index),
  );
  expect(JSON.parse(readFileSync(join(exported, 'side a.provenance.json'), 'utf8')).steps).toMatchObject([
    { action: 'transcribed', models: { recognition: TINY_ID } },
    { action: 'imported' },
  ]);
});
