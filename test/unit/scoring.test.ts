import { expect, test } from 'vitest';
import { normalise } from '../../core/scoring/normalise.ts';
import { scoreTurns } from '../../core/scoring/speaker-errors.ts';
import { scoreTexts } from '../../core/scoring/word-errors.ts';
import { range } from '../../core/numbers.ts';
// Random cases, scored by jiwer, pyannote.metrics and NIST's md-eval.
import cases from '../fixtures/scores.json';

const turnsIn = (text) =>
  text.split(' ').map((turn) => {
    const [startMs, endMs, speakerId] = turn.split(/[-:]/).map(Number);
    return { startMs, endMs, speakerId };
  });
const der = (reference, hypothesis, rules = {}, scored?) =>
  scoreTurns([{ id: '', reference: turnsIn(reference), hypothesis: turnsIn(hypothesis), scored }], {
    collarMs: 0,
    overlap: 'score',
    ...rules,
  });
const pair = (reference, hypothesis) => ({
  id: '',
  reference: [{ text: reference }],
  hypothesis: [{ text: hypothesis }],
});

test.each(cases.turns)(
  'DER agrees with pyannote.metrics and md-eval: %#',
  ({ reference, hypothesis, scored, ...rest }) => {
    const score = der(reference, hypothesis, rest, turnsIn(scored));
    [score.der, score.miss, score.falseAlarm, score.confusion].forEach((rate, index) =>
      expect(rate).toBeCloseTo(rest.pyannote[index], 3),
    );
    // md-eval pairs the speakers before it leaves anything out, and so may settle on a worse pairing.
    expect(score.der - rest.mdEval).toBeLessThan(0.01);
    if (!rest.pairsOtherwise) expect(rest.mdEval - score.der).toBeLessThan(0.01);
  },
);

test.each(cases.texts)('WER and CER agree with jiwer: %#', ({ reference, hypothesis, jiwer }) => {
  const { wer, cer } = scoreTexts([pair(reference, hypothesis)], null);
  expect([wer, cer]).toEqual(jiwer.map((rate) => expect.closeTo(rate, 3)));
});

test('an overlap can go to the first speaker, a speaker counts once, and JER weighs speakers alike', () => {
  expect(der('0-6000:1 4000-10000:2', '0-6000:7 6000-10000:8').der).toBeCloseTo(100 / 6);
  expect(der('0-6000:1 4000-10000:2', '0-6000:7 6000-10000:8', { overlap: 'first' }).der).toBe(0);
  expect(der('0-6000:1 4000-10000:1', '0-10000:2').der).toBe(0);
  expect(der('0-9000:1 9000-10000:2', '0-10000:1')).toMatchObject({ der: 10, jer: expect.closeTo(55) });
});

test('cpWER counts a word given to the wrong speaker, under any names', () => {
  const said = (...lines) => lines.map((line) => ({ speaker: line[0], text: line.slice(2) }));
  const [reference, hypothesis] = [said('A one two', 'B three four'), said('y one', 'x two three four')];
  expect(scoreTexts([{ id: '', reference, hypothesis }], 'en')).toMatchObject({ wer: 0, cpWer: 50 });
});

test('rates are pooled by length, inside an interval that narrows with more files', () => {
  const files = (count) => range(count).map((index) => (index % 2 ? pair('a b c', 'a b c') : pair('a', 'x')));
  const [few, many] = [20, 2000].map((count) => scoreTexts(files(count), 'en'));
  expect([few.wer, many.wer]).toEqual([25, 25]);
  expect([few.werInterval[0], many.werInterval[0], 25, many.werInterval[1], few.werInterval[1]]).toSatisfy(
    (rates) => rates.every((rate, index) => index === 0 || rate > rates[index - 1]),
  );
});

test.each([
  [
    'en',
    'Mr. O’Neil paid $1,250.50 in 1987 [laughs], the 21st time!',
    "mister o'neil paid one thousand two hundred fifty dollars fifty cents in nineteen eighty seven the twenty first time",
  ],
  ['bn', '১৯৭১ সালে ২৫,৩০,০০০ মানুষ।', 'উনিশশো একাত্তর সালে পঁচিশ লাখ ত্রিশ হাজার মানুষ'],
  ['bn', '২০২৪, ৩০০০০০০০ টাকা', 'দুই হাজার চব্বিশ তিন কোটি টাকা'],
  ['bn', 'র\u200d্যাব Facebook-এ, Onlineএ', 'র্যাব facebook এ online এ'],
  ['ja', '「ＡＩ」は ２０２４年（笑）、ﾃｽﾄです。', 'aiは二千二十四年テストです'],
  ['ja', '一緒に100円', '一緒に百円'],
])('%s is normalised: %s', (language, text, expected) => {
  expect(normalise(text, language)).toBe(expected.normalize('NFC'));
});
