import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Graph } from '../../native-models/onnx/graph.ts';
import { expectWords, makeMedia, SAMPLE_TEXT, SAMPLE_TURNS } from '../support/audio.ts';
import { start, tapescript } from '../support/cli.ts';
import { startHub } from '../support/hub.ts';
import { fileWith, newFolder, SAMPLE, SEGMENTATION, TEST_HOME, TINY_ID } from '../support/paths.ts';
import { FORMATS } from '../../core/formats/catalogue.ts';

const TINY = ['--model', TINY_ID];
const QUICK = [...TINY, '--language', 'en', '--no-diarize'];
const speakersIn = (rttm) =>
  rttm
    .match(/(?<=Speaker_)\d/g)
    .filter((id, index, ids) => id !== ids[index - 1])
    .join('');

test('prints who said what and when, and leaves the network alone', async () => {
  const hub = await startHub();
  const { code, stdout, lines } = await tapescript(['transcribe', SAMPLE, ...TINY], hub.env);
  expect(code).toBe(0);
  const paragraphs = [...stdout.matchAll(/^\[00:00:(\d\d)\] Speaker (\d): (.*)$/gm)];
  expect(paragraphs.map(([, second, speaker]) => [Number(second), speaker])).toEqual(
    SAMPLE_TURNS.map(({ startMs, speaker }) => [Math.floor(startMs / 1000), speaker === 'john' ? '2' : '1']),
  );
  paragraphs.forEach(([, , , text], index) => expectWords(text, SAMPLE_TURNS[index].text));
  expect(lines).toEqual([expect.stringMatching(/CAM\+\+.*models pull/), 'Language: English']);
  expect(hub.requests).toEqual([]);
});

test('writes every format, from a video with an awkward name', async () => {
  const name = `-সাক্ষাৎকার #1 100% "取材"`;
  const video = makeMedia(`${name}.mkv`, [
    '-f',
    'lavfi',
    '-i',
    'color=s=32x32:r=1:d=23',
    '-i',
    SAMPLE,
    '-c:v',
    'mpeg4',
    '-c:a',
    'flac',
    '-ac',
    '2',
  ]);
  const out = join(newFolder(), 'new');
  const { code, stdout } = await tapescript([
    'transcribe',
    video,
    ...TINY,
    '--language',
    'mixed',
    '--format',
    Object.keys(FORMATS).join(', ').toUpperCase(),
    '--out',
    out,
  ]);
  expect([code, stdout]).toEqual([0, '']);
  expect(readdirSync(out).sort()).toEqual(
    [...Object.values(FORMATS).map(({ suffix }) => name + suffix), '.tapescript'].sort(),
  );
  const json = JSON.parse(readFileSync(join(out, `${name}.json`), 'utf8'));
  expect(json.language).toBe('en');
  expectWords(json.text, SAMPLE_TEXT);
  expect(speakersIn(readFileSync(join(out, `${name}.rttm`), 'utf8'))).toBe('12121');
});

test('silence and tone are a success with no text', async () => {
  const tone = makeMedia('tone.wav', ['-f', 'lavfi', '-i', 'sine=1000:d=8', '-af', 'apad=pad_dur=8']);
  const { code, stdout, lines } = await tapescript([
    'transcribe',
    tone,
    ...TINY,
    '--speaker-model',
    'none',
    '--format',
    'json',
  ]);
  expect([code, lines]).toEqual([0, [`${tone}: no speech was found.`]]);
  expect(JSON.parse(stdout)).toMatchObject({ text: '', segments: [] });
});

describe('diarize', () => {
  test.each([
    [[], '12121'],
    [['--speakers', '1'], '1'],
    [['--speakers', '2-4', '--exclusive', '--intersect'], '12121'],
  ])('%j', async (options, speakers) => {
    expect(speakersIn((await tapescript(['diarize', SAMPLE, ...options])).stdout)).toBe(speakers);
  });

  test('takes any network from filter banks to a voice print', async () => {
    // How much each band varies, against how much all do: crude, but these two voices differ in it.
    const graph = new Graph();
    const spread = graph.op('ReduceMean', [graph.op('Abs', [graph.input('x', ['clips', 'frames', 80])])], {
      axes: [1],
      keepdims: 0,
    });
    graph.output('embedding', graph.op('Sub', [spread, graph.op('ReduceMean', [spread])]));
    const { stdout, lines } = await tapescript([
      'diarize',
      SAMPLE,
      '--speakers',
      '2',
      '--speaker-model',
      fileWith('spread.onnx', graph.serialize()),
    ]);
    expect([speakersIn(stdout), lines]).toEqual(['12121', []]);
  });
});

