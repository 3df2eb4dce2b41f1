import { ChangeSet, Text } from '@codemirror/state';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { moveTurnEdge, moveWordEdge } from '../../core/editing/boundaries.ts';
import { draftOf, transcriptOf } from '../../core/editing/draft.ts';
import { applyEdit, composeEdits, editBetween, invertEdit } from '../../core/editing/edit.ts';
import { textChanges } from '../../core/editing/lines.ts';
import { checkedShare, citation, marksOf, setChecked, utterancesIn } from '../../core/editing/marks.ts';
import { insertParagraph, replacePassage } from '../../core/editing/passages.ts';
import { relabel } from '../../core/editing/relabel.ts';
import { concernsOf } from '../../core/editing/review.ts';
import { assignSpeaker, changeSpeaker, mergeSpeakers } from '../../core/editing/speakers.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { assembleTranscript } from '../../core/assembly.ts';
import { matchItems } from '../../core/text/matching.ts';
import {
  conversation,
  expectLaws,
  labelled,
  rangeIn,
  replace,
  talk,
  textIn,
  timed,
} from '../support/drafts.ts';
import { anySteps, someRange, takeStep } from '../support/steps.ts';
import { say, span } from '../support/words.ts';
import { clockTime } from '../../core/formats/clock.ts';

const LINES = ['When did you start?', 'In the winter, after the grate flood. We taped it.', 'Thank you.'];
const START = talk(...LINES);

test('any steps keep the laws, and together make one edit', () => {
  fc.assert(
    fc.property(anySteps, (steps) => {
      let [draft, reference, whole] = [START, START, editBetween(START, START)];
      for (const step of steps) {
        const next = takeStep(draft, step, reference);
        expectLaws(draft, next);
        if (step.name === 'type') {
          const { from, to } = someRange(draft, step);
          expect(textIn(next)).toBe(textIn(draft).slice(0, from) + step.text + textIn(draft).slice(to));
        } else reference = next;
        if (!['type', 'retranscribe'].includes(step.name))
          expect(textIn(next).replace(/\s/g, '')).toBe(textIn(draft).replace(/\s/g, ''));
        const before = Text.of(textIn(draft).split('\n'));
        expect(ChangeSet.of(textChanges(draft, next), before.length).apply(before).toString()).toBe(
          textIn(next),
        );
        [draft, whole] = [next, composeEdits(whole, editBetween(draft, next))];
      }
      expect(applyEdit(START, whole)).toEqual(draft);
      expect(applyEdit(draft, invertEdit(whole))).toEqual(START);
    }),
  );
});

