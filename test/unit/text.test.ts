import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spellWords } from '../../core/recognition/spelling.ts';
import { inBengaliScript } from '../../core/text/bengali.ts';
import { findLanguage } from '../../core/text/languages.ts';
import { endsSentence } from '../../core/text/words.ts';
import { spoken } from '../support/words.ts';

const SENTENCES = [
  'আমি র‍্যাব নিয়ে কথা বলছি। তুমি কোথায়?',
  '「東京で取材しました。」𠮷田さんとAIの話です',
  'It cost $5 — "about" 10%, Dr. Roy said.',
];

test('text is the same however tokens cut its bytes', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...SENTENCES),
      fc.uniqueArray(fc.integer({ min: 1, max: 40 })),
      (sentence, cuts) => {
        const bytes = Buffer.from(sentence);
        const edges = [0, ...cuts.sort((a, b) => a - b), bytes.length];
        const words = spellWords(edges.slice(1).map((end, index) => bytes.subarray(edges[index], end)));
        expect(spoken(words)).toBe(sentence.normalize('NFC'));
        words.forEach(({ fromToken, toToken }, index) => {
          expect(fromToken).toBeGreaterThanOrEqual(words[index - 1]?.toToken ?? 0);
          expect(toToken).toBeGreaterThan(fromToken);
          expect(toToken).toBeLessThanOrEqual(edges.length - 1);
        });
      },
    ),
  );
});

test('no bytes at all give U+FFFD, a control code or text that is not NFC', () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array({ maxLength: 5 }), { maxLength: 30 }), (tokens) => {
      for (const { text } of spellWords(tokens)) {
        expect(text).not.toMatch(/[\uFFFD\p{Cc}]/u);
        expect(text).toBe(text.normalize('NFC'));
      }
    }),
  );
});

test('Japanese is cut into words with their punctuation, and gains no space', () => {
  const words = spellWords([Buffer.from('「東京で取材。」次は大阪')]);
  expect(words.map((word) => word.text)).toEqual(['「東京', 'で', '取材。」', '次', 'は', '大阪']);
});

test('punctuation tokens are not part of the time of a word', () => {
  const words = spellWords([' Yes', ',', ' Dh', 'aka', '.'].map((token) => Buffer.from(token)));
  expect(words).toEqual([
    { text: ' Yes,', fromToken: 0, toToken: 1 },
    { text: ' Dhaka.', fromToken: 2, toToken: 4 },
  ]);
});

test('Devanagari is respelt in Bengali script, and Bengali and the danda are left alone', () => {
  expect(inBengaliScript('विषय जानानो हय।')).toBe('বিষয় জানানো হয়।'.normalize('NFC'));
  expect(inBengaliScript('\u09b5িশ\u09d8')).toBe('বিশ');
  expect(inBengaliScript(SENTENCES[0])).toBe(SENTENCES[0].normalize('NFC'));
});

test('sentence ends', () => {
  expect(['done.', 'কথা।', '取材。」', 'why?"', 'I.'].filter((word) => !endsSentence(word))).toEqual([]);
  expect([' Dr.', 'U.S.', 'J.', 'and,', '3.5'].filter(endsSentence)).toEqual([]);
});

test.each([
  ['bn', ['bn', 'BN', 'ben', 'bn-BD', 'Bengali', 'bangla', 'বাংলা']],
  ['ja', ['ja_JP', ' Japanese ', 'jpn', '日本語']],
  ['jw', ['jw', 'jv', 'Javanese']],
  [undefined, ['', 'xx', 'klingon', 'constructor', 'en US']],
])('the language %s as people type it', (code, spellings) => {
  expect(spellings.map(findLanguage)).toEqual(spellings.map(() => code));
});
