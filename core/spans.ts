import { firstWhere, sum } from './numbers.ts';

/** A stretch of time. Lists of spans are sorted and disjoint unless a function says otherwise. */
export interface Span {
  readonly startMs: number;
  readonly endMs: number;
}

export const lengthMs = (span: Span): number => span.endMs - span.startMs;

export const middleMs = (span: Span): number => (span.startMs + span.endMs) / 2;

export const totalMs = (spans: readonly Span[]): number => sum(spans.map(lengthMs));

export const byStart = (a: Span, b: Span): number => a.startMs - b.startMs || a.endMs - b.endMs;

/** From the start of the first span to the end of the last. */
export function extent(spans: readonly Span[]): Span {
  return { startMs: spans[0].startMs, endMs: spans[spans.length - 1].endMs };
}

/** Sorts any spans, and joins those that overlap or lie within `gapMs` of each other. */
export function union(spans: readonly Span[], gapMs = 0): Span[] {
  const joined: { startMs: number; endMs: number }[] = [];
  for (const { startMs, endMs } of spans.toSorted(byStart)) {
    const last = joined.at(-1);
    if (last && startMs - last.endMs <= gapMs) last.endMs = Math.max(last.endMs, endMs);
    else if (endMs > startMs) joined.push({ startMs, endMs });
  }
  return joined;
}

/** The parts of `spans` inside `bounds`, found without a scan of the whole list. */
export function crop<T extends Span>(spans: readonly T[], bounds: Span): T[] {
  if (lengthMs(bounds) <= 0) return [];
  const first = firstWhere(spans.length, (index) => spans[index].endMs > bounds.startMs);
  const end = firstWhere(spans.length, (index) => spans[index].startMs >= bounds.endMs);
  return spans.slice(first, end).map((span) => ({
    ...span,
    startMs: Math.max(span.startMs, bounds.startMs),
    endMs: Math.min(span.endMs, bounds.endMs),
  }));
}

/** The parts of `spans`, which may overlap each other, that lie inside `mask`. */
export function intersect<T extends Span>(spans: readonly T[], mask: readonly Span[]): T[] {
  return spans.flatMap((span) => crop(mask, span).map(({ startMs, endMs }) => ({ ...span, startMs, endMs })));
}

/** The parts of `spans`, which may overlap each other, that lie outside `mask`. */
export function subtract<T extends Span>(spans: readonly T[], mask: readonly Span[]): T[] {
  return spans.flatMap((span) => {
    const holes = crop(mask, span);
    const ends = [...holes.map((hole) => hole.startMs), span.endMs];
    return [span.startMs, ...holes.map((hole) => hole.endMs)]
      .map((startMs, index) => ({ ...span, startMs, endMs: ends[index] }))
      .filter((part) => lengthMs(part) > 0);
  });
}

/** Widens each span on both sides, without leaving `bounds`. */
export function pad(spans: readonly Span[], marginMs: number, bounds: Span): Span[] {
  const widened = spans.map(({ startMs, endMs }) => ({
    startMs: startMs - marginMs,
    endMs: endMs + marginMs,
  }));
  return crop(union(widened), bounds);
}

/** The runs of frames for which `isOn` holds. `edgeMs` gives the time at which a frame begins. */
export function spansOfFrames(
  frameCount: number,
  isOn: (frame: number) => boolean,
  edgeMs: (frame: number) => number,
): Span[] {
  const spans: Span[] = [];
  let start = -1;
  for (let frame = 0; frame <= frameCount; frame++) {
    const on = frame < frameCount && isOn(frame);
    if (on && start < 0) start = frame;
    if (!on && start >= 0) {
      spans.push({ startMs: Math.round(edgeMs(start)), endMs: Math.round(edgeMs(frame)) });
      start = -1;
    }
  }
  return spans;
}
