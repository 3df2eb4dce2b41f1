import { chromium } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { assembleTranscript } from '../../core/assembly.ts';
import { findChromium } from '../support/chromium.ts';
import { say } from '../support/words.ts';
import { write } from '../support/formats.ts';
import { spokenIn } from '../support/projects.ts';

const HOUR = 3_600_000;
const words = [...say('Is a<b> & c --> d?', 500), ...say('আমি জানি না।', HOUR + 50, { language: 'bn' })];
const turns = [
  { speakerId: 1, startMs: 480, endMs: 2301 },
  { speakerId: 2, startMs: HOUR, endMs: HOUR + 1000 },
];
const transcript = assembleTranscript(2 * HOUR, { words, doubts: [] }, turns);

test('txt', () => {
  expect(write('txt', transcript)).toBe(
    '[00:00:00] Speaker 1: Is a<b> & c --> d?\n\n[01:00:00] Speaker 2: আমি জানি না।\n',
  );
});

test('rttm has ten fields, whatever the names', () => {
  expect(write('rttm', transcript)).toBe(
    'SPEAKER tape_1 1 0.480 1.821 <NA> <NA> Speaker_1 <NA> <NA>\nSPEAKER tape_1 1 3600.000 1.000 <NA> <NA> Speaker_2 <NA> <NA>\n',
  );
});

test('srt', () => {
  expect(write('srt', transcript)).toContain(
    '\n\n2\n01:00:00,050 --> 01:00:00,950\nSpeaker 2: আমি জানি না।\n\n',
  );
});

test('json has the fields of Whisper and WhisperX, in seconds', () => {
  const { language, text, segments } = JSON.parse(write('json', transcript));
  expect([language, text]).toEqual(['en', 'Is a<b> & c --> d? আমি জানি না।']);
  expect(segments[1]).toMatchObject({
    start: 3600.05,
    end: 3600.95,
    speaker: 'Speaker 2',
    text: 'আমি জানি না।',
  });
  expect(segments[1].words[2]).toEqual({
    word: 'না।',
    start: 3600.65,
    end: 3600.95,
    speaker: 'Speaker 2',
    probability: 0.9,
    score: 0.9,
  });
});

test('Japanese gains no spaces, and long cues are cut between words', () => {
  const japanese = say(Array(20).fill('東京 で 取材').join(' '), 0, { language: 'ja' }).map((word) => ({
    ...word,
    text: word.text.trim(),
  }));
  const long = assembleTranscript(HOUR, { words: japanese, doubts: [] }, undefined);
  expect(JSON.parse(write('json', long)).text).toBe('東京で取材'.repeat(20));
  const lines = write('srt', long)
    .match(/^\D+$/gm)
    .flatMap((cue) => cue.trim().split('\n'));
  expect(lines.join('')).toBe('東京で取材'.repeat(20));
  for (const line of lines) expect(line).toMatch(/^(?=.{1,16}$)(?:東京|で|取材)+$/);
});

test('a browser reads the WebVTT, with voices, and with markup as text', async () => {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
  try {
    const page = await browser.newPage();
    const cues = await page.evaluate(
      async (vtt) => {
        const element = document.body
          .appendChild(document.createElement('video'))
          .appendChild(document.createElement('track'));
        element.src = URL.createObjectURL(new Blob([vtt], { type: 'text/vtt' }));
        element.track.mode = 'hidden';
        await new Promise((resolve, reject) => Object.assign(element, { onload: resolve, onerror: reject }));
        return [...element.track.cues].map((cue) => {
          const voice = cue.getCueAsHTML().firstChild;
          return [cue.startTime, cue.endTime, voice.title, voice.textContent];
        });
      },
      write('vtt', transcript),
    );
    expect(cues).toEqual([
      [0.5, 2.3, 'Speaker 1', 'Is a<b> & c --> d?'],
      [3600.05, 3600.95, 'Speaker 2', 'আমি জানি না।'],
    ]);
  } finally {
    await browser.close();
  }
});

