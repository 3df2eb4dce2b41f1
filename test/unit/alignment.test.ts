import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignedTranscript, alignScript, withForcedTimes } from '../../core/alignment/align.ts';
import { readScript } from '../../core/alignment/script.ts';
import { heldOut, trainingChunks } from '../../core/corpus/training-chunks.ts';
import { draftOf } from '../../core/editing/draft.ts';
import { range } from '../../core/numbers.ts';
import { lengthMs, union } from '../../core/spans.ts';
import { expectLaws, typedText } from '../support/drafts.ts';
import '../support/seed.ts';
import { say, span, spoken } from '../support/words.ts';

function align(text, heard, durationMs = 60_000) {
  const rough = alignScript(readScript(text), heard, union(heard), durationMs);
  return alignedTranscript(
    durationMs,
    { ...rough, words: withForcedTimes(rough.words, new Map(), durationMs) },
    undefined,
  );
}
const linesOf = ({ paragraphs, speakers }) =>
  paragraphs.map(({ speakerId, text }) => `${speakers[speakerId - 1]?.name}|${text}`);

test('names, wrapped lines and stamps are read as people type them', () => {
  const text =
    'Ann Lee: It was\r\nlate.\r\n\r\n[00:01:02] BOB:\r\nYes.\r\nVery late.\r\n田中：そうです。\r\nAnn Lee: No.';
  expect(linesOf(align(text, []))).toEqual([
    'Ann Lee|It was late.',
    'BOB|Yes.',
    'BOB|Very late.',
    '田中|そうです。',
    'Ann Lee|No.',
  ]);
  expect(align('We met.\nOne thing: it rained.\nWe left.', []).speakers).toEqual([]);
});

test("WhisperAlign's rules: keep, borrow, interpolate, drop", () => {
  const heard = [...say('we saw the colour um red', 0), ...say('boats', 3000)];
  const [{ words, text }] = align('We saw the color red on boats.', heard).paragraphs;
  expect(text).toBe('We saw the color red on boats.');
  expect(words.map(({ startMs, estimated }) => (estimated ? `~${startMs}` : startMs))).toEqual([
    0,
    300,
    600,
    900,
    1500,
    '~1800',
    3000,
  ]);
});

test('a skipped passage and one that was never said are doubts, and move nothing else', () => {
  const heard = say('one two three and then came a very long aside here four five six seven eight nine');
  const { doubts, paragraphs } = align(
    'one two three four five six but nobody ever spoke these extra words seven eight nine',
    heard,
  );
  expect(doubts.map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    'no-text: and then came a very long aside here',
    'unsaid: but nobody ever spoke these extra words',
  ]);
  expect(paragraphs[0].words.at(-3).startMs).toBe(heard.at(-3).startMs);
});

test('any text against any hearing gives a sound draft with all of the text', () => {
  const hearing = fc.array(fc.constantFrom('a', 'the', 'tape', 'top', '東京'), { maxLength: 12 });
  fc.assert(
    fc.property(fc.array(typedText, { maxLength: 5 }), hearing, (parts, words) => {
      const text = `so ${parts.join('').replace(/[\n.。“😀-]/gu, ' ')}`.normalize('NFC');
      const draft = draftOf(align(text, words.length > 0 ? say(words.join(' '), 500) : []));
      expect(
        draft.paragraphs
          .map((paragraph) => paragraph.text)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''));
      expectLaws(draft, draft);
    }),
  );
});

const talk = (count, fields = {}) =>
  say(
    range(count)
      .map((index) => `w${index}`)
      .join(' '),
    1000,
    { probability: 1 },
  ).map((word) => ({ ...word, tokens: 1, ...fields }));
const ALL = [span(0, Infinity)];

test('chunks are 20 to 28 s of whole words, and shorter only where tokens or the checked passage require', () => {
  const chunks = trainingChunks(talk(500), ALL, false);
  expect(chunks.map(({ text }) => text).join(' ')).toBe(spoken(talk(500)));
  expect(
    chunks
      .slice(0, -1)
      .filter((chunk) => lengthMs(chunk) < 20_000 || lengthMs(chunk) > 28_000 || (chunk.endMs - 1000) % 300),
  ).toEqual([]);
  expect(
    trainingChunks(talk(100, { tokens: 11 }), ALL, false).map(({ text }) => text.split(' ').length),
  ).toEqual([40, 40, 20]);
  expect(trainingChunks(talk(500), [span(4000, 5200)], true).map(({ text }) => text)).toEqual([
    'w10 w11 w12 w13',
  ]);
  expect(trainingChunks(talk(50, { probability: 0.7 }), ALL, false)).toMatchObject([{ isPoor: true }]);
});

test('the held-out tenth is whole recordings, whole speakers, or the end of each recording', () => {
  const chunks = range(40).map((id) => ({
    id,
    recording: id < 20 ? 'a' : 'b',
    speaker: `s${id % 10}`,
    duration: 25,
  }));
  const ids = (rule) => [...heldOut(chunks, rule)].map(({ id }) => id).sort((a, b) => a - b);
  expect([ids('time'), ids('speaker'), ids('recording').length]).toEqual([
    [18, 19, 38, 39],
    [9, 19, 29, 39],
    20,
  ]);
});
