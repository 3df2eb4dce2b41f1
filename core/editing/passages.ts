import { attribute } from '../attribution.ts';
import { last, splitRuns } from '../lists.ts';
import { buildParagraphs, excerptOf, isSameVoice, joinedText } from '../paragraphs.ts';
import type { Recognised } from '../recognition/recover.ts';
import { putInOrder } from '../recognition/word-times.ts';
import { extent, type Span } from '../spans.ts';
import { separatorOf } from '../text/words.ts';
import type { HeardWord, Paragraph, Word } from '../transcript.ts';
import {
  byTime,
  indexAt,
  isDoubt,
  isInside,
  markOf,
  newId,
  newParagraph,
  withParagraphs,
  wordAt,
  wordsIn,
  type Draft,
  type DraftParagraph,
} from './draft.ts';
import { marksOf, setChecked } from './marks.ts';

/** Cuts a paragraph wherever `keyOf` changes from one word to the next. The first piece keeps its id. */
export function cutParagraph<Key>(
  paragraph: DraftParagraph,
  keyOf: (word: Word) => Key,
): { piece: DraftParagraph; key: Key }[] {
  return splitRuns(paragraph.words, (word, run) => keyOf(word) !== keyOf(run[0])).map((run, index, runs) => {
    const piece =
      runs.length === 1
        ? paragraph
        : {
            ...paragraph,
            ...extent(run),
            id: index === 0 ? paragraph.id : newId(),
            ...excerptOf(paragraph, run),
          };
    return { piece, key: keyOf(run[0]) };
  });
}

/** Joins each paragraph that `wantsToJoin` the one before it, if they have one speaker and one language. */
export function joinParagraphs(
  paragraphs: readonly DraftParagraph[],
  wantsToJoin: (before: DraftParagraph, paragraph: DraftParagraph) => boolean,
): DraftParagraph[] {
  const canJoin = (a: DraftParagraph, b: DraftParagraph): boolean =>
    isSameVoice(a, b) && a.words.length * b.words.length > 0 && last(a.words).startMs <= b.words[0].startMs;
  return splitRuns(
    paragraphs,
    (paragraph, run) => !(canJoin(last(run), paragraph) && wantsToJoin(last(run), paragraph)),
  ).map((run) =>
    run.length === 1
      ? run[0]
      : {
          ...run[0],
          ...joinedText(run),
          endMs: last(run).endMs,
          edited: run.some(({ edited }) => edited),
          assigned: run.some(({ assigned }) => assigned),
        },
  );
}

/** A paragraph's words as the recogniser would give them. */
export function asHeard({ text, words, language }: Paragraph): HeardWord[] {
  return words.map(({ from, to, startMs, endMs, probability }, index) => ({
    text: index === 0 ? separatorOf(language) + text.slice(from, to) : text.slice(words[index - 1].to, to),
    startMs,
    endMs,
    probability,
    language,
  }));
}

/** The recogniser's words in a stretch of a draft. */
export const heardIn = (draft: Draft, span: Span): HeardWord[] =>
  draft.paragraphs
    .filter(({ startMs, endMs }) => startMs <= span.endMs && endMs >= span.startMs)
    .flatMap(asHeard)
    .filter((word) => isInside(word, span));

/** A margin lets the recogniser hear the edges of words, whose times are rough. */
const MARGIN_MS = 300;

/** Widens a span of whole words into the pauses on both sides. */
export function withPauses(draft: Draft, { startMs, endMs }: Span): Span {
  const before = wordAt(draft, startMs - 1)?.word.endMs ?? 0;
  const [after] = wordsIn(draft, { startMs: endMs + 1, endMs: Infinity }) as Iterable<
    { word: Word } | undefined
  >;
  return {
    startMs: Math.min(startMs, Math.max(startMs - MARGIN_MS, before)),
    endMs: Math.max(endMs, Math.min(endMs + MARGIN_MS, after?.word.startMs ?? draft.durationMs)),
  };
}

/** Puts other words in place of those in `span`. The text around it and the speakers within it stay. */
export function replacePassage(draft: Draft, span: Span, { words, doubts }: Recognised): Draft {
  const sideOf = (word: Span) =>
    isInside(word, span) ? 'inside' : word.startMs < span.startMs ? 'before' : 'after';
  const pieces = draft.paragraphs.flatMap((paragraph) =>
    paragraph.words.length > 0
      ? cutParagraph(paragraph, sideOf)
      : [{ piece: paragraph, key: sideOf(paragraph) }],
  );
  const [before, inside, after] = (['before', 'inside', 'after'] as const).map((side) =>
    pieces.filter(({ key }) => key === side).map(({ piece }) => piece),
  );

  const earliestMs = before.at(-1)?.words.at(-1)?.startMs ?? 0;
  const latestMs = after.at(0)?.startMs ?? draft.durationMs;
  const fitted = putInOrder(words, latestMs).map((word) => {
    const startMs = Math.min(Math.max(word.startMs, earliestMs), latestMs);
    return { ...word, startMs, endMs: Math.max(word.endMs, startMs + 1) };
  });
  const fresh = withSpeakers(fitted, inside, draft);
  const isCutEdge = (piece: DraftParagraph): boolean => !whole.has(piece) && !fresh.includes(piece);
  const whole = new Set(draft.paragraphs);
  const paragraphs = joinParagraphs([...before, ...fresh, ...after], (a, b) =>
    fresh.length === 0
      ? isCutEdge(a) && isCutEdge(b)
      : (isCutEdge(a) && b === fresh[0]) || (a === last(fresh) && isCutEdge(b)),
  );
  const { marks } = setChecked(draft, span, false);
  const kept = marks.filter((mark) => !isDoubt(mark) || mark.kind === 'damage' || !isInside(mark, span));
  return withParagraphs({ ...draft, marks: [...kept, ...doubts.map(markOf)].sort(byTime) }, paragraphs);
}