describe('cues', () => {
  const linesOf = (language, text, options?) =>
    write('vtt', spokenIn(language, text), { speakers: false, ...options })
      .split('\n\n')
      .slice(1, -1)
      .map((cue) => cue.split('\n').slice(1));

  test('English breaks at clauses, into two even lines at most', () => {
    expect(
      linesOf(
        'en',
        'When the water came up over the bank, we carried every tape to the attic. It took all night, and nobody slept.',
      ),
    ).toEqual([
      ['When the water came up over the bank,', 'we carried every tape to the attic.'],
      ['It took all night, and nobody slept.'],
    ]);
  });

  test('Japanese breaks between phrases, and no line begins with a closing mark or a small kana', () => {
    const lines = linesOf(
      'ja',
      '昨日は東京の放送局で、古いテープの保存について担当者にじっくり話を聞きました。「もっと早く始めればよかった」と言っていました。',
    ).flat();
    expect(lines.join('')).toHaveLength(63);
    for (const line of lines) expect(line).toMatch(/^(?=.{1,16}$)[^、。」っゃーをにはので].*[^「]$/);
  });

  test('Bengali breaks only at spaces, however short the line, and never before a danda', () => {
    const text = 'মুক্তিযুদ্ধের স্মৃতি আন্তর্জাতিক সম্প্রচারকেন্দ্রে সংরক্ষিত । আপনি কি শুনেছেন';
    const lines = linesOf('bn', text, { lineLength: 8 }).flat();
    expect(lines.join(' ')).toBe(text);
    expect(lines.filter((line) => line.startsWith('।'))).toEqual([]);
  });

  test('a short cue stays on long enough to read, and ends two frames before the next', () => {
    expect(write('srt', spokenIn('en', 'Yes.', 'No.'), { speakers: false }).match(/.* --> .*/g)[0]).toBe(
      '00:00:00,500 --> 00:00:01,333',
    );
    expect(write('srt', spokenIn('en', 'Incomprehensibilities notwithstanding.', 'No.'))).toContain(
      '--> 00:00:01,817',
    );
  });
});

test('a cell that begins like a formula stays text', () => {
  const risky = {
    ...spokenIn('en', '=HYPERLINK("x") now', '+1 or @me'),
    speakers: [
      { id: 1, name: '@A' },
      { id: 2, name: '-B' },
    ],
  };
  expect(write('csv', risky)).toContain(`"'@A","'=HYPERLINK(""x"") now"`);
  expect(write('nvivo', risky)).toBe(
    `00:00:00.5-00:00:01.3\t'@A\t'=HYPERLINK("x") now\n00:00:01.9-00:00:03.1\t'-B\t'+1 or @me\n`,
  );
});

test('Markdown keeps markup as text', () => {
  expect(write('md', spokenIn('en', '1. *a* <b> [c](http://d)'), { times: 'none', speakers: false })).toBe(
    '# tape 1\n\n1\\. \\*a\\* \\<b\\> \\[c\\](http\\://d)\n',
  );
});

test('OHMS gets every stamp of its interval, inside the running text', () => {
  const long = assembleTranscript(
    HOUR,
    { words: [...say('one two three', 29_500), ...say('four', 95_000)], doubts: [] },
    undefined,
  );
  expect(write('ohms', long, { stampSeconds: 30 })).toBe(
    'one two [00:00:30] three\n\n[00:01:00] [00:01:30] four\n',
  );
});

test('Bengali-Loop numbers speakers as they appear, and gives an overlap to the first', () => {
  const turns = [
    { speakerId: 7, startMs: 400, endMs: 5200 },
    { speakerId: 2, startMs: 3000, endMs: 8600 },
    { speakerId: 7, startMs: 8700, endMs: 8900 },
  ];
  expect(write('csv', assembleTranscript(HOUR, { words: [], doubts: [] }, turns))).toBe(
    'start_time,end_time,speaker_id\n00:00:00,00:00:05,1\n00:00:05,00:00:09,2\n',
  );
});

test('WebVTT can carry FADGI’s fields', () => {
  expect(write('vtt', transcript, { fadgi: 'US, A --> B' }, { mediaName: 'a.wav' })).toMatch(
    /^WEBVTT\n\nNOTE\nType: caption\nLanguage: eng\nResponsible Party: US, A -> B\nMedia Identifier: tape 1\nOriginating File: a.wav\n/,
  );
});
