import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDraft } from '../write-whole.ts';

export const DATABASE_FILE = 'project.sqlite';
export const CACHE_FOLDER = 'playback-cache';
export const COPIES_FOLDER = 'imported-media';
export const BACKUPS_FOLDER = 'backups';
export const LEARNING_FOLDER = 'learning';

/** Files that say what must be done to a project before it is used, whatever became of the process that began it. */
export const markOf = (folder: string, mark: 'damaged' | 'erasing'): string => join(folder, `.${mark}`);

/** A project is named by its folder, or by the database in it. */
export const projectFolderOf = (path: string): string =>
  resolve(basename(path) === DATABASE_FILE ? dirname(path) : path);

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** Newest first. */
export const backupsOf = (folder: string): string[] =>
  namesIn(join(folder, BACKUPS_FOLDER))
    .filter((name) => /^project-[\d-]+\.sqlite$/.test(name))
    .sort()
    .reverse()
    .map((name) => join(folder, BACKUPS_FOLDER, name));

export const isProject = (path: string): boolean =>
  existsSync(join(projectFolderOf(path), DATABASE_FILE)) || backupsOf(projectFolderOf(path)).length > 0;

/** The sound in these is no new recording. */
export const ownFoldersOf = (folder: string): Set<string> =>
  new Set([CACHE_FOLDER, COPIES_FOLDER, LEARNING_FOLDER].map((name) => join(folder, name)));

/** A copy from a stick or an archive has lost its permissions. The folder itself may hold others' files, and is left. */
export function makePrivate(folder: string): void {
  const modes = [
    ...['', '-wal', '-shm'].map((suffix) => [DATABASE_FILE + suffix, 0o600] as const),
    ...[CACHE_FOLDER, COPIES_FOLDER, BACKUPS_FOLDER, LEARNING_FOLDER].map((name) => [name, 0o700] as const),
  ];
  for (const [name, mode] of modes) {
    try {
      chmodSync(join(folder, name), mode);
    } catch {
      // It is not there, or its file system has no permissions.
    }
  }
}

/** Removes the halves of copies that a power cut has left. */
export function removeDrafts(folder: string): void {
  for (const parent of [CACHE_FOLDER, COPIES_FOLDER].map((name) => join(folder, name))) {
    if (!existsSync(parent)) continue;
    for (const name of readdirSync(parent, { recursive: true, encoding: 'utf8' }))
      if (isDraft(basename(name))) rmSync(join(parent, name), { force: true });
  }
}
