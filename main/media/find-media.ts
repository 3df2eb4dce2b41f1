import { statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isMediaName } from '../../core/media-names.ts';

const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare;

export const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

interface Search {
  readonly skipped?: ReadonlySet<string>;
  readonly onUnreadable?: (folder: string) => void;
}

/** A file is taken whatever its name. A folder gives the wanted files in it, at any depth, but for hidden ones. */
export async function findFiles(
  path: string,
  isWanted: (name: string) => boolean,
  search: Search = {},
): Promise<string[]> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true }).catch(() => {
    search.onUnreadable?.(path);
    return [];
  });
  const found: string[][] = [];
  for (const entry of entries
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => inNaturalOrder(a.name, b.name))) {
    const child = join(path, entry.name);
    // Links to folders are not followed, as they may lead in a circle.
    if (!entry.isDirectory()) found.push(isWanted(entry.name) ? [child] : []);
    else if (!search.skipped?.has(resolve(child))) found.push(await findFiles(child, isWanted, search));
  }
  return found.flat();
}

export const findMedia = (path: string, search?: Search): Promise<string[]> =>
  findFiles(path, isMediaName, search);

const LOOK_EVERY_MS = 1000;
/** A file that has not changed for this long is taken to have arrived. */
const SETTLED_MS = 4000;

/**
 * Gives each recording in some folders once it has stopped growing, and again if it changes, with a text for its
 * state. The folders are listed over and over, as network drives send no events.
 */
export async function* watchMedia(
  folders: readonly string[],
  search: Search,
  signal?: AbortSignal,
): AsyncGenerator<{ path: string; folder: string; state: string }> {
  const seen = new Map<string, { state: string; sinceMs: number }>();
  while (!signal?.aborted) {
    let lookingMs = 0;
    for (const folder of folders) {
      const startedMs = Date.now();
      const paths = await findMedia(folder, search);
      lookingMs += Date.now() - startedMs;
      for (const path of paths) {
        const stats = await stat(path).catch(() => undefined);
        if (!stats?.isFile() || stats.size === 0 || signal?.aborted) continue;
        const [state, known] = [`${stats.size} ${stats.mtimeMs}`, seen.get(path)];
        if (known?.state !== state) seen.set(path, { state, sinceMs: Date.now() });
        else if (Date.now() - known.sinceMs >= SETTLED_MS) {
          known.sinceMs = Infinity;
          yield { path, folder, state };
        }
      }
    }
    // A large shelf is listed less often.
    await setTimeout(Math.max(LOOK_EVERY_MS, 20 * lookingMs), undefined, { signal }).catch(() => undefined);
  }
}
