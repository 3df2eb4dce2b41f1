import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assembleTranscript } from '../../core/assembly.ts';
import { draftOf } from '../../core/editing/draft.ts';
import { UserError } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats/catalogue.ts';
import { speakerName, textOf } from '../../core/transcript.ts';
import { timed } from '../support/drafts.ts';
import { read, rowsOf, write, writtenAndRead } from '../support/formats.ts';
import { spokenIn } from '../support/projects.ts';

const PIECES = {
  en: [
    'tape',
    'flood.',
    '"so"',
    "it's",
    'a<b>',
    'x-->y',
    'R&D,',
    '=sum',
    "'=a",
    '{\\an8}x',
    'a;b',
    '&amp;c',
    '12',
    'é!',
  ],
  bn: ['মুক্তিযুদ্ধের', 'স্মৃতি।', 'র‍্যাব', '১৯৭১,', 'tape'],
  ja: ['東京', 'で', '取材', 'しました。', '「はい」', 'テープ、'],
};

const transcripts = fc
  .constantFrom('en', 'bn', 'ja')
  .chain((language) =>
    fc
      .array(fc.array(fc.constantFrom(...PIECES[language]), { minLength: 1, maxLength: 25 }), {
        minLength: 2,
        maxLength: 5,
      })
      .map((lines) => spokenIn(language, ...lines.map((line) => line.join(language === 'ja' ? '' : ' ')))),
  )
  // One name before one text cannot be told from a colon in speech.
  .filter(({ paragraphs }) => paragraphs.length > 1)
  .chain((transcript) =>
    fc.constantFrom(['Speaker 1', 'Speaker 2'], ['রহিমা', '田中'], ['Dr. O’Neil', 'R&B']).map((names) => ({
      ...transcript,
      speakers: names.map((name, index) => ({ id: index + 1, name })),
    })),
  );

/** Who says each character. */
const said = (transcript) =>
  transcript.paragraphs.flatMap(({ speakerId, text }) =>
    [...text.replace(/\s/g, '')].map(
      (character) => `${speakerName(transcript, speakerId)?.replace('_', ' ')} ${character}`,
    ),
  );

describe('what is written is read back', () => {
  const check = (law) =>
    fc.assert(
      fc.property(transcripts, (transcript) => void law(transcript)),
      { numRuns: 40 },
    );

  test.each(['srt', 'vtt', 'csv', 'stm', 'audacity', 'txt', 'eaf', 'textgrid', 'json'])(
    '%s keeps text and speakers',
    (format) =>
      check((transcript) => {
        const back = writtenAndRead(format, transcript);
        expect([said(back.transcript), back.problems]).toEqual([said(transcript), []]);
      }),
  );

  test.each(['json', 'eaf', 'textgrid', 'ctm'])('%s keeps the times of words', (format) =>
    check((transcript) =>
      expect(timed(writtenAndRead(format, transcript).transcript)).toEqual(timed(transcript)),
    ),
  );

  test('json keeps everything', () =>
    check((transcript) => {
      const { paragraphs, turns, speakers } = writtenAndRead('json', transcript).transcript;
      expect(transcript).toMatchObject({ paragraphs, turns, speakers });
    }));

  test('subtitles keep their cues through the other format', () =>
    check((transcript) => {
      const through = (format, { transcript, cues }) => write(format, transcript, {}, { cues });
      const srt = write('srt', transcript);
      expect(through('srt', read('a.vtt', through('vtt', read('a.srt', srt))))).toBe(srt);
    }));

  test.each(['rttm', 'eaf', 'textgrid', 'json'])('%s keeps turns that have no text', (format) =>
    check(({ turns, durationMs }) => {
      const only = assembleTranscript(durationMs, { words: [], doubts: [] }, turns);
      expect(rowsOf(writtenAndRead(format, only).transcript)).toEqual(rowsOf(only));
    }),
  );
});

test.each(['srt', 'vtt', 'csv', 'stm', 'ctm', 'rttm', 'audacity', 'eaf', 'textgrid', 'json'])(
  'a mangled %s file is read into a sound transcript, or refused by name',
  (format) => {
    const whole = write(format, spokenIn('en', 'One two. Three', 'Four five'));
    const damage = fc.tuple(
      fc.nat(whole.length),
      fc.nat(12),
      fc.constantFrom('', '\n', '"', '-', '9', '1e9', '<', ',', '\t', ' ', '0'),
    );
    fc.assert(
      fc.property(fc.array(damage, { maxLength: 3 }), (cuts) => {
        const text = cuts.reduce(
          (soFar, [at, length, insert]) => soFar.slice(0, at) + insert + soFar.slice(at + length),
          whole,
        );
        try {
          const { prose } = read(`a${FORMATS[format].suffix}`, text);
          for (const paragraph of draftOf(prose).paragraphs) {
            for (const word of paragraph.words)
              expect(word.endMs > word.startMs && word.startMs >= 0 && textOf(paragraph, [word]) !== '').toBe(
                true,
              );
          }
          for (const other of ['srt', 'eaf', 'textgrid'])
            expect(writtenAndRead(other, prose).problems).toEqual([]);
        } catch (error) {
          if (!(error instanceof UserError && error.message.startsWith(`a${FORMATS[format].suffix}: `)))
            throw error;
        }
      }),
      { numRuns: 200 },
    );
  },
);

