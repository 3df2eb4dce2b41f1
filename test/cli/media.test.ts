import { readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { expectWords, ffmpeg, makeMedia, SAMPLE_TEXT, SAMPLE_TURNS } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { fileWith, newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';

const lavfi = (source) => ['-f', 'lavfi', '-i', source];
const made = (name, options, ...inputs) =>
  makeMedia(name, ['-i', SAMPLE, ...inputs.flat(), ...options.split(' ').filter(Boolean)]);
const mixed = (name, graph, options = '', ...inputs) =>
  made(name, `-filter_complex ${graph} ${options}`, ...inputs);

/** Biphase marks at 2,000 bits a second, as loud as timecode is put on tape. */
const TIMECODE = lavfi(
  "aevalsrc='0.7*sgn(sin(2*PI*1000*t*(1+gt(mod(floor(t*2000)*37,11),6))+0.1))':s=48000:d=23.2",
);
const MUSIC = lavfi(
  "aevalsrc='0.5*exp(-5*mod(t,0.4))*(sin(2*PI*262*t*(1+mod(floor(t/0.4),4)/4))+sin(2*PI*330*t)/2)':s=48000:d=23.2",
);
const PICTURE = lavfi('color=s=64x48:r=30000/1001:d=33');
const SECOND_SPEAKS = 'between(t,5.1,11)+between(t,13.8,19.1)';
const parties = (bleed) =>
  `asplit[a][b];[a]volume=${bleed}:enable='${SECOND_SPEAKS}'[l];[b]volume=${bleed}:enable='not(${SECOND_SPEAKS})'[r]`;

/** The bytes of about the third turn's last two seconds are ruined. */
function ruined(name, options) {
  const bytes = readFileSync(made(name, options));
  return fileWith(name, bytes.fill(0, Math.floor(0.5 * bytes.length), Math.floor(0.57 * bytes.length)));
}

function switching() {
  const parts = ['-t 11 -ac 2', '-ss 11 -af pan=5.1|FC=c0'].map((options) =>
    readFileSync(made('part.ac3', options)),
  );
  return makeMedia('stereo then 5.1.ts', ['-i', fileWith('both.ac3', Buffer.concat(parts)), '-c', 'copy']);
}

const CASES = {
  inverted: {
    make: () => made('inverted.wav', '-af pan=stereo|c0=c0|c1=-1*c0'),
    told: /Inverted.*channel 2/,
  },
  'inverted in part': {
    make: () => mixed('part.flac', "asplit[l][b];[b]volume=-1:enable='gt(t,11)'[r];[l][r]amerge"),
    told: /Inverted/,
  },
  'dead left': { make: () => made('dead.mp3', '-af pan=stereo|c1=c0'), told: /Left out.*channel 1/ },
  'timecode on the left': {
    make: () => mixed('ltc.wav', '[0]volume=0.1[s];[1][s]amerge', '', TIMECODE),
    told: /Left out.*channel 1/,
  },
  'a party on each channel': {
    make: () => mixed('call.wav', `${parties(0)};[l][r]amerge`),
    told: /--channel each/,
  },
  'a party on each track': {
    make: () => mixed('tracks.mp4', parties(0), '-map [l] -map [r]'),
    told: /one by one/,
  },
  'speech behind a track of music': {
    make: () => made('second.mkv', '-map 1 -map 0 -c:a flac', MUSIC),
    told: /one by one/,
  },
  'a dub': {
    make: () =>
      mixed(
        'dub.mka',
        'areverse[d]',
        '-map 0 -map [d] -c:a flac -metadata:s:0 language=eng -metadata:s:1 language=ben',
      ),
    told: /track 2 \(ben\)/,
  },
  '5.1': {
    make: () =>
      mixed('film.ac3', '[0]volume=0.1[s];[s][1]amerge,pan=5.1|FC=c0|FL=c1|FR=c1|BL=c1|BR=c1', '', MUSIC),
  },
  'stereo that turns into 5.1': { make: switching },
  'MPEG-TS with late sound': {
    make: () => makeMedia('late.ts', [...PICTURE, '-itsoffset', '10', '-i', SAMPLE]),
    shift: 10,
  },
  'Matroska with late sound': {
    make: () =>
      makeMedia('later.mkv', [...PICTURE, '-itsoffset', '10', '-i', SAMPLE, '-c:v', 'mpeg4', '-c:a', 'flac']),
    shift: 10,
  },
  'dropped packets': {
    make: () => made('dropped.ts', "-af aselect='not(between(t,11.2,13.6))'"),
    isDamaged: true,
  },
  'ruined FLAC': { make: () => ruined('ruined.flac', ''), isDamaged: true },
  'ruined variable-bitrate MP3': { make: () => ruined('ruined vbr.mp3', '-q:a 4'), isDamaged: true },
  'ruined AAC': { make: () => ruined('ruined adts.aac', ''), isDamaged: true },
  'variable-bitrate MP3 without a header': { make: () => made('headless.mp3', '-q:a 6 -write_xing 0') },
  'very quiet': { make: () => made('quiet.wav', '-af volume=-60dB -c:a pcm_s24le') },
  'µ-law': { make: () => made('ulaw.au', '-ar 8000 -c:a pcm_mulaw') },
  'G.726': { make: () => made('g726.wav', '-ar 8000 -c:a g726') },
  BWF: {
    make: () =>
      made('bwf.wav', '-ar 96000 -ac 2 -c:a pcm_s24le -write_bext 1 -metadata time_reference=3456048000'),
    timecode: { start: '10:00:00:12', rate: '25' },
  },
  RF64: { make: () => made('rf64.wav', '-ar 96000 -c:a pcm_s24le -rf64 always') },
  MXF: {
    make: () =>
      made('tape.mxf', '-map 1 -map 0 -map 0 -ar 48000 -c:a pcm_s24le -timecode 00:59:50;00', PICTURE),
    timecode: { start: '00:59:50;00', rate: '29.97df' },
  },
  MOV: {
    make: () => made('camera.mov', '-r 24000/1001 -c:v mpeg4 -timecode 01:00:00:00', PICTURE),
    timecode: { start: '01:00:00:00', rate: '23.976' },
  },
  WMA: { make: () => made('dictaphone.wma', '') },
  // ffmpeg is often built without an AMR encoder, so this one is kept: see the manual.
  AMR: { make: () => new URL('../fixtures/sample.amr', import.meta.url).pathname },
  'tone, music and blank tape first': {
    make: () =>
      mixed(
        'leader.flac',
        '[1][2][3][0]concat=4:0:1',
        '',
        lavfi('sine=1000:d=10:r=48000'),
        MUSIC,
        lavfi('anoisesrc=a=0.01:d=10:seed=1'),
      ),
    shift: 43.2,
  },
};

const paths = {};
const out = newFolder();
let lines;

async function transcribe(options, ...files) {
  const result = await tapescript([
    'transcribe',
    ...files,
    '--model',
    TINY_ID,
    '--language',
    'en',
    '--format',
    'json',
    ...options,
  ]);
  expect(result.code, result.lines.join('\n')).toBe(0);
  return result;
}

beforeAll(async () => {
  for (const [name, { make }] of Object.entries(CASES)) paths[name] = make();
  ({ lines } = await transcribe(['--no-diarize', '--out', out], ...Object.values(paths)));
});

function expectOnTime({ word_segments: words }, shift = 0, skipped = -1) {
  for (const [index, { startMs, endMs, text }] of SAMPLE_TURNS.entries()) {
    if (index === skipped) continue;
    const own = words.filter(
      ({ start }) => 1000 * (start - shift) > startMs - 250 && 1000 * (start - shift) < endMs,
    );
    expectWords(own.map(({ word }) => word).join(' '), text);
    expect(Math.abs(1000 * (own[0].start - shift) - startMs), text).toBeLessThan(250);
  }
}

test.each(Object.keys(CASES))('%s loses no word and no time', (name) => {
  const { shift, isDamaged, told, timecode } = CASES[name];
  const json = JSON.parse(readFileSync(join(out, `${parse(paths[name]).name}.json`), 'utf8'));
  const own = lines.filter((line) => line.includes(`${basename(paths[name])}: `)).join('\n');
  expectOnTime(json, shift, isDamaged ? 2 : -1);
  if (!isDamaged) expectWords(json.text, SAMPLE_TEXT);
  expect(
    json.doubts.filter(({ kind }) => kind === 'damage').map(({ start, end }) => start < 12.5 && end > 12.5),
  ).toEqual(isDamaged ? [true] : []);
  expect(own.includes('damaged')).toBe(isDamaged === true);
  if (told) expect(own).toMatch(told);
  expect(json.timecode).toEqual(timecode);
});

test.each([0, 0.2])('each channel is a speaker, with a bleed of %s', async (bleed) => {
  const json = JSON.parse(
    (await transcribe(['--channel', 'each'], mixed('call.wav', `${parties(bleed)};[r][l]amerge`))).stdout,
  );
  expectOnTime(json);
  expect(json.segments.map(({ speaker }) => speaker.at(-1)).join('')).toMatch(/^2+1+2+1+2+$/);
});

test('two who talk at once, each on a channel, are both written down whole', async () => {
  const both = mixed(
    'both.wav',
    'asplit[a][b];[a]atrim=0:5,apad=whole_dur=6[l];[b]atrim=5:11,asetpts=PTS-STARTPTS[r];[l][r]amerge',
  );
  const { segments } = JSON.parse((await transcribe(['--channel', 'each'], both)).stdout);
  for (const index of [0, 1]) {
    const own = segments.filter(({ speaker }) => speaker === `Speaker ${index + 1}`);
    expectWords(own.map(({ text }) => text).join(' '), SAMPLE_TURNS[index].text);
    expect(own[0].start).toBeLessThan(0.8);
  }
});

test('a track or a channel can be chosen', async () => {
  const second = SAMPLE_TURNS.filter((_, index) => index % 2)
    .map(({ text }) => text)
    .join(' ');
  expectWords(
    JSON.parse((await transcribe(['--no-diarize', '--track', '2'], paths['a party on each track'])).stdout)
      .text,
    second,
  );
  expectWords(
    JSON.parse(
      (await transcribe(['--no-diarize', '--channel', 'Right'], paths['a party on each channel'])).stdout,
    ).text,
    second,
  );
  expect((await tapescript(['info', paths['a dub']])).stdout).toContain('track 2: flac, mono, ben');
});

test('a WAV file that was cut short says so, and one that was written to a pipe does not', async () => {
  const whole = readFileSync(made('whole.wav', ''));
  const files = [
    fileWith('cut.wav', whole.subarray(0, 500_000)),
    fileWith('piped.wav', ffmpeg(['-i', SAMPLE, '-t', '5', '-f', 'wav', '-'])),
  ];
  const { lines } = await transcribe(['--no-diarize'], ...files);
  expect(lines.slice(-2)).toEqual([
    '2 done, 0 already done, 0 failed, 1 damaged.',
    expect.stringMatching(/cut.wav: .*breaks off at 00:00:05/),
  ]);
});