describe('one clear line for', () => {
  const cases = {
    'a missing file': [() => ['nowhere.mp3'], 1, /nowhere\.mp3: no such file/],
    'an empty file': [() => [fileWith('empty.wav', '')], 1, /empty\.wav: the file is empty/],
    'an empty folder': [() => [newFolder()], 1, /holds no audio/],
    'a damaged file': [
      () => [fileWith('bad.m4a', 'not audio at all '.repeat(99))],
      1,
      /bad\.m4a: the file is damaged/,
    ],
    'a video without sound': [
      () => [makeMedia('mute.avi', ['-f', 'lavfi', '-i', 'color=s=32x32:d=1'])],
      1,
      /no audio stream/,
    ],
    'an unknown language': [() => [SAMPLE, '--language', 'elvish'], 2, /Unknown language/],
    'a language that the model lacks': [
      () => [SAMPLE, ...TINY, '--no-diarize', '--language', 'yue'],
      1,
      /does not know Cantonese/,
    ],
    'an unknown format': [() => [SAMPLE, '--format', 'txt,doc'], 2, /Choose from txt/],
    'a reversed range': [() => [SAMPLE, '--speakers', '5-2'], 2, /number or a range/],
    'a track that is not there': [() => [SAMPLE, '--track', '2'], 1, /no audio track 2; the file has 1/],
    'a frame that drop-frame skips': [() => [SAMPLE, '--timecode', '00:01:00;01'], 2, /no frame 00:01:00;01/],
    'an output folder that is a file': [() => [SAMPLE, '--out', SAMPLE], 1, /Cannot write to/],
    'a model that is neither id nor folder': [
      () => [SAMPLE, '--model', './nowhere'],
      1,
      /neither a folder nor/,
    ],
    'a folder without a model': [
      () => [SAMPLE, '--no-diarize', '--model', newFolder()],
      1,
      /no config\.json/,
    ],
    'a missing model with --offline': [
      () => [SAMPLE, '--model', 'some/model', '--offline'],
      1,
      /not installed.*models pull some\/model/,
    ],
    'a speaker model of another kind': [
      () => [SAMPLE, ...TINY, '--speaker-model', SEGMENTATION],
      1,
      /not a speaker model/,
    ],
    'a voice detector of another kind': [() => [SAMPLE, ...QUICK, '--vad', SEGMENTATION], 1, /not a Silero/],
  };

  test.each(Object.keys(cases))('%s', async (name) => {
    const [parameters, code, message] = cases[name];
    expect(await tapescript(['transcribe', ...parameters()])).toEqual({
      code,
      stdout: '',
      lines: [expect.stringMatching(message)],
    });
  });
});

test.each([
  ['list.m3u8', (url) => `#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n${url}/a.ts\n#EXT-X-ENDLIST\n`],
  ['disguised.mp3', (url) => `ffconcat version 1.0\nfile '${url}/a.wav'\n`],
  [
    'dash.mp4',
    (url) =>
      `<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011" profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" type="static" mediaPresentationDuration="PT9S"><Period><AdaptationSet mimeType="audio/mp4"><Representation id="1" bandwidth="1"><BaseURL>${url}/a.mp4</BaseURL></Representation></AdaptationSet></Period></MPD>`,
  ],
])('%s cannot make ffmpeg open the network', async (name, contentFor) => {
  const hub = await startHub();
  expect(
    (await tapescript(['transcribe', fileWith(name, contentFor(hub.env.HF_ENDPOINT)), ...QUICK])).code,
  ).toBe(1);
  expect(hub.requests).toEqual([]);
});

describe.skipIf(process.platform === 'win32')('stopping', () => {
  test.each([
    ['Ctrl+C', (pid) => process.kill(-pid, 'SIGINT'), 130],
    ['kill -9', (pid) => process.kill(pid, 'SIGKILL'), null],
  ])('%s leaves no process, no audio and no output', async (_, stop, code) => {
    const [long, out] = [
      makeMedia('long.wav', ['-stream_loop', '80', '-i', SAMPLE, '-ar', '8000']),
      newFolder(),
    ];
    const next = join(newFolder(), 'first.opus');
    copyFileSync(SAMPLE, next);
    const { child, result } = start(['transcribe', next, long, ...QUICK, '--out', out]);
    const scratch = () =>
      readdirSync(join(TEST_HOME, 'scratch')).find((name) => name.startsWith(`${child.pid}-`));
    await vi.waitUntil(
      () =>
        existsSync(join(out, 'first.txt')) && readdirSync(join(TEST_HOME, 'scratch', scratch())).length > 0,
      { timeout: 60_000, interval: 200 },
    );
    stop(child.pid);
    expect(await result).toMatchObject({
      code,
      lines: [expect.stringContaining('[1/2]'), expect.stringContaining('[2/2]')],
    });
    await vi.waitFor(() => expect(() => process.kill(-child.pid, 0)).toThrow('ESRCH'), { timeout: 30_000 });
    expect([scratch(), readdirSync(out)]).toEqual([undefined, ['.tapescript', 'first.txt']]);
  });
});
