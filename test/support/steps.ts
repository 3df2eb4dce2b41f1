import fc from 'fast-check';
import { moveTurnEdge, moveWordEdge } from '../../core/editing/boundaries.ts';
import { selectedSpan } from '../../core/editing/lines.ts';
import { setChecked } from '../../core/editing/marks.ts';
import { insertParagraph, replacePassage } from '../../core/editing/passages.ts';
import { relabel } from '../../core/editing/relabel.ts';
import { addSpeaker, assignSpeaker, mergeSpeakers } from '../../core/editing/speakers.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { textIn, typedText } from './drafts.ts';
import { say } from './words.ts';

const pick = (items, number) => items[number % items.length];
const timeIn = (draft, number) => (number * 97) % draft.durationMs;
const edgeBy = (number) => (number % 2 ? 'startMs' : 'endMs');

export function someRange(draft, { x, y }) {
  const { length } = textIn(draft);
  const from = x % (length + 1);
  return { from, to: Math.min(from + (y % 3 ? y % 4 : y % 40), length) };
}

const onSelection = (change) => (draft, step) => {
  const span = selectedSpan(draft, someRange(draft, step));
  return span ? change(draft, span, step) : draft;
};

const STEPS = {
  type: (draft, step, reference) =>
    replaceText(draft, [{ ...someRange(draft, step), insert: step.text }], reference),
  assign: (draft, step) => assignSpeaker(draft, someRange(draft, step), 1 + (step.z % 3)),
  add: addSpeaker,
  merge: (draft, { x, y }) => mergeSpeakers(draft, 1 + (x % 3), 1 + (y % 3)),
  check: onSelection((draft, span, { z }) => setChecked(draft, span, z % 3 > 0)),
  retranscribe: onSelection((draft, span) =>
    replacePassage(draft, span, { words: say('new words', span.startMs, { eachMs: 100 }), doubts: [] }),
  ),
  insert: (draft, { x }) =>
    insertParagraph(draft, { startMs: timeIn(draft, x), endMs: timeIn(draft, x) + 1 }),
  dragWord(draft, { x, y, z }) {
    const word = pick(
      draft.paragraphs.flatMap(({ words }) => words),
      x,
    );
    return word ? moveWordEdge(draft, word, edgeBy(y), word.startMs + z - 500) : draft;
  },
  dragTurn: (draft, { x, y, z }) =>
    moveTurnEdge(draft, pick(draft.turns, x)?.id, edgeBy(y), timeIn(draft, z), y % 3 === 0),
  relabel(draft, { x }) {
    const cutMs = 1 + timeIn(draft, x);
    const turns = [
      { speakerId: 1, startMs: 0, endMs: cutMs },
      { speakerId: 2, startMs: cutMs, endMs: draft.durationMs + 1 },
    ];
    return relabel(draft, turns);
  },
};

const number = fc.noBias(fc.nat(1000));

/** Anything that a person can do to a draft, typing most of all. */
export const anySteps = fc.array(
  fc.record({
    name: fc.constantFrom(...Object.keys(STEPS), ...Array(8).fill('type')),
    x: number,
    y: number,
    z: number,
    text: typedText,
  }),
  { maxLength: 12, size: 'max' },
);

export const takeStep = (draft, step, reference = draft) => STEPS[step.name](draft, step, reference);
