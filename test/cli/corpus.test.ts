import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rootMeanSquare } from '../../core/audio.ts';
import { ffmpeg } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { fileWith, newFolder, SAMPLE } from '../support/paths.ts';

const rowsIn = (folder) =>
  readFileSync(join(folder, 'manifest.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const ROLLING = `WEBVTT
Kind: captions
Language: bn

00:00:00.000 --> 00:00:01.000
[সঙ্গীত] ♪

00:00:01.000 --> 00:00:03.000 align:start position:0%
 
আমি<00:00:01.500><c> ভাত</c><00:00:02.000><c> খাই</c>

00:00:03.000 --> 00:00:03.010 align:start position:0%
আমি ভাত খাই
 

00:00:03.010 --> 00:00:05.000 align:start position:0%
আমি ভাত খাই
&gt;&gt; তুমি<00:00:04.000><c> ২টি</c><00:00:04.500><c> খাও</c>
`;

async function builtCorpus() {
  const [media, corpus] = [newFolder(), newFolder()];
  for (const [name, text] of Object.entries({
    'natok.bn.vtt': ROLLING,
    'natok.en.vtt': 'WEBVTT\n\n00:01.000 --> 00:02.000\nRice\n',
    'natok.info.json': '{"channel": "Drama One"}',
    'news/talk.srt':
      '1\n00:00:01,000 --> 00:00:03,000\n<i>Tom &amp; Ann</i> (laughs) met.\n\n2\n00:00:09,000 --> 00:00:11,000\nA secret.\n',
  }))
    fileWith(name, text, media);
  copyFileSync(SAMPLE, join(media, 'natok.opus'));
  ffmpeg(['-i', SAMPLE, '-ac', '2', '-ar', '44100', '-t', '12', join(media, 'news/talk.mp3')]);
  ffmpeg(['-i', SAMPLE, '-t', '1', join(media, 'bare.wav')]);
  const build = () =>
    tapescript(['corpus', 'build', media, '--language', 'bn', '--spell-numbers', '--out', corpus]);
  return { corpus, build, first: await build() };
}

test('media with subtitles becomes a corpus, and building again keeps its corrections', async () => {
  const { corpus, build, first } = await builtCorpus();
  expect([first.code, first.lines]).toEqual([
    1,
    [expect.stringContaining('there is no bare.bn.vtt'), '2 added, 1 failed.'],
  ]);
  expect(rowsIn(corpus)).toMatchObject([
    {
      id: 'natok',
      audio_filepath: 'audio/natok.wav',
      text: 'আমি ভাত খাই তুমি দুইটি খাও',
      source: 'Drama One',
      subtitle_language: 'bn',
    },
    { id: 'talk', text: 'Tom & Ann met. A secret.', source: 'news', duration: expect.closeTo(12, 0) },
  ]);
  const wav = readFileSync(join(corpus, 'audio/talk.wav'));
  expect([wav.readUInt16LE(wav.indexOf('fmt ') + 10), wav.readUInt32LE(wav.indexOf('fmt ') + 12)]).toEqual([
    1, 16_000,
  ]);
  fileWith('transcripts/talk.txt', 'corrected', corpus);
  expect((await build()).lines.at(-1)).toBe('0 added, 1 failed.');
  expect(readFileSync(join(corpus, 'transcripts/talk.txt'), 'utf8')).toBe('corrected');
  expect((await tapescript(['corpus', 'stats', corpus])).stdout).toMatch(/\| Words +\| +11 \|/);
});

test('a corpus goes through a project and out again, less what is off the record', async () => {
  const { corpus } = await builtCorpus();
  const manifest = join(corpus, 'manifest.jsonl');
  writeFileSync(manifest, readFileSync(manifest, 'utf8').replace('Ann', 'Anne'));
  fileWith(
    'audio/talk.rttm',
    ['0 4 <NA> <NA> z', '3 9 <NA> <NA> a'].map((turn) => `SPEAKER talk 1 ${turn} <NA> <NA>\n`).join(''),
    corpus,
  );
  const [project, out] = [newFolder(), newFolder()];
  const inProject = (...words) => tapescript([...words, '--project', project]);
  expect((await inProject('corpus', 'open', corpus)).code).toBe(0);
  expect((await inProject('search', 'secret')).stdout).toMatch(/^talk\t00:00:09/);
  await inProject('set', 'talk', '--off-record', '8-12');
  expect((await inProject('corpus', 'export', '--out', corpus)).lines.join()).toContain(
    'must be exported to another folder',
  );
  expect((await inProject('corpus', 'export', '--out', out)).code).toBe(0);
  expect(rowsIn(out)).toMatchObject([
    { text: 'আমি ভাত খাই তুমি দুইটি খাও', source: 'Drama One' },
    { text: 'Tom & Anne met.' },
  ]);
  expect(readFileSync(join(out, 'turns/talk.csv'), 'utf8')).toBe(
    'start_time,end_time,speaker_id\n00:00:00,00:00:04,1\n00:00:04,00:00:08,2\n',
  );
  expect(readFileSync(join(out, 'timed/talk.json'), 'utf8')).not.toContain('secret');
  const level = (from) =>
    rootMeanSquare(
      new Float32Array(
        Uint8Array.from(
          ffmpeg(['-ss', from, '-i', join(out, 'audio/talk.wav'), '-t', '3', '-f', 'f32le', '-']),
        ).buffer,
      ),
    );
  expect([level('1') > 0.005, level('8.1')]).toEqual([true, 0]);
  expect((await tapescript(['corpus', 'check', join(out, 'turns')])).code).toBe(0);
  expect(existsSync(join(out, 'transcripts/natok.txt'))).toBe(true);
});

test('score takes files, folders and manifests, and counts a missing hypothesis as missed', async () => {
  const reference = fileWith('m.jsonl', '{"id":"a","text":"Two cats sat."}\n{"id":"b","text":"dog"}\n');
  const folder = newFolder();
  fileWith('a.srt', '1\n00:00:01,000 --> 00:00:02,000\n2 cats sat\n', folder);
  const { stdout, lines } = await tapescript(['score', 'asr', reference, folder, '--json']);
  expect([JSON.parse(stdout), lines]).toMatchObject([
    { wer: 25, missing: ['b'] },
    [expect.stringContaining('all missed: b')],
  ]);
  const turns = [
    fileWith('r.csv', 'start_time,end_time,speaker_id\n00:00:00,00:00:10,1\n'),
    fileWith('h.rttm', 'SPEAKER h 1 1 9 <NA> <NA> x <NA> <NA>\n'),
  ];
  const score = JSON.parse(
    (await tapescript(['score', 'der', ...turns, '--collar', '0.5', '--json'])).stdout,
  );
  expect(score).toMatchObject({
    miss: expect.closeTo(50 / 9),
    convention: expect.stringContaining('on each side'),
  });
});
