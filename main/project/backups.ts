import { mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DamagedProject, explained, JSON_COLUMNS, openSqlite } from './database.ts';
import { BACKUPS_FOLDER, backupsOf, DATABASE_FILE, markOf, namesIn } from './folder.ts';

const KEPT_DAYS = 2;
/** A minute for each 10 MB, so that copying takes the same small share of the time in any project. */
const PAUSE_MS_PER_BYTE = 60_000 / 10e6;
/** A smaller project is copied in a moment, and so whenever it is asked. */
const SMALL_BYTES = 10e6;

export function isBackupDue(folder: string): boolean {
  const files = ['', '-wal']
    .flatMap((suffix) => statSync(join(folder, DATABASE_FILE + suffix), { throwIfNoEntry: false }) ?? [])
    .filter(({ size }) => size > 0);
  const newest = backupsOf(folder).at(0);
  if (newest === undefined) return true;
  const { mtimeMs, size } = statSync(newest);
  return (
    files.some((file) => file.mtimeMs >= mtimeMs) &&
    (size < SMALL_BYTES || Date.now() - mtimeMs > size * PAUSE_MS_PER_BYTE)
  );
}

/** Copies the database as today's backup, if it is sound. A damaged one is marked, and never replaces a good copy. */
export function backUp(folder: string): void {
  const [home, started] = [join(folder, BACKUPS_FOLDER), new Date()];
  const part = join(home, `${process.pid}.part`);
  const sqlite = openSqlite(join(folder, DATABASE_FILE));
  try {
    const isSound =
      sqlite.pragma('integrity_check(1)', { simple: true }) === 'ok' &&
      Object.entries(JSON_COLUMNS).every(
        ([table, column]) => !sqlite.prepare(`SELECT 1 FROM ${table} WHERE NOT json_valid(${column})`).get(),
      );
    if (!isSound) throw new DamagedProject();
    mkdirSync(home, { recursive: true, mode: 0o700 });
    writeFileSync(part, '', { mode: 0o600 });
    sqlite.pragma('synchronous = FULL');
    sqlite.prepare('VACUUM INTO ?').run(part);
    // What was written meanwhile is then newer than the backup.
    utimesSync(part, started, started);
    renameSync(part, join(home, `project-${started.toISOString().slice(0, 10)}.sqlite`));
    const parts = namesIn(home).flatMap((name) => (name.endsWith('.part') ? join(home, name) : []));
    for (const path of [...backupsOf(folder).slice(KEPT_DAYS), ...parts]) rmSync(path, { force: true });
  } catch (error) {
    const failure = explained(error);
    if (failure instanceof DamagedProject) writeFileSync(markOf(folder, 'damaged'), '', { mode: 0o600 });
    throw failure;
  } finally {
    sqlite.close();
    rmSync(part, { force: true });
  }
}
