import { splitRuns } from '../lists.ts';
import { argmax } from '../numbers.ts';
import {
  byStart,
  crop,
  extent,
  intersect,
  lengthMs,
  middleMs,
  subtract,
  totalMs,
  union,
  type Span,
} from '../spans.ts';
import type { Doubt, HeardWord } from '../transcript.ts';
import { cutAtPauses, type Chunk } from './chunks.ts';
import { inventedWords, type Evidence } from './inventions.ts';
import { loopedWords } from './loops.ts';
import type { Speech } from './speech.ts';
import { stitch } from './stitch.ts';

/** One reading of a chunk. */
export interface Hearing {
  readonly words: readonly HeardWord[];
  /** False if decoding was stopped, by the token limit or a loop. */
  readonly isComplete: boolean;
  readonly noSpeechProbability: number;
}

export interface Listener {
  readonly speech: Speech;
  readonly hear: (chunk: Chunk) => Promise<Hearing>;
  /** A translation's words do not follow the audio's order, so gaps between them mean nothing. */
  readonly isTranslation: boolean;
}

export interface Recognised {
  readonly words: readonly HeardWord[];
  readonly doubts: readonly Doubt[];
}

/** Less than this between two words is a filler or a laugh, which Whisper leaves out on purpose. */
const SKIPPED_SPEECH_MS = 1500;
const SKIPPED_ENDING_MS = 600;
const CUT_OFF_SPEECH_MS = 100;
const SHORTEST_TO_HALVE_MS = 6000;
const CONTEXT_MS = 2500;
const PAUSE_REACH_MS = 50;
/** Bounds the time that one hopeless chunk can take. */
const MOST_ROUNDS = 12;

/**
 * Hears a chunk, and then again whatever speech in it got no words: after an early stop, the token limit, a
 * loop or a skipped sentence. Speech that still has none is returned as a doubt.
 */
export async function recogniseChunk(chunk: Chunk, listener: Listener, round = 1): Promise<Recognised> {
  const hearing = await listener.hear(chunk);
  const [sounding, certain] = [listener.speech.sounding, listener.speech.certain].map((spans) =>
    intersect(chunk, spans),
  );
  const { words, doubts } = clean(hearing, { ...hearing, sounding, certain });
  const gaps = unheardGaps(extent(chunk), words, sounding, hearing.isComplete, listener.isTranslation);
  if (gaps.length === 0) return { words, doubts };

  const again = (part: Chunk): Promise<Recognised> => recogniseChunk(part, listener, round + 1);
  if (round < MOST_ROUNDS && words.length > 0) {
    const regions = union(gaps.map((gap) => withContext(gap, words, sounding)));
    const retry = await again(intersect(regions, chunk));
    const first = subtract([extent(chunk)], gaps).map((span) => ({
      chunk: [span],
      words: wordsIn(words, span),
    }));
    const second = regions.map((span) => ({ chunk: [span], words: wordsIn(retry.words, span) }));
    return {
      words: stitch([...first, ...second].sort((a, b) => byStart(a.chunk[0], b.chunk[0]))),
      doubts: [...doubts, ...retry.doubts].sort(byStart),
    };
  }
  if (
    round < MOST_ROUNDS &&
    totalMs(certain) >= SKIPPED_ENDING_MS &&
    totalMs(chunk) >= SHORTEST_TO_HALVE_MS
  ) {
    const [early, late] = halves(chunk, sounding);
    const results = [await again(early), await again(late)];
    return { words: results.flatMap((half) => half.words), doubts: results.flatMap((half) => half.doubts) };
  }
  const noText = intersect(gaps, certain).map((span): Doubt => ({ ...span, kind: 'no-text', text: '' }));
  return { words, doubts: [...doubts, ...noText].sort(byStart) };
}

const wordsIn = (words: readonly HeardWord[], { startMs, endMs }: Span): HeardWord[] =>
  words.filter((word) => startMs <= middleMs(word) && middleMs(word) < endMs);

function clean(hearing: Hearing, evidence: Evidence): Recognised {
  // The last word before a stop may be only the start of one.
  const whole = hearing.isComplete ? hearing.words : hearing.words.slice(0, -1);
  const looped = loopedWords(whole, !hearing.isComplete);
  const invented = inventedWords(whole, evidence);
  const faultOf = (word: HeardWord) =>
    looped.has(word) ? 'loop' : invented.has(word) ? 'invention' : undefined;
  const runs = splitRuns(whole, (word, run) => faultOf(word) !== faultOf(run[0]));
  const doubts = runs.flatMap((run): Doubt[] => {
    const kind = faultOf(run[0]);
    const text = run.map((word) => word.text).join('');
    return kind ? [{ ...extent(run), kind, text: text.trim() }] : [];
  });
  return { words: whole.filter((word) => !faultOf(word)), doubts };
}

function unheardGaps(
  whole: Span,
  words: readonly HeardWord[],
  sounding: readonly Span[],
  isComplete: boolean,
  isTranslation: boolean,
): Span[] {
  return subtract([whole], union(words)).filter((gap) => {
    const speechMs = totalMs(crop(sounding, gap));
    if (gap.endMs < whole.endMs) return !isTranslation && speechMs >= SKIPPED_SPEECH_MS;
    if (!isComplete || words.length === 0) return speechMs >= CUT_OFF_SPEECH_MS;
    return speechMs >= (isTranslation ? 2 * SKIPPED_SPEECH_MS : SKIPPED_ENDING_MS);
  });
}

/**
 * Word times are too rough to cut at. Where a gap's edge is not in a pause, it takes in the neighbouring words,
 * to be heard twice and stitched. Most words stay outside, so that each round has less to hear.
 */
function withContext(gap: Span, words: readonly HeardWord[], sounding: readonly Span[]): Span {
  const isInPause = (timeMs: number): boolean =>
    totalMs(crop(sounding, { startMs: timeMs - PAUSE_REACH_MS, endMs: timeMs + PAUSE_REACH_MS })) <
    2 * PAUSE_REACH_MS;
  const reach = (edgeMs: number, nearestFirst: readonly number[]): number => {
    const options = nearestFirst
      .slice(0, Math.floor(nearestFirst.length / 3))
      .filter((timeMs) => Math.abs(timeMs - edgeMs) <= CONTEXT_MS);
    return [edgeMs, ...options].find(isInPause) ?? options.at(-1) ?? edgeMs;
  };
  const before = words.filter((word) => word.endMs <= gap.startMs).map((word) => word.startMs);
  const after = words.filter((word) => word.startMs >= gap.endMs).map((word) => word.endMs);
  return { startMs: reach(gap.startMs, before.reverse()), endMs: reach(gap.endMs, after) };
}

/** Other windows give other readings. Cuts at the pause nearest the middle, else in the middle. */
function halves(chunk: Chunk, sounding: readonly Span[]): Chunk[] {
  const whole = extent(chunk);
  const pieces = cutAtPauses(chunk, sounding);
  const cuts =
    pieces.length > 1
      ? pieces.slice(1).map((piece) => piece.startMs)
      : [whole.startMs + Math.floor(lengthMs(whole) / 2)];
  const options = cuts.map((cutMs) => [
    crop(chunk, { ...whole, endMs: cutMs }),
    crop(chunk, { ...whole, startMs: cutMs }),
  ]);
  return options[argmax(options.map((option) => Math.min(...option.map(totalMs))))];
}
