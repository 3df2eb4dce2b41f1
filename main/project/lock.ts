import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { explained, openSqlite } from './database.ts';

/** Held by a project's workstation, and by work that needs the project alone. SQLite's lock goes with its process. */
export function lockProject(folder: string): { close(): unknown } {
  const lock = openSqlite(join(folder, '.lock'), { timeout: 500 });
  try {
    lock.pragma('journal_mode = MEMORY');
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    throw (error as { code?: string }).code === 'SQLITE_BUSY'
      ? new UserError(`${folder} is already open in another Tapescript.`)
      : explained(error);
  }
}
