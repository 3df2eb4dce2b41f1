import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isMediaName } from '../../core/media-names.ts';

const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare;

/** A file is taken whatever its name. A folder gives the audio and video files in it, at any depth. */
export async function findMedia(
  path: string,
  skipped: ReadonlySet<string>,
  onUnreadable: (folder: string) => void,
): Promise<string[]> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true }).catch(() => {
    onUnreadable(path);
    return [];
  });
  const found: string[][] = [];
  for (const entry of entries.sort((a, b) => inNaturalOrder(a.name, b.name))) {
    const child = join(path, entry.name);
    // Links to folders are not followed, as they may lead in a circle.
    if (!entry.isDirectory()) found.push(isMediaName(entry.name) ? [child] : []);
    else if (!entry.name.startsWith('.') && !skipped.has(child))
      found.push(await findMedia(child, skipped, onUnreadable));
  }
  return found.flat();
}
