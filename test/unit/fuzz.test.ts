import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readScript } from '../../core/alignment/script.ts';
import { checkTurnFile } from '../../core/corpus/loop-rules.ts';
import { readManifest } from '../../core/corpus/manifest.ts';
import { UserError } from '../../core/errors.ts';
import { READ_EXTENSIONS } from '../../core/formats/catalogue.ts';
import { parseTime } from '../../core/formats/clock.ts';
import { readTranscripts } from '../../core/readers/read.ts';
import { normalise } from '../../core/scoring/normalise.ts';
import { parseTimecode, timecodeAt } from '../../core/timecode.ts';
import { readNpy } from '../../native-models/checkpoint/npy.ts';
import { Tensors } from '../../native-models/checkpoint/safetensors.ts';
import { safetensors } from '../support/checkpoints.ts';
import { fileWith, newFolder } from '../support/paths.ts';

const PIECES = [
  ...'\n\r\t "\',;:.<>[]{}\\-09০９्',
  '\ufeff',
  '1e999',
  'null',
  '[]',
  '__proto__',
  '99999999999999999999',
  '-->',
];

/** A good file with a few stretches replaced. Bytes are held as Latin-1. */
const mangled = (whole) =>
  fc
    .array(
      fc.tuple(
        fc.nat(whole.length),
        fc.nat(8),
        fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 2 })),
      ),
      { maxLength: 4 },
    )
    .map((cuts) =>
      cuts.reduce(
        (text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length),
        whole,
      ),
    );

/** Undefined if it was refused in words for a user. Any other failure is a bug. */
function orRefused(parse) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

const isTime = (value) => Number.isFinite(value) && value >= 0;
const npyHeader = "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }\n";
const folder = newFolder();

/** Each has a good input, a parser, and what must hold of whatever that accepts. */
const PARSERS = {
  'JSON lines manifest': [
    '{"audio_filepath": "a.wav", "text": "এক দুই", "duration": 1.5, "speaker": 2}\n{"audio": "b.wav", "text": "x"}\n',
    (text) => readManifest('a.jsonl', text),
    (entries) => entries.every(({ id }) => typeof id === 'string'),
  ],
  'table manifest': [
    'path,sentence,duration\na.wav,"one, two",00:01.5\nb.wav,three,2\n',
    (text) => readManifest('a.csv', text),
    (entries) => entries.every(({ id }) => typeof id === 'string'),
  ],
  'untimed transcript': [
    'Ann: Good morning. [laughs]\n\n田中：東京です。\nরহিম: আমি যাই।',
    readScript,
    (words) => words.every(({ text }) => text.trim() !== ''),
  ],
  'annotator’s turns': [
    'start_time,end_time,speaker_id\n00:00:01,00:00:04,1\n00:00:04,00:01:09,2\n',
    checkTurnFile,
    (faults) => !/NaN|undefined/.test(faults.join().replace(/".*"/g, '')),
  ],
  time: ['01:02:03.456', parseTime, isTime],
  timecode: [
    '00:59:50;02',
    parseTimecode,
    (timecode) => /^\d\d:\d\d:\d\d[:;]\d\d$/.test(timecodeAt(timecode, 0)),
  ],
  numerals: [
    '1,200.50 $3 21st ১৯৭১ সালে ২,৫০,০০০ 2024年 3.5万',
    (text) => ['en', 'bn', 'ja'].map((rules) => normalise(text, rules)),
    (texts) => !/undefined|nan|infinity/i.test(texts.join()),
  ],
  'NumPy array': [
    `\x93NUMPY\x01\x00${String.fromCharCode(npyHeader.length)}\x00${npyHeader}${'\0'.repeat(24)}`,
    (text) => readNpy('a.npy', Buffer.from(text, 'latin1')),
    (values) => values.length < 100,
  ],
  safetensors: [
    Buffer.from(safetensors([['a', { shape: [2, 3], values: new Float32Array(6) }]])).toString('latin1'),
    (text) =>
      new Tensors(join(fileWith('model.safetensors', Buffer.from(text, 'latin1'), folder), '..')).floats(
        'a',
        [2, 3],
      ),
    (values) => values.length === 6,
  ],
};

test.each(Object.keys(PARSERS))('a mangled %s is read soundly, or refused', (name) => {
  const [whole, parse, isSound] = PARSERS[name];
  expect(isSound(parse(whole))).toBe(true);
  fc.assert(
    fc.property(mangled(whole), (text) => {
      const result = orRefused(() => parse(text));
      return result === undefined || isSound(result);
    }),
    { numRuns: 1000 },
  );
});

test.each(READ_EXTENSIONS)(
  'a .%s file of junk, deep nesting or one endless run is read or refused',
  (extension) => {
    const read = (text) => orRefused(() => readTranscripts(`a.${extension}`, Buffer.from(text)));
    const isSound = (text) =>
      (read(text)?.imported ?? []).every(({ transcript }) => isTime(transcript.durationMs));
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...PIECES, '00:01', 'WEBVTT', 'SPEAKER', 'word')), (pieces) =>
        isSound(pieces.join('')),
      ),
      { numRuns: 300 },
    );
    const cue = 'WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n';
    for (const [before, after] of [
      ['[', ']'],
      ['{"segments":', '}'],
      ['<TIER>', '</TIER>'],
      ['<', ''],
      ['"', ''],
      [' ', 'x'],
      ['0', ':'],
      ['a ', ''],
      ['{\\', ''],
    ])
      for (const lead of ['', cue])
        expect(isSound(lead + before.repeat(200_000) + after.repeat(200_000)), lead + before).toBe(true);
  },
);
