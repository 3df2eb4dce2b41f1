import { groupBy, last, splitRuns } from '../lists.ts';
import { argmax } from '../numbers.ts';
import { mapSpeakers } from '../scoring/speaker-errors.ts';
import {
  byStart,
  crop,
  extent,
  intersect,
  lengthMs,
  middleMs,
  subtract,
  union,
  type Span,
} from '../spans.ts';
import { sideBySide } from '../text/matching.ts';
import { separatorBetween, spokenForm, type TextRange } from '../text/words.ts';
import { remembered } from '../remembered.ts';
import {
  byTime,
  isInside,
  newId,
  newSpeaker,
  newTurn,
  withParagraphs,
  type Draft,
  type DraftParagraph,
} from './draft.ts';
import { lineStarts, type TextChange } from './lines.ts';
import { lanesOf, nextSpeakerId, reassignWords } from './speakers.ts';
import { replaceText } from './typing.ts';

/** A word, with its place in the whole text. */
interface Token extends Span, TextRange {
  readonly text: string;
  /** What stands between it and the word before, if that is in the same paragraph. */
  readonly gap: string | undefined;
  readonly paragraph: DraftParagraph;
}

/** A place where two drafts disagree. */
export interface Difference extends Span {
  readonly kind: 'text' | 'speaker';
  /** For text, the numbers of the words that differ in each draft. */
  readonly words: readonly [TextRange, TextRange];
}

export const tokensOf = remembered(({ paragraphs }: Draft): Token[] => {
  const starts = lineStarts(paragraphs);
  return paragraphs.flatMap((paragraph, index) =>
    paragraph.words.map(({ from, to, startMs, endMs }, place) => ({
      from: starts[index] + from,
      to: starts[index] + to,
      startMs,
      endMs,
      text: paragraph.text.slice(from, to),
      gap: place > 0 ? paragraph.text.slice(paragraph.words[place - 1].to, from) : undefined,
      paragraph,
    })),
  );
});

export const textOfTokens = (tokens: readonly Token[]): string =>
  tokens
    .map(
      ({ gap, text }, index) =>
        (index === 0 ? '' : (gap ?? separatorBetween(tokens[index - 1].text, text))) + text,
    )
    .join('');

/** Unless `isExact`, punctuation and letter case make no difference. */
export function textDifferences(left: Draft, right: Draft, isExact: boolean): Difference[] {
  const keyOf = ({ text }: Token): string => (isExact ? text : spokenForm(text)).normalize('NFC');
  const places = [0, 0];
  return sideBySide(tokensOf(left), tokensOf(right), keyOf).flatMap(({ a, b, isMatch }) => {
    const [inLeft, inRight] = [a, b].map(({ length }, side) => ({
      from: places[side],
      to: (places[side] += length),
    }));
    if (isMatch) return [];
    return { kind: 'text', ...extent(union(a.length > 0 ? a : b)), words: [inLeft, inRight] } as const;
  });
}

/** Annotators place an edge differently by less than this. */
const SHORTEST_DISPUTE_MS = 600;
const NO_WORDS = { from: 0, to: 0 };

/** Where they name different people. Where one has no text, also where only one hears someone. */
function speakerDifferences(left: Draft, right: Draft): Difference[] {
  if (left.turns.length === 0 || right.turns.length === 0) return [];
  const [ids, own] = [mapSpeakers(left.turns, right.turns), lanesOf(left.turns)];
  const theirs = new Map([...lanesOf(right.turns)].map(([id, lane]) => [ids.get(id) ?? -id, lane]));
  const beyond = (some: typeof own, others: typeof own): Span[] =>
    union([...some].flatMap(([id, lane]) => subtract(lane, others.get(id) ?? [])));
  const [onlyLeft, onlyRight] = [beyond(own, theirs), beyond(theirs, own)];
  const haveText = left.paragraphs.length > 0 && right.paragraphs.length > 0;
  return union(haveText ? intersect(onlyLeft, onlyRight) : [...onlyLeft, ...onlyRight])
    .filter((span) => lengthMs(span) >= SHORTEST_DISPUTE_MS)
    .map((span) => ({ kind: 'speaker', ...span, words: [NO_WORDS, NO_WORDS] }));
}

export const differencesBetween = (left: Draft, right: Draft, isExact: boolean): Difference[] =>
  [
    ...(left.paragraphs.length > 0 && right.paragraphs.length > 0
      ? textDifferences(left, right, isExact)
      : []),
    ...speakerDifferences(left, right),
  ].sort(byStart);

