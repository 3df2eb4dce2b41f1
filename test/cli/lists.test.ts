import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { asJsonLines } from '../../core/corpus/manifest.ts';
import { digestOf } from '../../main/checksum.ts';
import { ffmpeg, makeMedia } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { fileWith, newFolder, SAMPLE } from '../support/paths.ts';

const wav = (seconds, rate) =>
  readFileSync(makeMedia('a.wav', ['-i', SAMPLE, '-t', String(seconds), '-ar', String(rate)]));
const pcm = (path, ...options) => ffmpeg(['-i', path, ...options, '-ar', '16000', '-f', 's16le', '-']);
const rowsIn = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const listed = (id, upstream, text = upstream, patch?) => ({
  id,
  duration: 1,
  upstream_sha256: digestOf(upstream),
  text_sha256: digestOf(text),
  patch,
});

function parquet(name, audioColumn, audio, texts) {
  const string = (column) => ({
    name: column,
    type: 'BYTE_ARRAY',
    converted_type: 'UTF8',
    repetition_type: 'OPTIONAL',
  });
  const schema = [
    { name: 'root', num_children: 1 + Object.keys(texts).length },
    { name: audioColumn, num_children: 2, repetition_type: 'OPTIONAL' },
    { name: 'bytes', type: 'BYTE_ARRAY', repetition_type: 'OPTIONAL' },
    string('path'),
    ...Object.keys(texts).map(string),
  ];
  const columnData = Object.entries({ [audioColumn]: audio, ...texts }).map(([column, cell]) => ({
    name: column,
    data: [cell],
  }));
  return fileWith(name, Buffer.from(parquetWriteBuffer({ schema, columnData })));
}

/** Made here in the five corpora's layouts. The real ones were not to be had. */
function upstreams() {
  const [studio, plain] = [wav(1, 48_000), wav(1, 16_000)];
  const [jvnv, tedx, lists] = [newFolder(), newFolder(), newFolder()];
  const jsut = fileWith(
    'jsut_ver1.1.zip',
    zipSync({
      'jsut_ver1.1/onomatopee300/transcript_utf8.txt': Buffer.from('ONOMATOPEE300_001:別\n'),
      'jsut_ver1.1/basic5000/transcript_utf8.txt': Buffer.from(
        'BASIC5000_0001:𠮷を買う買う。\nBASIC5000_0002:除外\n',
      ),
      'jsut_ver1.1/basic5000/wav/BASIC5000_0001.wav': studio,
    }),
  );
  fileWith('jvnv_v1/transcription.csv', 'anger_regular_01|もう|もう、遅い。\n', jvnv);
  const spoken = fileWith('jvnv_v1/F1/anger/regular/F1_anger_regular_01.wav', studio, jvnv);
  fileWith('text', 'talk-01 今日は 晴れ\n', tedx);
  fileWith('segments', 'talk-01 talk 2.00 3.00\n', tedx);
  const talk = fileWith('wav/talk.16k.wav', wav(4, 16_000), tedx);
  const fleurs = parquet(
    'test.parquet',
    'audio',
    { bytes: plain, path: '123.wav' },
    { transcription: '海', raw_transcription: '海。' },
  );
  const bsd = parquet(
    'test.parquet',
    'ja_wav',
    { bytes: plain, path: 'test/190_1_ja.wav' },
    { ja_sentence: '「ＯＫ」です' },
  );
  const samples = {
    jsut: [
      listed('BASIC5000_0001', '𠮷を買う買う。', '𠮷を買う。', [[4, 6, '']]),
      listed('BASIC5000_0002', '除外'),
    ],
    jvnv: [listed('F1_anger_regular_01', 'もう、遅い。')],
    tedxjp10k: [listed('talk-01', '今日は 晴れ')],
    fleurs: [listed('123', '海。')],
    'speech-bsd': [
      listed('190_1_ja', '「ＯＫ」です', 'okです', [
        [0, 3, 'ok'],
        [3, 4, ''],
      ]),
    ],
  };
  for (const [name, rows] of Object.entries(samples))
    fileWith(`data/${name}/samples.jsonl`, asJsonLines(rows), lists);
  fileWith('data/jsut/excluded.jsonl', '{"id":"BASIC5000_0002","reason":"no_speech"}\n', lists);
  fileWith('README.md', '**Version: v1.1.** Report results with it.', lists);
  const command = [
    'corpus',
    'rebuild',
    lists,
    '--jsut',
    jsut,
    '--jvnv',
    jvnv,
    '--tedxjp10k',
    tedx,
    '--fleurs',
    fleurs,
    '--speech-bsd',
    bsd,
  ];
  return { command, lists, samples, spoken, talk };
}

