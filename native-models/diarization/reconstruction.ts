import { range } from '../../core/numbers.ts';
import { byStart, intersect } from '../../core/spans.ts';
import type { Turn } from '../../core/transcript.ts';
import { joinTurns, numberedInOrder, type Diarization } from '../../core/turns.ts';
import { LOCAL_SPEAKERS, WINDOW_FRAMES, type LocalWindow } from '../speech/segmentation.ts';

/** How much a window's word counts at each of its frames. pyannote weighs them all alike. */
export type FrameWeight = (frame: number) => number;

interface Frames {
  readonly weightOf: FrameWeight;
  readonly edgeMs: (frame: number) => number;
}

type LabelOf = (window: number, local: number, frame: number) => number;

const talkers = (mask: number): number[] => range(LOCAL_SPEAKERS).filter((local) => mask & (1 << local));
const TALKERS = range(2 ** LOCAL_SPEAKERS).map(talkers);

/** For each frame, the rounded mean of the number of people that the windows over it hear. */
export function countSpeakers(windows: readonly LocalWindow[], weightOf: FrameWeight): Uint8Array {
  const frameCount = windows[windows.length - 1].startFrame + WINDOW_FRAMES;
  const [totals, weights] = [new Float32Array(frameCount), new Float32Array(frameCount)];
  for (const { startFrame, talking } of windows) {
    talking.forEach((mask, frame) => {
      totals[startFrame + frame] += weightOf(frame) * TALKERS[mask].length;
      weights[startFrame + frame] += weightOf(frame);
    });
  }
  return new Uint8Array(totals.map((total, frame) => roundHalfToEven(total / weights[frame])));
}

function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/**
 * Joins the windows into turns: in each frame, the `counts[frame]` speakers with the most votes talk.
 * `labelOf` gives a local speaker's number in the recording at a frame, or a negative one for none.
 */
export function reconstruct(
  windows: readonly LocalWindow[],
  labelOf: LabelOf,
  counts: Uint8Array,
  { weightOf, edgeMs }: Frames,
): Turn[] {
  const turns: Turn[] = [];
  const startFrames = new Map<number, number>();
  let first = 0;
  for (let frame = 0; frame <= counts.length; frame++) {
    while (first < windows.length && windows[first].startFrame + WINDOW_FRAMES <= frame) first++;
    const votes = new Map<number, number>();
    for (let window = first; window < windows.length && windows[window].startFrame <= frame; window++) {
      const own = frame - windows[window].startFrame;
      for (const speaker of new Set(
        TALKERS[windows[window].talking[own]].map((local) => labelOf(window, local, frame)),
      )) {
        if (speaker >= 0) votes.set(speaker, (votes.get(speaker) ?? 0) + weightOf(own));
      }
    }
    // A tie goes to whoever is already talking, so that an overlap is not cut to pieces.
    const isTalking = (speaker: number): number => Number(startFrames.has(speaker));
    const ranked = [...votes].sort(
      ([a, forA], [b, forB]) => forB - forA || isTalking(b) - isTalking(a) || a - b,
    );
    const talking = ranked.slice(0, counts.at(frame) ?? 0).map(([speaker]) => speaker);
    for (const [speakerId, startFrame] of startFrames) {
      if (talking.includes(speakerId)) continue;
      turns.push({ speakerId, startMs: Math.round(edgeMs(startFrame)), endMs: Math.round(edgeMs(frame)) });
      startFrames.delete(speakerId);
    }
    for (const speaker of talking) if (!startFrames.has(speaker)) startFrames.set(speaker, frame);
  }
  return turns.sort(byStart);
}

/** The turns with their overlaps, and with one speaker at a time. Pauses within `gapMs` are closed in the first. */
export function reconstructBoth(
  windows: readonly LocalWindow[],
  labelOf: LabelOf,
  { durationMs, gapMs, ...frames }: Frames & { durationMs: number; gapMs: number },
): Diarization {
  const counts = countSpeakers(windows, frames.weightOf);
  const turnsOf = (most: Uint8Array): Turn[] =>
    intersect(reconstruct(windows, labelOf, most, frames), [{ startMs: 0, endMs: durationMs }]);
  return numberedInOrder({
    overlapping: joinTurns(turnsOf(counts), gapMs),
    exclusive: turnsOf(counts.map((count) => Math.min(count, 1))),
  });
}
