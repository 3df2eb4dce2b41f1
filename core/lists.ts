/** Cuts `items` into runs. `startsRun` is asked about each item but the first, with the run so far. */
export function splitRuns<T>(items: Iterable<T>, startsRun: (item: T, run: readonly T[]) => boolean): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && !startsRun(item, run)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The last item of a list that is known not to be empty. */
export function last<T>(items: readonly T[]): T {
  return items[items.length - 1];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Maps in order, with at most `limit` calls unfinished at a time. A failure stops further calls. */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  limit: number,
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    try {
      while (next < items.length) {
        const index = next++;
        results[index] = await map(items[index]);
      }
    } finally {
      next = items.length;
    }
  };
  await Promise.all(Array.from({ length: limit }, work));
  return results;
}
