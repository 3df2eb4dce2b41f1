import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inventedWords } from '../../core/recognition/inventions.ts';
import { endsInLoop, loopedWords } from '../../core/recognition/loops.ts';
import { recogniseChunk } from '../../core/recognition/recover.ts';
import { crop, extent } from '../../core/spans.ts';
import { say, span, spoken } from '../support/words.ts';

describe('loops', () => {
  test('decoding stops in a cycle, but not at a Bengali word said three times', () => {
    const word = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
    expect(endsInLoop([99, ...Array(5).fill(word).flat()])).toBe(true);
    expect(endsInLoop([...Array(40).keys(), ...word, ...word, ...word])).toBe(false);
  });

  test.each(['no no no no no', 'ধীরে ধীরে ধীরে', 'tear down the fence tear down the fence'])(
    'really said: %s',
    (text) => {
      expect(loopedWords(say(text), false).size).toBe(0);
    },
  );

  test.each(['we went home', 'আমি বাড়ি যাব'])('copies that take no time are removed: %s', (phrase) => {
    const copies = say(`${phrase} ${phrase} ${phrase}`, 900, { eachMs: 20 });
    expect([...loopedWords([...say(phrase), ...copies], false)]).toEqual(copies);
  });

  test('a word stuck on a syllable is removed, and a long number is not', () => {
    expect(spoken(loopedWords(say(`সে ${'রা'.repeat(15)} 1000000000000`), false))).toBe('রা'.repeat(15));
  });
});

describe('stock phrases', () => {
  const speech = [span(0, 10_000)];
  const removed = (words, evidence = {}) =>
    spoken(
      inventedWords(words, { sounding: speech, certain: speech, noSpeechProbability: 0.1, ...evidence }),
    );

  test.each(['Thank you.', 'Thanks for watching!', 'ধন্যবাদ।', 'ご視聴ありがとうございました。'])(
    '%s',
    (phrase) => {
      const before = say('That was all of it.');
      const said = [...before, ...say(phrase, 1500, { eachMs: 700 })];
      expect(removed(said)).toBe('');
      expect(removed(said, { certain: [span(0, 1500)] })).toBe(phrase);
      const squeezed = [...before, ...say(phrase, 1500, { eachMs: 20 }), ...say('Next day.', 1560)];
      expect(removed(squeezed)).toBe(phrase);
    },
  );

  test('unsure words stay over certain speech, and go over doubtful noise', () => {
    const mumbled = say('it was in the old shed', 0, { eachMs: 600, probability: 0.2 });
    expect(removed(mumbled)).toBe('');
    expect(removed(mumbled, { certain: [] })).toBe(spoken(mumbled));
  });
});

describe('speech that gets no words', () => {
  const truth = say(Array.from({ length: 90 }, (_, index) => `w${index}`).join(' '));
  const whole = [extent(truth)];
  const recognise = (reply) =>
    recogniseChunk(whole, {
      speech: { spans: whole, certain: whole, sounding: whole },
      isTranslation: false,
      hear: async (chunk) => ({
        isComplete: true,
        noSpeechProbability: 0,
        ...reply(truth.filter((word) => crop(chunk, word).length > 0)),
      }),
    });

  test('is continued after the token limit, without the word that was cut', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 14, max: 89 }), async (limit) => {
        const result = await recognise((words) =>
          words.length > limit
            ? { words: [...words.slice(0, limit), { ...words[limit], text: ' w' }], isComplete: false }
            : { words },
        );
        expect(result).toEqual({ words: truth, doubts: [] });
      }),
    );
  });

  test('is heard again after an early stop, or a skipped sentence', async () => {
    expect((await recognise((words) => ({ words: words.slice(0, 25) }))).words).toEqual(truth);
    expect(
      (await recognise((words) => ({ words: words.length > 50 ? words.toSpliced(20, 15) : words }))).words,
    ).toEqual(truth);
  });

  test('is heard again when a loop was spread over it', async () => {
    const looping = [
      ...truth.slice(0, 12),
      ...say(Array(20).fill('w9 w10 w11').join(' '), 3600, { eachMs: 380 }),
    ];
    const result = await recognise((words) =>
      words.length === 90 ? { words: looping, isComplete: false } : { words },
    );
    expect(result.words).toEqual(truth);
    expect(result.doubts.map((doubt) => doubt.kind)).toEqual(['loop']);
  });

  test('is tried in halves when the whole gives nothing', async () => {
    expect((await recognise((words) => ({ words: words.length > 50 ? [] : words }))).words).toEqual(truth);
  });

  test('is reported when nothing helps', async () => {
    const { words, doubts } = await recognise(() => ({ words: [] }));
    expect(words).toEqual([]);
    expect(new Set(doubts.map((doubt) => doubt.kind))).toEqual(new Set(['no-text']));
    expect(extent(doubts)).toEqual(whole[0]);
  });
});
