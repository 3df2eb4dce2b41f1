import type { Audio } from '../audio.ts';
import { crop, lengthMs, spansOfFrames, totalMs, union, type Span } from '../spans.ts';
import { withoutPauses } from './pauses.ts';

export interface Speech {
  /** Where someone talks. */
  readonly spans: readonly Span[];
  /** Those spans of which the detector has no doubt. Barks, cries and song are seldom among them. */
  readonly certain: readonly Span[];
  /** The spans without their short pauses. */
  readonly sounding: readonly Span[];
}

const TURNS_ON = 0.5;
const TURNS_OFF = 0.35;
const SHORTEST_PAUSE_MS = 100;
const SHORTEST_SPEECH_MS = 100;
/** A span is certain when this share of it is at least this probable. */
const CERTAIN_SHARE = 0.2;
const CERTAIN_PROBABILITY = 0.95;

/** From a voice detector's probability for each frame. */
export function findSpeech(
  audio: Audio,
  probabilities: Float32Array,
  frameStartMs: (frame: number) => number,
): Speech {
  const where = (test: (probability: number) => boolean): Span[] =>
    spansOfFrames(probabilities.length, (frame) => test(probabilities[frame]), frameStartMs);
  let isOn = false;
  const heard = where((probability) => (isOn = probability >= (isOn ? TURNS_OFF : TURNS_ON)));
  const spans = crop(union(heard, SHORTEST_PAUSE_MS), { startMs: 0, endMs: audio.durationMs }).filter(
    (span) => lengthMs(span) >= SHORTEST_SPEECH_MS,
  );
  const sure = where((probability) => probability >= CERTAIN_PROBABILITY);
  const certain = spans.filter((span) => totalMs(crop(sure, span)) >= CERTAIN_SHARE * lengthMs(span));
  return { spans, certain, sounding: withoutPauses(audio, spans) };
}