describe('typing', () => {
  const typeKeys = (draft, at, keys) =>
    [...keys].reduce(
      (typed, insert, index) => replaceText(typed, [{ from: at + index, to: at + index, insert }], START),
      draft,
    );

  test('a respelt word keeps its time, and is no longer in doubt', () => {
    const fixed = replace(START, 'grate', 'Great');
    expect(timed(fixed)).toEqual(timed(START).map((word) => word.replace('grate', 'Great')));
    expect(fixed.paragraphs[1].words.map(({ probability }) => probability).slice(4, 7)).toEqual([
      0.9, 1, 0.9,
    ]);
  });

  test('a paragraph that is cleared and typed again, key by key, gets its times back', () => {
    const retyped = typeKeys(
      replace(START, LINES[1], ''),
      rangeIn(START, LINES[1]).from,
      LINES[1].replace('grate', 'great'),
    );
    expect(timed(retyped)).toEqual(timed(START).map((word) => word.replace('grate', 'great')));
    expect(retyped.paragraphs[1].speakerId).toBe(2);
  });

  test('added words move no other word', () => {
    const added = typeKeys(
      typeKeys(START, rangeIn(START, 'Thank').from, 'Oh well. '),
      rangeIn(START, 'start').from,
      'first ',
    );
    expect(timed(added).filter((word) => !/^(Oh|well|first)/.test(word))).toEqual(timed(START));
    expect(timed(added)).toContain('first 1750-1900');
    expect(timed(added).slice(-4, -2)).toEqual(['Oh 6570-6780', 'well. 6780-7200']);
  });

  test('splitting and joining keep every time, and deleting a paragraph keeps the next speaker', () => {
    const split = replace(START, ' We', '\nWe');
    expect(labelled(split).slice(1, 3)).toEqual([
      '2: In the winter, after the grate flood.',
      '2: We taped it.',
    ]);
    expect(timed(split)).toEqual(timed(START));
    expect(timed(replace(START, '?\nIn', '? In'))).toEqual(timed(START));
    expect(labelled(replace(START, `${LINES[0]}\n`, ''))).toEqual([`2: ${LINES[1]}`, `1: ${LINES[2]}`]);
  });

  test('a corrected copy pasted over everything keeps times and speakers', () => {
    const pasted = replace(
      START,
      textIn(START),
      textIn(START).replace('grate', 'great').replace('did you', 'did we'),
    );
    expect(pasted.paragraphs.map(({ speakerId }) => speakerId)).toEqual([1, 2, 1]);
    expect(timed(pasted).map((word) => word.split(' ')[1])).toEqual(
      timed(START).map((word) => word.split(' ')[1]),
    );
  });

  test('Japanese gains no spaces, and words beyond the change keep their times', () => {
    const words = ['東京', 'で', '主催', 'を', 'しま', 'した。'].map((text, index) => ({
      text,
      ...span(500 * index, 500 * index + 400),
      probability: 0.9,
      language: 'ja',
    }));
    const draft = draftOf(assembleTranscript(4000, { words, doubts: [] }, undefined));
    const fixed = replace(draft, '主催', '取材');
    expect(textIn(fixed)).toBe('東京で取材をしました。');
    expect(timed(fixed)).toEqual(timed(draft).map((word) => word.replace('主催', '取材')));
  });

  test('missed speech is typed where it was said', () => {
    const opened = insertParagraph(START, span(2400, 3000));
    expect(timed(typeKeys(opened, LINES[0].length + 1, 'Hm'))[4]).toBe('Hm 2400-2610');
  });
});

test('long lists are matched by their anchors', () => {
  const a = Array.from({ length: 20_000 }, (_, index) => String((index * index) % 1009));
  const b = a.filter((_, index) => index % 10 !== 3).map((item, index) => (index % 17 === 0 ? 'x' : item));
  const matches = matchItems(a, b);
  expect(matches.length).toBeGreaterThan(0.9 * b.length);
  expect(
    matches.every(
      ([x, y], index) =>
        a[x] === b[y] && (index === 0 || (x > matches[index - 1][0] && y > matches[index - 1][1])),
    ),
  ).toBe(true);
});

describe('speakers', () => {
  test("a sentence's end joins the paragraph of the speaker that it is given to, with its turn", () => {
    const moved = assignSpeaker(START, rangeIn(START, 'We taped it.'), 1);
    expect(labelled(moved).slice(1)).toEqual([
      '2: In the winter, after the grate flood.',
      '1: We taped it. Thank you.',
    ]);
    expect(moved.turns.map(({ speakerId, endMs }) => [speakerId, endMs])).toEqual([
      [1, 2200],
      [2, 5300],
      [1, 6200],
      [1, 7800],
    ]);
  });

  test('merging keeps the only name', () => {
    const merged = mergeSpeakers(changeSpeaker(START, 2, { name: 'Rahim' }), 2, 1);
    expect(transcriptOf(merged).speakers).toEqual([{ id: 1, name: 'Rahim' }]);
    expect(new Set([...merged.turns, ...merged.paragraphs].map(({ speakerId }) => speakerId))).toEqual(
      new Set([1]),
    );
  });

  test('new turns keep text, names and manual assignments', () => {
    const corrected = assignSpeaker(
      changeSpeaker(replace(START, 'grate', 'great'), 2, { name: 'Rahim' }),
      rangeIn(START, 'Thank you.'),
      2,
    );
    const found = [
      [3, 1000, 2200],
      [1, 3200, 5300],
      [2, 5300, 7800],
    ].map(([speakerId, startMs, endMs]) => ({ speakerId, startMs, endMs }));
    const relabelled = relabel(corrected, found);
    expect(labelled(relabelled)).toEqual([
      `1: ${LINES[0]}`,
      '2: In the winter, after the great flood.',
      '3: We taped it.',
      '2: Thank you.',
    ]);
    expect(relabelled.speakers.map(({ name }) => name)).toEqual(['', 'Rahim', '']);
  });

  test('untouched text is labelled as the command line would', () => {
    const { turns, durationMs } = conversation(...LINES);
    const words = [say(LINES[0], 1000), say(LINES[1], 3200), say(LINES[2], 7200)].flat();
    const unlabelled = draftOf(assembleTranscript(durationMs, { words, doubts: [] }, undefined));
    expect(labelled(relabel(unlabelled, turns))).toEqual(labelled(START));
  });
});

