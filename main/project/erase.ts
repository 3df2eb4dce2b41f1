import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../folders.ts';
import { BACKUPS_FOLDER, CACHE_FOLDER, LEARNING_FOLDER, markOf, namesIn } from './folder.ts';
import type { Project } from './project.ts';

/** Leaves no byte of these recordings in the project's folder. Their own files stay, unless they are its copies. */
export function erase(project: Project, recordingIds: readonly number[]): void {
  const { folder, recordings, sources } = project;
  for (const recording of recordingIds.map((id) => recordings.get(id))) {
    removeFolder(join(folder, CACHE_FOLDER, String(recording.id)));
    sources.removeCopy(recording);
    writeFileSync(markOf(folder, 'erasing'), '', { mode: 0o600, flush: true });
    recordings.delete(recording.id);
  }
  finishErasing(project);
}

/** Deleted text lives on in the search index's old segments, the slack of pages, the log and the backups. */
export function finishErasing({ folder, database }: Project): void {
  // An unfinished course holds the sound and text of its passages.
  removeFolder(join(folder, LEARNING_FOLDER));
  database.run("INSERT INTO search (search) VALUES ('optimize')");
  database.rewrite();
  for (const name of namesIn(join(folder, BACKUPS_FOLDER)))
    if (/^project-|^damaged-|\.part/.test(name)) rmSync(join(folder, BACKUPS_FOLDER, name), { force: true });
  rmSync(markOf(folder, 'erasing'), { force: true });
}
