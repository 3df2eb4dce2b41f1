import { groupBy } from './lists.ts';
import { byStart, intersect, union, type Span } from './spans.ts';
import type { Turn } from './transcript.ts';

export interface SpeakerCount {
  readonly least: number;
  readonly most: number;
}

export const ANY_COUNT: SpeakerCount = { least: 1, most: Infinity };

export const MOST_SPEAKERS = 99;

export const countOf = (speakers: number | null): SpeakerCount =>
  speakers === null ? ANY_COUNT : { least: speakers, most: speakers };

/** Who spoke when. Speakers are numbered from 1 in the order in which they first speak. */
export interface Diarization {
  readonly overlapping: readonly Turn[];
  /** One speaker at a time, by the windows' vote. */
  readonly exclusive: readonly Turn[];
}

/** What `finetune speakers` sets, besides the weights. */
export interface Tuning {
  /** Added to the clustering's cut: more finds more speakers. */
  readonly cutShift: number;
  /** One person's turns are joined across a pause this short. */
  readonly gapMs: number;
}

/** A gap below 100 ms is a flicker between frames. */
export const UNTUNED: Tuning = { cutShift: 0, gapMs: 100 };

export function numberedInOrder({ overlapping, exclusive }: Diarization): Diarization {
  const order = [...new Set(overlapping.map((turn) => turn.speakerId))];
  const renumber = (turn: Turn): Turn => ({ ...turn, speakerId: order.indexOf(turn.speakerId) + 1 });
  return { overlapping: overlapping.map(renumber), exclusive: exclusive.map(renumber) };
}

/** Joins each speaker's turns where they overlap or lie within `gapMs`. The result is sorted by start. */
export function joinTurns(turns: readonly Turn[], gapMs = 0): Turn[] {
  return [...groupBy(turns, (turn) => turn.speakerId)]
    .flatMap(([speakerId, own]) => union(own, gapMs).map((span) => ({ ...span, speakerId })))
    .sort(byStart);
}

/** Bengali-Loop's rule: whoever began first keeps an overlap, and the other's turn begins when theirs ends. */
export function firstSpeakerKeepsOverlap(turns: readonly Turn[]): Turn[] {
  let takenUntilMs = 0;
  return turns.toSorted(byStart).flatMap((turn) => {
    const startMs = Math.max(turn.startMs, takenUntilMs);
    takenUntilMs = Math.max(takenUntilMs, turn.endMs);
    return startMs < turn.endMs ? [{ ...turn, startMs }] : [];
  });
}

export interface TurnStyle {
  readonly overlap: 'keep' | 'vote' | 'first';
  /** WhisperAlign's intersection: turns are clipped to the speech that the recogniser is given. */
  readonly intersect: boolean;
}

export function turnsIn(style: TurnStyle, diarization: Diarization, speech: readonly Span[]): Turn[] {
  const { overlapping, exclusive } = diarization;
  const turns =
    style.overlap === 'first'
      ? firstSpeakerKeepsOverlap(overlapping)
      : style.overlap === 'vote'
        ? exclusive
        : overlapping;
  return (style.intersect ? intersect(turns, speech) : turns).toSorted(byStart);
}
