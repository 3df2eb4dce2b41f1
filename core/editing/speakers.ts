import { groupBy } from '../lists.ts';
import { remembered } from '../remembered.ts';
import { byStart, crop, extent, lengthMs, subtract, union, type Span } from '../spans.ts';
import type { TextRange } from '../text/words.ts';
import type { Turn, Word } from '../transcript.ts';
import {
  byTime,
  newId,
  newSpeaker,
  newTurn,
  withParagraphs,
  type Draft,
  type DraftParagraph,
  type DraftSpeaker,
  type DraftTurn,
} from './draft.ts';
import { selected } from './lines.ts';
import { cutParagraph, joinParagraphs } from './passages.ts';

export const nextSpeakerId = ({ speakers }: Draft): number => (speakers.at(-1)?.id ?? 0) + 1;

export const addSpeaker = (draft: Draft): Draft => ({
  ...draft,
  speakers: [...draft.speakers, newSpeaker(nextSpeakerId(draft))],
});

export const changeSpeaker = (
  draft: Draft,
  id: number,
  fields: Partial<Pick<DraftSpeaker, 'name' | 'pseudonym' | 'colour'>>,
): Draft => ({
  ...draft,
  speakers: draft.speakers.map((speaker) => (speaker.id === id ? { ...speaker, ...fields } : speaker)),
});

const hasSpeaker = ({ speakers }: Draft, id: number): boolean =>
  speakers.some((speaker) => speaker.id === id);

/** All that `fromId` says goes to `intoId`, who also takes the name if they have none. */
export function mergeSpeakers(draft: Draft, fromId: number, intoId: number): Draft {
  const from = draft.speakers.find(({ id }) => id === fromId);
  if (!from || fromId === intoId || !hasSpeaker(draft, intoId)) return draft;
  const handOver = <Row extends { speakerId: number | null }>(row: Row): Row =>
    row.speakerId === fromId ? { ...row, speakerId: intoId } : row;
  return {
    ...draft,
    speakers: draft.speakers
      .filter((speaker) => speaker !== from)
      .map((speaker) =>
        speaker.id === intoId
          ? { ...speaker, name: speaker.name || from.name, pseudonym: speaker.pseudonym || from.pseudonym }
          : speaker,
      ),
    paragraphs: draft.paragraphs.map(handOver),
    turns: draft.turns.map(handOver),
  };
}

/** Any paragraph of theirs is left without a speaker. */
export const removeSpeaker = (draft: Draft, id: number): Draft => ({
  ...draft,
  speakers: draft.speakers.filter((speaker) => speaker.id !== id),
  paragraphs: draft.paragraphs.map((paragraph) =>
    paragraph.speakerId === id ? { ...paragraph, speakerId: null, assigned: false } : paragraph,
  ),
  turns: draft.turns.filter(({ speakerId }) => speakerId !== id),
});

/** Each speaker's turns, sorted and disjoint. */
export const lanesOf = remembered(
  (turns: readonly DraftTurn[]): ReadonlyMap<number, Span[]> =>
    new Map(
      [...groupBy(turns, ({ speakerId }) => speakerId)].map(([speakerId, own]) => [speakerId, union(own)]),
    ),
);

/** Where several people talk at once. */
export const overlapsOf = remembered((turns: readonly DraftTurn[]): Span[] => {
  const shared: Span[] = [];
  let takenUntilMs = 0;
  for (const { startMs, endMs } of [...lanesOf(turns).values()].flat().sort(byStart)) {
    if (startMs < takenUntilMs) shared.push({ startMs, endMs: Math.min(endMs, takenUntilMs) });
    takenUntilMs = Math.max(takenUntilMs, endMs);
  }
  return union(shared);
});

/** The longest stretch in which only this speaker talks, cut to `longestMs`. */
export function sampleOf({ turns }: Draft, speakerId: number, longestMs: number): Span | undefined {
  const [span] = soloSpans(turns, speakerId) as (Span | undefined)[];
  return span && { startMs: span.startMs, endMs: Math.min(span.endMs, span.startMs + longestMs) };
}

/** Where only this speaker talks, longest first. */
export function soloSpans(turns: readonly Turn[], speakerId: number): Span[] {
  const [own, others] = [true, false].map((isOwn) =>
    union(turns.filter((turn) => (turn.speakerId === speakerId) === isOwn)),
  );
  return subtract(own, others).sort((a, b) => lengthMs(b) - lengthMs(a));
}

/** Gives the selected words to a speaker, with their part of the turns. */
export function assignSpeaker(draft: Draft, range: TextRange, speakerId: number): Draft {
  if (!hasSpeaker(draft, speakerId)) return draft;
  const chosen = selected(draft, range);
  const moved = [...chosen].filter(
    ([paragraph, words]) => words.length > 0 && paragraph.speakerId !== speakerId,
  );
  let turns = draft.turns;
  for (const [fromId, parts] of groupBy(moved, ([paragraph]) => paragraph.speakerId)) {
    turns = moveTurns(turns, union(parts.map(([, words]) => extent(words))), fromId, speakerId);
  }
  const words = new Set([...chosen.values()].flat());
  const paragraphs = draft.paragraphs.map((paragraph) =>
    chosen.has(paragraph) && paragraph.words.length === 0
      ? { ...paragraph, speakerId, assigned: true }
      : paragraph,
  );
  return reassignWords(
    { ...draft, paragraphs, turns },
    (paragraph) => chosen.has(paragraph),
    (word) => (words.has(word) ? speakerId : undefined),
  );
}

/** What a turn has left over beside its words is no speech of its own. */
const SHORTEST_REST_MS = 400;

function moveTurns(
  turns: readonly DraftTurn[],
  spans: readonly Span[],
  fromId: number | null,
  toId: number,
): DraftTurn[] {
  const isHit = (turn: DraftTurn): boolean => turn.speakerId === fromId && crop(spans, turn).length > 0;
  const rests = subtract(turns.filter(isHit), spans).filter((rest) => lengthMs(rest) >= SHORTEST_REST_MS);
  const gained = subtract(spans, union(turns.filter((turn) => turn.speakerId === toId)));
  return [
    ...turns.filter((turn) => !isHit(turn)),
    ...rests.map((rest) => ({ ...rest, id: newId() })),
    ...gained.map((span) => newTurn({ ...span, speakerId: toId }, true)),
  ].sort(byTime);
}

/**
 * Gives words the speaker that `speakerOf` names for them, by a person's choice. Words that are cut off the end
 * of a paragraph join the next one if that is their new speaker's, and likewise at the start.
 */
export function reassignWords(
  draft: Draft,
  isAffected: (paragraph: DraftParagraph) => boolean,
  speakerOf: (word: Word, paragraph: DraftParagraph) => number | undefined,
): Draft {
  const cutOff = new Set<DraftParagraph>();
  const paragraphs = draft.paragraphs.flatMap((paragraph) => {
    if (!isAffected(paragraph) || paragraph.words.length === 0) return [paragraph];
    const pieces = cutParagraph(paragraph, (word) => speakerOf(word, paragraph) ?? paragraph.speakerId);
    return pieces.map(({ piece, key }) => {
      if (key === paragraph.speakerId && !paragraph.words.every((word) => speakerOf(word, paragraph) === key))
        return piece;
      const assigned = { ...piece, speakerId: key, assigned: true };
      if (pieces.length > 1) cutOff.add(assigned);
      return assigned;
    });
  });
  return withParagraphs(
    draft,
    joinParagraphs(paragraphs, (a, b) => cutOff.has(a) || cutOff.has(b)),
  );
}
