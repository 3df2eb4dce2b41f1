import { PROBABILITY } from '../alignment/align.ts';
import { groupBy, last, splitRuns } from '../lists.ts';
import { argmax, mean, sum } from '../numbers.ts';
import { lengthMs, middleMs, type Span } from '../spans.ts';
import type { HeardWord } from '../transcript.ts';

export interface CountedWord extends HeardWord {
  readonly tokens: number;
  readonly speaker: string | undefined;
}

export interface TrainingChunk extends Span {
  readonly text: string;
  readonly language: string;
  readonly speaker: string | undefined;
  /** Too little of it was recognised, or an edge is a guess, so its text may not be its audio's. */
  readonly isPoor: boolean;
}

const [SHORTEST_MS, LONGEST_MS] = [20_000, 28_000];
const MOST_TOKENS = 440;
const MARGIN_MS = 200;
const CLEAR_PAUSE_MS = 700;
const LEAST_MATCHED = 0.2;
const LEAST_MS = 1000;

/**
 * WhisperAlign's chunks: 20 to 28 s, from the start of a word to the end of one, and shorter only where the token limit
 * or the end of a `usable` stretch requires. Each ends at its clearest pause. `areChecked` trusts the words' times.
 */
export function trainingChunks(
  words: readonly CountedWord[],
  usable: readonly Span[],
  areChecked: boolean,
): TrainingChunk[] {
  const stretchOf = (word: Span): Span | undefined =>
    usable.find(({ startMs, endMs }) => startMs <= middleMs(word) && middleMs(word) <= endMs);
  const runs = splitRuns(
    words,
    (word, run) => stretchOf(word) !== stretchOf(run[0]) || word.language !== run[0].language,
  );
  let offset = 0;
  return runs.flatMap((run) => {
    const [stretch, base] = [stretchOf(run[0]), offset];
    offset += run.length;
    if (!stretch) return [];
    const pauseAfter = (index: number): number =>
      (words.at(base + index + 1)?.startMs ?? Infinity) - (words[base + index]?.endMs ?? -Infinity);
    const margin = (index: number): number =>
      Math.floor(Math.max(Math.min(pauseAfter(index) / 2, MARGIN_MS), 0));
    const chunks: TrainingChunk[] = [];
    for (let first = 0, end; first < run.length; first = end) {
      const startMs = Math.max(run[first].startMs - margin(first - 1), 0);
      const endMsAt = (index: number): number => run[index].endMs + margin(index);
      let tokens = run[first].tokens;
      for (
        end = first + 1;
        end < run.length &&
        endMsAt(end) - startMs <= LONGEST_MS &&
        (tokens += run[end].tokens) <= MOST_TOKENS;
      )
        end++;
      const merits = run
        .slice(first, end)
        .map((word, place) =>
          endMsAt(first + place) - startMs < SHORTEST_MS
            ? -Infinity
            : Math.min(pauseAfter(first + place), CLEAR_PAUSE_MS) + word.endMs / 1000,
        );
      if (end < run.length && last(merits) > -Infinity) end = first + argmax(merits) + 1;
      const own = run.slice(first, end);
      const matched = mean(
        own.map(({ probability }) =>
          Number(probability !== PROBABILITY.replaced && probability !== PROBABILITY.missing),
        ),
      );
      const hasGuessedEdge = [first - 1, end - 1].some(
        (index, side) => run[index + 1 - side].estimated && pauseAfter(index) < CLEAR_PAUSE_MS / 2,
      );
      chunks.push({
        startMs,
        endMs: Math.min(endMsAt(end - 1), startMs + LONGEST_MS),
        text: own
          .map(({ text }) => text)
          .join('')
          .trim(),
        language: own[0].language,
        speaker: own[own.length >> 1].speaker,
        isPoor: !areChecked && (matched < LEAST_MATCHED || hasGuessedEdge),
      });
    }
    return chunks.filter((chunk) => lengthMs(chunk) >= LEAST_MS);
  });
}

export const HOLD_OUT_RULES = ['time', 'recording', 'speaker'] as const;
const HELD_OUT_SHARE = 0.1;

/** The last tenth: of each recording by time, or of all the recordings or speakers. Never all, and never none of several. */
export function heldOut<T extends { recording: string; speaker?: string; duration: number }>(
  chunks: readonly T[],
  rule: (typeof HOLD_OUT_RULES)[number],
): Set<T> {
  const tail = (units: readonly T[][]): T[] => {
    let left = HELD_OUT_SHARE * sum(units.flat().map(({ duration }) => duration));
    return units
      .slice(1)
      .reverse()
      .flatMap((unit) => {
        const isWanted = left > 0;
        left -= sum(unit.map(({ duration }) => duration));
        return isWanted ? unit : [];
      });
  };
  const groups = [
    ...groupBy(chunks, (chunk) => (rule === 'speaker' ? chunk.speaker : chunk.recording)).values(),
  ];
  if (rule !== 'time') return new Set(tail(groups));
  const singly = (some: readonly T[]): T[][] => some.map((chunk) => [chunk]);
  return new Set(
    groups.every(({ length }) => length >= 1 / HELD_OUT_SHARE)
      ? groups.flatMap((own) => tail(singly(own)))
      : tail(singly(chunks)),
  );
}
