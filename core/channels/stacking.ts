import { cutIntoSentences, flowTogether } from '../paragraphs.ts';
import { byStart, middleMs, type Span } from '../spans.ts';
import type { Transcript } from '../transcript.ts';

/** Longer than any pause within a paragraph. */
const GAP_MS = 6000;

/** Sources that are heard one by one are laid end to end, this far apart, so that every stage sees one recording. */
export const strideMsOf = (durationMs: number): number => durationMs + GAP_MS;

/** Brings a span back to the recording's own time. One in the first source stays as it is. */
export function unstacked<T extends Span>(span: T, durationMs: number): T {
  const strideMs = strideMsOf(durationMs);
  const shiftMs = strideMs * Math.floor((middleMs(span) + GAP_MS / 2) / strideMs);
  const startMs = Math.min(Math.max(span.startMs - shiftMs, 0), durationMs - 1);
  return { ...span, startMs, endMs: Math.max(Math.min(span.endMs - shiftMs, durationMs), startMs + 1) };
}

export const unstackAll = <T extends Span>(spans: readonly T[], durationMs: number): T[] =>
  spans.map((span) => unstacked(span, durationMs)).sort(byStart);

/** The sources' sentences stay whole, in the order in which they begin. */
export function unstackTranscript(transcript: Transcript, durationMs: number): Transcript {
  const sentences = transcript.paragraphs
    .flatMap(cutIntoSentences)
    .map((sentence) => ({ ...sentence, words: sentence.words.map((word) => unstacked(word, durationMs)) }));
  return {
    ...transcript,
    durationMs,
    paragraphs: flowTogether(sentences.sort((a, b) => byStart(a.words[0], b.words[0]))),
    turns: unstackAll(transcript.turns, durationMs),
    doubts: unstackAll(transcript.doubts, durationMs),
  };
}