test('the five subsets are rebuilt from their own layouts', async () => {
  const { command, samples, spoken, talk } = upstreams();
  const out = newFolder();
  const { code, lines } = await tapescript([...command, '--out', out]);
  expect(code, lines.join()).toBe(0);
  expect(
    Object.keys(samples)
      .flatMap((name) => rowsIn(join(out, `${name}.jsonl`)))
      .map(({ text }) => text),
  ).toEqual(['𠮷を買う。', 'もう、遅い。', '今日は 晴れ', '海。', 'okです']);
  expect(rowsIn(join(out, 'fleurs.jsonl'))).toEqual([
    { id: '123', audio: 'fleurs/123.flac', text: '海。', duration: 1 },
  ]);
  expect(pcm(join(out, 'jvnv/F1_anger_regular_01.flac')).equals(pcm(spoken))).toBe(true);
  expect(pcm(join(out, 'tedxjp10k/talk-01.flac')).equals(pcm(talk).subarray(64_000, 96_000))).toBe(true);
  expect(readFileSync(join(out, 'VERSION'), 'utf8')).toBe('v1.1\n');
});

test('every missing or mismatched sample is named, and no manifest passes for whole', async () => {
  const { command, lists } = upstreams();
  fileWith('data/jsut/excluded.jsonl', '', lists);
  const rows = [
    listed('BASIC5000_0001', '違う'),
    listed('BASIC5000_0002', '除外', '別', [[0, 1, '']]),
    listed('BASIC5000_0003', '無'),
  ];
  fileWith('data/jsut/samples.jsonl', asJsonLines(rows), lists);
  const out = newFolder();
  for (const mode of [['--text-only'], ['--out', out]]) {
    const { code, lines } = await tapescript([...command, '--subset', 'jsut', ...mode]);
    expect([code, ...lines]).toEqual([
      1,
      ...[/0001: .*upstream_sha256/, /0002: .*text_sha256/, /0003: it is missing/, /0 of 3/].map((line) =>
        expect.stringMatching(line),
      ),
    ]);
  }
  expect(existsSync(join(out, 'jsut.jsonl'))).toBe(false);
});

test('published corrections reveal no transcript, and rebuild to the corrected corpus', async () => {
  const audio = fileWith('a.wav', wav(1, 16_000));
  const manifest = (texts) =>
    fileWith('news.jsonl', asJsonLines(texts.map((text, id) => ({ id: `n${id}`, audio, text }))));
  const texts = ['the river rose', 'quite unchanged', '全く別の文章'];
  const upstream = manifest(['the rover rose', 'quite unchanged', 'something else', 'silent', 'dropped']);
  const [lists, out] = [newFolder(), newFolder()];
  const exclude = fileWith('audit.jsonl', '{"id":"n3","reason":"no_speech"}\n');
  await tapescript([
    'corpus',
    'publish',
    upstream,
    manifest([...texts, 'silent']),
    '--exclude',
    exclude,
    '--out',
    lists,
  ]);
  const [samples, excluded] = ['samples', 'excluded'].map((name) =>
    rowsIn(join(lists, `data/news/${name}.jsonl`)),
  );
  expect(JSON.stringify(samples)).not.toMatch(/river|rose|unchanged|別/);
  expect([samples[0].patch, excluded.map(({ reason }) => reason)]).toEqual([
    [[5, 6, 'i']],
    ['no_speech', 'out_of_scope'],
  ]);
  await tapescript(['corpus', 'rebuild', lists, '--upstream', `news=${upstream}`, '--out', out]);
  expect(rowsIn(join(out, 'news.jsonl')).map(({ text }) => text)).toEqual(texts);
});
