import type { Outcome } from '../../core/api/views.ts';
import { UserError } from '../../core/errors.ts';
import type { Note } from '../../core/formats/publication.ts';
import type { OnProgress } from '../../core/progress.ts';

/** One bad item stops no other. `work` says whether it did anything. */
export async function tryEach<T>(
  items: readonly T[],
  onProgress: OnProgress,
  work: (item: T, note: Note) => Promise<boolean>,
): Promise<Outcome> {
  const outcome = { done: 0, notes: [] as string[], failures: [] as string[] };
  for (const [index, item] of items.entries()) {
    try {
      if (await work(item, (line) => void outcome.notes.push(line))) outcome.done++;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      outcome.failures.push(error.message);
    }
    onProgress((index + 1) / items.length);
  }
  return outcome;
}
