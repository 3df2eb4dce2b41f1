import { sideBySide } from '../text/matching.ts';

/** Replaces the code points [start, end) of the upstream text. It never holds that text. */
export type Patch = readonly (readonly [start: number, end: number, replacement: string])[];

/** Undefined if the patch does not fit. From the right, so that each offset is still the upstream one. */
export function applyPatch(upstream: string, patch: Patch): string | undefined {
  const points = Array.from(upstream);
  let limit = points.length;
  for (const [start, end, replacement] of patch.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]).reverse()) {
    if (start > end || end > limit) return undefined;
    points.splice(start, end - start, replacement);
    limit = start;
  }
  return points.join('');
}

export function patchBetween(upstream: string, corrected: string): Patch {
  let start = 0;
  return sideBySide(Array.from(upstream), Array.from(corrected), (point) => point).flatMap(
    ({ a, b, isMatch }) => {
      const change = [start, (start += a.length), b.join('')] as const;
      return isMatch ? [] : [change];
    },
  );
}
