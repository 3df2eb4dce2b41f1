import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { assembleTranscript } from '../../core/assembly.ts';
import { WRITERS } from '../../core/formats/writers.ts';
import { findChromium } from '../support/chromium.ts';
import { say } from '../support/words.ts';

const HOUR = 3_600_000;
const words = [...say('Is a<b> & c --> d?', 500), ...say('আমি জানি না।', HOUR + 50, { language: 'bn' })];
const turns = [
  { speakerId: 1, startMs: 480, endMs: 2301 },
  { speakerId: 2, startMs: HOUR, endMs: HOUR + 1000 },
];
const transcript = assembleTranscript(2 * HOUR, { words, doubts: [] }, turns);

test('txt', () => {
  expect(WRITERS.txt(transcript)).toBe(
    '[00:00:00] Speaker 1: Is a<b> & c --> d?\n\n[01:00:00] Speaker 2: আমি জানি না।\n',
  );
});

test('rttm has ten fields, whatever the names', () => {
  expect(WRITERS.rttm(transcript, 'tape 1')).toBe(
    'SPEAKER tape_1 1 0.480 1.821 <NA> <NA> Speaker_1 <NA> <NA>\nSPEAKER tape_1 1 3600.000 1.000 <NA> <NA> Speaker_2 <NA> <NA>\n',
  );
});

test('srt', () => {
  expect(WRITERS.srt(transcript)).toContain(
    '\n\n2\n01:00:00,050 --> 01:00:00,950\nSpeaker 2: আমি জানি না।\n\n',
  );
});

test('json has the fields of Whisper and WhisperX, in seconds', () => {
  const { language, text, segments } = JSON.parse(WRITERS.json(transcript));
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
  expect(JSON.parse(WRITERS.json(long)).text).toBe('東京で取材'.repeat(20));
  const lines = WRITERS.srt(long)
    .match(/^\D+$/gm)
    .flatMap((cue) => cue.trim().split('\n'));
  expect(lines.join('')).toBe('東京で取材'.repeat(20));
  for (const line of lines) expect(line).toMatch(/^(?=.{1,16}$)(?:東京|で|取材)+$/);
});

test('a browser reads the WebVTT, with voices, and with markup as text', async () => {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
  try {
    const page = await browser.newPage();
    const cues = await page.evaluate(async (vtt) => {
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
    }, WRITERS.vtt(transcript));
    expect(cues).toEqual([
      [0.5, 2.3, 'Speaker 1', 'Is a<b> & c --> d?'],
      [3600.05, 3600.95, 'Speaker 2', 'আমি জানি না।'],
    ]);
  } finally {
    await browser.close();
  }
});
