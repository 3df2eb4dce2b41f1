import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftOf, transcriptOf, wordAt, wordsIn } from '../../core/editing/draft.ts';
import { setMarked } from '../../core/editing/marks.ts';
import {
  replacePassage,
  withEarlierText,
  withMachineText,
  withOtherText,
} from '../../core/editing/passages.ts';
import { changeSpeaker, mergeSpeakers } from '../../core/editing/speakers.ts';
import { disclose } from '../../core/editing/withholding.ts';
import { WRITERS } from '../../core/writers/writers.ts';
import { labelled, replace, talk, timed } from '../support/drafts.ts';
import { read, write } from '../support/formats.ts';
import { spokenIn } from '../support/projects.ts';
import { say, span } from '../support/words.ts';

const original = talk('I saw the minister take it', 'Thank you Rahima');
const withheld = changeSpeaker(setMarked(original, 'off-record', span(1600, 2200), true), 1, {
  name: 'Rahima Khatun',
  pseudonym: 'Source A',
});

test('no format holds a withheld word or a hidden name', () => {
  const draft = {
    ...withheld,
    marks: [...withheld.marks, { id: 1, kind: 'loop', note: 'minister', ...span(2000, 2600) }],
  };
  const disclosure = disclose(draft, false);
  expect(labelled(disclosure.draft)).toEqual(['1: I saw', '1: take it', '2: Thank you Source A']);
  expect(disclosure.silenced).toEqual([span(1600, 2200)]);
  const name = disclosure.disguise('2024_rahima-khatun.wav');
  expect(name).toBe('2024_Source A.wav');
  for (const format of Object.keys(WRITERS))
    expect(
      write(format, transcriptOf(disclosure.draft), { fadgi: '' }, { name, mediaName: name }),
    ).not.toMatch(/minister|rahima|khatun/i);
});

test('what is withheld stays so through restoring, merging, importing and transcribing again', () => {
  const later = [
    withEarlierText(withheld, changeSpeaker(original, 1, { name: 'Rahima Khatun' })),
    withMachineText(withheld, original),
    withOtherText(withheld, original),
    mergeSpeakers(withheld, 1, 2),
    replacePassage(withheld, span(900, 2900), { words: say('I saw the minister take it', 1000), doubts: [] }),
  ];
  for (const draft of later)
    expect(labelled(disclose(draft, false).draft).join()).not.toMatch(/minister|Rahima/);
});

test.each([
  ['en', 'Will Hay', 'Will Hay will say Hay is Hayward', 'X will say X is Hayward'],
  ['bn', 'রহিমা', 'রহিমাকে বললাম', 'Xকে বললাম'],
  ['ja', '田中 太郎', '田中太郎と田中さん', 'XとXさん'],
])('a name is hidden in %s text', (language, name, text, hidden) => {
  const { draft } = disclose(
    changeSpeaker(draftOf(spokenIn(language, text)), 1, { name, pseudonym: 'X' }),
    false,
  );
  expect(draft.paragraphs[0].text).toBe(hidden);
  expect(
    timed(draft)
      .map((word) => word.split(' ')[0])
      .join(''),
  ).toBe(hidden.replaceAll(' ', ''));
});

test('every word that is left out is silenced whole, and every other is kept', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(5000), fc.integer({ min: 1, max: 900 })), { maxLength: 4 }),
      (spans) => {
        const marked = spans.reduce(
          (draft, [from, length]) => setMarked(draft, 'off-record', span(from, from + length), true),
          original,
        );
        const { draft, silenced } = disclose(marked, false);
        for (const word of timed(original)) {
          const [startMs, endMs] = word.match(/\d+/g).map(Number);
          expect(timed(draft).includes(word)).toBe(
            !silenced.some((each) => each.startMs <= startMs && endMs <= each.endMs),
          );
        }
      },
    ),
  );
});

test('paragraphs that overlap are found, lit and retyped, each on its own times', () => {
  const draft = draftOf(
    read('a.csv', 'start,end,speaker,text\n0,8,A,aa bb cc dd\n1,2,B,mm\n3,3.5,B,ok\n').prose,
  );
  expect([...wordsIn(draft, span(6500, 7500))].map(({ word }) => word.startMs)).toEqual([6000]);
  expect([1500, 2500, 3200, 5000].map((timeMs) => wordAt(draft, timeMs).paragraphIndex)).toEqual([
    1, 0, 2, 0,
  ]);
  const typed = replace(draft, 'dd', 'dd ee');
  expect(typed.paragraphs[0].words.map(({ startMs }) => startMs)).toEqual(
    typed.paragraphs[0].words.map(({ startMs }) => startMs).sort((a, b) => a - b),
  );
  expect(typed.paragraphs[0].endMs).toBeGreaterThan(7000);
});