test('rolling captions give each word once, with its time', () => {
  const { transcript } = read(
    'a.vtt',
    `WEBVTT\n\n00:01.000 --> 00:02.000\n \nthe<00:01.400><c> river</c>\n\n00:02.000 --> 00:02.010\nthe river\n \n\n00:02.010 --> 00:03.000\nthe river\nthe<00:02.500><c> river</c>\n`,
  );
  expect(timed(transcript)).toEqual(['the 1000-1400', 'river 1400-2000', 'the 2010-2500', 'river 2500-3000']);
});

test('a hand-edited SRT keeps its good cues, its italics and its repeats, and names its bad lines', () => {
  const { transcript, cues, problems } = read(
    'a.SRT',
    '\ufeff1\r\n0:00:01.5 -> 0:00:02\r\n<I>No.</I>\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\n\r\nNo.\r\n\r\n3\r\n00:00:05,000 --> 00:00:04,000\r\nLost\r\n\r\nStray\r\n\r\n4\r\n00:00:06,000 --> 00:00:07,000\r\nNote: 1 < 2\r\n1984\r\n',
  );
  expect(rowsOf(transcript)).toEqual(['1500-2000 : No.', '2000-3000 : No.', '6000-7000 : Note: 1 < 2 1984']);
  expect(cues[0].lines).toEqual(['<i>No.</i>']);
  expect(problems).toEqual([
    expect.stringMatching(/line 10: it ends before/),
    expect.stringMatching(/line 13: this text has no times/),
  ]);
});

test('Bengali-Loop’s rows are read as they are saved, and the bad ones named', () => {
  const { transcript, problems } = read(
    'a.csv',
    'Episode 4, take 2\n\nSpeaker ID;Start Time;END TIME\n1.0;0:00:01;0:00:04\n;;\n2;00:00:05;00:00:05\n2;00:00:09;00:00:07\n;00:00:10;00:00:12\n3;01:02;01:03\n',
  );
  expect(rowsOf(transcript)).toEqual(['1000-4000 Speaker 1:', '62000-63000 Speaker 3:']);
  expect(problems.map((line) => line.match(/line \d+: [^,]*/)[0])).toEqual([
    'line 6: it has no length',
    'line 7: it ends before it starts',
    'line 8: it has no speaker',
  ]);
});

test('WhisperX’s numerals, which have no times, are fitted between their neighbours', () => {
  const words = [
    { word: 'In', start: 1, end: 1.2, score: 0.4 },
    { word: '1971' },
    { word: 'then.', start: 2, end: 2.5 },
  ];
  const { transcript } = read(
    'a.json',
    JSON.stringify({
      segments: [{ start: 1, end: 2.5, text: ' In 1971 then.', speaker: 'SPEAKER_00', words }],
      language: 'english',
    }),
  );
  expect(timed(transcript)).toEqual(['In 1000-1200', '1971 1200-1550', 'then. 2000-2500']);
  expect(transcript).toMatchObject({
    language: 'en',
    paragraphs: [{ words: [{ probability: 0.4 }, { estimated: true }, {}] }],
  });
});

test('a short TextGrid in UTF-16 gives speakers that overlap, and leaves out the phones', () => {
  const text =
    'File type = "ooTextFile"\nObject class = "TextGrid"\n0 9 <exists> 3\n"IntervalTier" "মিতা" 0 9 1 1 5 "say ""হ্যাঁ"""\n"IntervalTier" "B" 0 9 1 2 3 "mm"\n"IntervalTier" "phones" 0 9 1 2 3 "m"';
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le').swap16();
  expect(rowsOf(read('a.TextGrid', bytes).transcript)).toEqual([
    '1000-5000 মিতা: say "হ্যাঁ"',
    '2000-3000 B: mm',
  ]);
  expect(rowsOf(read('a.TextGrid', bytes, { tiers: ['phones'] }).transcript)).toEqual(['2000-3000 : m']);
  expect(() => read('a.TextGrid', text.slice(0, -9))).toThrow(/line 6: the file breaks off/);
  expect(() => read('a.srt', Buffer.from('café', 'latin1'))).toThrow(/Save it again as UTF-8/);
});