function withSpeakers(
  words: readonly HeardWord[],
  replaced: readonly DraftParagraph[],
  draft: Draft,
): DraftParagraph[] {
  const spoken = replaced.flatMap(({ speakerId, startMs, endMs }) =>
    speakerId === null ? [] : [{ speakerId, startMs, endMs }],
  );
  const turns = spoken.length > 0 ? spoken : draft.turns;
  const attributed =
    turns.length > 0 ? attribute(words, turns) : words.map((word) => ({ ...word, speakerId: null }));
  return buildParagraphs(attributed).map((built) => {
    const paragraph = newParagraph(built);
    const old = replaced.at(Math.max(indexAt(replaced, paragraph.endMs - 1), 0));
    return { ...paragraph, assigned: old?.assigned === true && old.speakerId === paragraph.speakerId };
  });
}

/** Makes room to type speech that got no text. */
export function insertParagraph(draft: Draft, span: Span): Draft {
  const index = indexAt(draft.paragraphs, span.startMs);
  const beside = draft.paragraphs.at(Math.max(index, 0));
  const turn = draft.turns.find((turn) => isInside(span, turn));
  const blank = {
    speakerId: turn?.speakerId ?? beside?.speakerId ?? null,
    language: beside?.language ?? '',
    text: '',
    words: [],
  };
  const pieces =
    index >= 0 && beside && beside.words.length > 0
      ? cutParagraph(beside, (word) => word.startMs > span.startMs)
      : [];
  const side = (isLater: boolean) => pieces.filter(({ key }) => key === isLater).map(({ piece }) => piece);
  return withParagraphs(draft, [
    ...draft.paragraphs.slice(0, index + 1 - Math.min(pieces.length, 1)),
    ...side(false),
    { ...newParagraph(blank, { startMs: span.startMs, endMs: span.startMs }), edited: true },
    ...side(true),
    ...draft.paragraphs.slice(index + 1),
  ]);
}

/** Whoever has a pseudonym in `draft` keeps it, even if they are not among the new speakers: their name may still be said. */
export function withPseudonyms(speakers: Draft['speakers'], draft: Draft): Draft['speakers'] {
  const disguised = draft.speakers.filter(({ name, pseudonym }) => name && pseudonym);
  const kept = speakers.map((speaker) => ({
    ...speaker,
    pseudonym: disguised.find(({ name }) => name === speaker.name)?.pseudonym ?? speaker.pseudonym,
  }));
  const absent = disguised.filter(({ name }) => !speakers.some((speaker) => speaker.name === name));
  return [
    ...kept,
    ...absent.map((speaker, index) => ({ ...speaker, id: (speakers.at(-1)?.id ?? 0) + 1 + index })),
  ];
}

/** Takes another draft's text, speakers and turns. Quotes, and what is off the record, are a person's and stay. */
export const withOtherText = (draft: Draft, other: Draft): Draft => ({
  ...other,
  speakers: withPseudonyms(other.speakers, draft),
  marks: [
    ...other.marks,
    ...draft.marks.filter(({ kind }) => kind === 'quote' || kind === 'off-record'),
  ].sort(byTime),
});

/** Goes back to the machine's text and turns, under the present names. */
export const withMachineText = (draft: Draft, machine: Draft): Draft => ({
  ...withOtherText(draft, machine),
  speakers: withPseudonyms(
    machine.speakers.map((speaker) => draft.speakers.find(({ id }) => id === speaker.id) ?? speaker),
    draft,
  ),
});

/** Goes back to an earlier draft. What has been withheld since stays withheld. */
export function withEarlierText(draft: Draft, earlier: Draft): Draft {
  const withheld = marksOf(draft.marks, 'off-record').filter(
    ({ id }) => !earlier.marks.some((mark) => mark.id === id),
  );
  const pseudonyms = new Map(draft.speakers.map(({ id, pseudonym }) => [id, pseudonym]));
  return {
    ...earlier,
    speakers: earlier.speakers.map((speaker) => ({
      ...speaker,
      pseudonym: speaker.pseudonym || (pseudonyms.get(speaker.id) ?? ''),
    })),
    marks: [...earlier.marks, ...withheld].sort(byTime),
  };
}