/** Makes `draft` read as `source` does at some of its words, or between two. It may have been edited since. */
export function takeText(draft: Draft, source: Draft, words: TextRange, isExact: boolean): Draft {
  const [own, theirs] = [tokensOf(draft), tokensOf(source)];
  const changes = textDifferences(draft, source, isExact)
    .filter(({ words: [, { from, to }] }) => from <= words.to && to >= words.from)
    .flatMap(({ words: [old, { from, to }] }) =>
      old.from === old.to
        ? insertion(own[old.from - 1], own.at(old.from), theirs.slice(from, to))
        : replacements(own.slice(old.from, old.to), own.at(old.to), theirs.slice(from, to)),
    );
  if (changes.length === 0) return draft;
  const blank = new Set(draft.paragraphs.filter(({ text }) => !text.trim()).map(({ id }) => id));
  const typed = replaceText(draft, changes, source);
  return withParagraphs(
    typed,
    typed.paragraphs.filter(({ id, text }) => text.trim() || blank.has(id)),
  );
}

/** Between two paragraphs, the words go to the one that they are nearer to. */
function insertion(before: Token | undefined, after: Token | undefined, taken: readonly Token[]): TextChange {
  const text = textOfTokens(taken);
  const isNearerAfter =
    after &&
    before &&
    after.gap === undefined &&
    after.startMs - last(taken).endMs < taken[0].startMs - before.endMs;
  if (before && !isNearerAfter)
    return { from: before.to, to: before.to, insert: separatorBetween(before.text, text) + text };
  const from = after?.from ?? 0;
  return { from, to: from, insert: text + (after ? separatorBetween(text, after.text) : '') };
}

/** Paragraphs stay apart: each gets the words that were said in its time. */
function replacements(
  old: readonly Token[],
  after: Token | undefined,
  taken: readonly Token[],
): TextChange[] {
  const parts = splitRuns(old, (token) => token.gap === undefined);
  let part = 0;
  const shares = groupBy(taken, (token) => {
    while (part + 1 < parts.length && parts[part + 1][0].startMs <= middleMs(token)) part++;
    return part;
  });
  return parts.map((tokens, index) => {
    const [{ from, gap }, { to }, share] = [tokens[0], last(tokens), shares.get(index)];
    if (share) return { from, to, insert: textOfTokens(share) };
    const next = index === parts.length - 1 ? (after?.gap ?? '') : '';
    return gap === undefined
      ? { from, to: to + next.length, insert: '' }
      : { from: from - gap.length, to, insert: '' };
  });
}

/** Gives a stretch of `draft` to whoever talks there in `source`. Someone whom it does not know is added. */
export function takeSpeakers(draft: Draft, source: Draft, span: Span): Draft {
  const ids = mapSpeakers(draft.turns, source.turns);
  const lanes = [...lanesOf(source.turns)]
    .map(([id, lane]) => ({ id, spans: crop(lane, span) }))
    .filter(({ spans }) => spans.length > 0);
  const added = lanes
    .filter(({ id }) => !ids.has(id))
    .flatMap(({ id }, index) => {
      const name = source.speakers.find((speaker) => speaker.id === id)?.name ?? '';
      const namesake = draft.speakers.find((speaker) => name && speaker.name === name);
      const speaker = namesake ?? { ...newSpeaker(nextSpeakerId(draft) + index), name };
      ids.set(id, speaker.id);
      return namesake ? [] : speaker;
    });
  const taken = lanes.flatMap(({ id, spans }) =>
    spans.map((each) => newTurn({ ...each, speakerId: ids.get(id) ?? id }, true)),
  );
  const isHit = (turn: Span): boolean => crop([span], turn).length > 0;
  const rests = subtract(draft.turns.filter(isHit), [span]).map((rest) => ({ ...rest, id: newId() }));
  const turns = [...draft.turns.filter((turn) => !isHit(turn)), ...rests, ...taken].sort(byTime);
  return reassignWords(
    { ...draft, speakers: [...draft.speakers, ...added], turns },
    isHit,
    (word, { speakerId }) => {
      const talkers = taken.filter((turn) => isInside(word, turn));
      return talkers.at(Math.max(argmax(talkers.map((turn) => Number(turn.speakerId === speakerId))), 0))
        ?.speakerId;
    },
  );
}
