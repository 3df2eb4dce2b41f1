import { splitRuns } from '../lists.ts';
import { argmax, mean } from '../numbers.ts';
import { byStart, crop, extent, intersect, lengthMs, subtract, totalMs, union, type Span } from '../spans.ts';
import type { Doubt, HeardWord } from '../transcript.ts';
import { cutAtPauses, type Chunk } from './chunks.ts';
import { inventedWords, type Evidence } from './inventions.ts';
import { loopedWords } from './loops.ts';
import type { Speech } from './speech.ts';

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
/** Enough for the longest chant; it bounds the time that one hopeless chunk can take. */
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
  const unheard = unheardParts(chunk, words, sounding, hearing.isComplete, listener.isTranslation);
  if (process.env.DEBUG)
    console.error(
      `${chunk[0].startMs} len ${totalMs(chunk)} ns ${hearing.noSpeechProbability.toFixed(2)} lp ${mean(hearing.words.map((w) => Math.log(w.probability))).toFixed(2)} ${hearing.isComplete ? '' : 'CUT'} unheard ${JSON.stringify(unheard.map((s) => [s.startMs, lengthMs(s)]))} ${JSON.stringify(doubts.map((d) => d.kind + d.text.slice(0, 80)))} :${hearing.words
        .map((w) => w.text)
        .join('')
        .slice(0, 600)}`,
    );
  if (unheard.length === 0) return { words, doubts };

  const retries =
    words.length > 0 ? [unheard] : totalMs(certain) >= SKIPPED_ENDING_MS ? halves(chunk, sounding) : [];
  if (retries.length === 0 || round === MOST_ROUNDS) {
    const noText = intersect(unheard, certain).map((span): Doubt => ({ ...span, kind: 'no-text', text: '' }));
    return { words, doubts: [...doubts, ...noText].sort(byStart) };
  }
  const results = [{ words, doubts }];
  for (const retry of retries) results.push(await recogniseChunk(retry, listener, round + 1));
  return {
    words: results.flatMap((result) => result.words).sort((a, b) => a.startMs - b.startMs),
    doubts: results.flatMap((result) => result.doubts).sort(byStart),
  };
}

function clean(hearing: Hearing, evidence: Evidence): Recognised {
  // The last word before a stop may be only the start of one.
  const whole = hearing.isComplete ? hearing.words : hearing.words.slice(0, -1);
  const looped = loopedWords(whole, !hearing.isComplete);
  const invented = inventedWords(whole, evidence);
  const faultOf = (word: HeardWord) =>
    looped.has(word) ? 'loop' : invented.has(word) ? 'invention' : undefined;
  const doubts = splitRuns(whole, (word, run) => faultOf(word) !== faultOf(run[0])).flatMap(
    (run): Doubt[] => {
      const kind = faultOf(run[0]);
      return kind
        ? [
            {
              ...extent(run),
              kind,
              text: run
                .map((word) => word.text)
                .join('')
                .trim(),
            },
          ]
        : [];
    },
  );
  return { words: whole.filter((word) => !faultOf(word)), doubts };
}

function unheardParts(
  chunk: Chunk,
  words: readonly HeardWord[],
  sounding: readonly Span[],
  isComplete: boolean,
  isTranslation: boolean,
): Span[] {
  const whole = extent(chunk);
  const gaps = subtract([whole], union(words)).filter((gap) => {
    const speechMs = totalMs(crop(sounding, gap));
    if (gap.endMs < whole.endMs) return !isTranslation && speechMs >= SKIPPED_SPEECH_MS;
    if (!isComplete || words.length === 0) return speechMs >= CUT_OFF_SPEECH_MS;
    return speechMs >= (isTranslation ? 2 * SKIPPED_SPEECH_MS : SKIPPED_ENDING_MS);
  });
  return intersect(gaps, chunk);
}

/** Other windows give other readings. Cuts at the pause nearest the middle, else in the middle. */
function halves(chunk: Chunk, sounding: readonly Span[]): Chunk[] {
  if (totalMs(chunk) < SHORTEST_TO_HALVE_MS) return [];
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