describe('boundaries', () => {
  test("a word's neighbour follows a shared edge", () => {
    expect(timed(moveWordEdge(START, span(1300, 1600), 'endMs', 1700)).slice(1, 3)).toEqual([
      'did 1300-1700',
      'you 1700-1900',
    ]);
  });

  test('a turn takes the words that it is dragged over, unless it is to overlap', () => {
    const { id } = START.turns[0];
    expect(labelled(moveTurnEdge(START, id, 'endMs', 4100, false)).slice(0, 2)).toEqual([
      `1: ${LINES[0]} In the winter,`,
      '2: after the grate flood. We taped it.',
    ]);
    const overlapping = moveTurnEdge(START, id, 'endMs', 4100, true);
    expect(labelled(overlapping)).toEqual(labelled(START));
    expect(concernsOf(overlapping)).toMatchObject([{ kind: 'overlap', startMs: 3200, endMs: 4100 }]);
  });
});

describe('review', () => {
  test('a range that is transcribed again leaves corrections and speakers around it', () => {
    const corrected = setChecked(replace(START, 'taped', 'recorded'), span(3200, 6200), true);
    const again = replacePassage(corrected, span(4100, 5300), {
      words: say('after a great flood.', 4100),
      doubts: [],
    });
    expect(labelled(again)).toEqual([
      `1: ${LINES[0]}`,
      '2: In the winter, after a great flood. We recorded it.',
      `1: ${LINES[2]}`,
    ]);
    expect(marksOf(again.marks, 'checked')).toMatchObject([span(3200, 4100), span(5300, 6200)]);
  });

  test('each kind of concern is found, until it is checked', () => {
    const words = [
      ...say('আমি office যাই।', 0, { language: 'bn' }),
      ...say('यह गलत', 900, { language: 'bn' }),
      ...say('maybe so', 3000, { probability: 0.2 }),
      ...say('Yes.', 9000),
    ];
    const doubts = [
      { kind: 'no-text', text: '', ...span(5000, 6000) },
      { kind: 'loop', text: 'la la', ...span(6000, 7000) },
    ];
    const turns = [
      { speakerId: 1, ...span(0, 3600) },
      { speakerId: 2, ...span(9500, 9900) },
    ];
    const draft = draftOf(assembleTranscript(10_000, { words, doubts }, turns));
    expect(concernsOf(draft).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
      'script यह गलत',
      'confidence maybe so',
      'no-text ',
      'loop la la',
      'speaker Yes.',
    ]);
    const checked = setChecked(draft, span(0, 7000), true);
    expect(concernsOf(checked)).toHaveLength(1);
    expect(checkedShare(checked.paragraphs, marksOf(checked.marks, 'checked'))).toBeCloseTo(2100 / 2400);
  });

  test('a quote is cited from the corrected text', () => {
    const utterances = utterancesIn(replace(START, 'grate', 'great'), span(4400, 5300));
    expect(citation(utterances, () => 'Rahim', 'tape 7', clockTime)).toBe(
      '“the great flood.” — Rahim, tape 7, 00:00:04',
    );
  });
});
