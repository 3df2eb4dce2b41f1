import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { News, Repair } from '../../core/api/views.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { backUp, isBackupDue } from './backups.ts';
import { DamagedProject, Database, explained } from './database.ts';
import { Drafts } from './drafts.ts';
import { finishErasing } from './erase.ts';
import { backupsOf, DATABASE_FILE, makePrivate, markOf, projectFolderOf } from './folder.ts';
import { Jobs } from './jobs.ts';
import { Recordings } from './recordings.ts';
import { repair } from './repair.ts';
import { Sources } from './sources.ts';
import { StoredFindings } from './stored-findings.ts';
import { makeFolder } from '../folders.ts';

/** A folder with one SQLite file. It is made if it is not there, and repaired if it is known to be damaged. */
export class Project {
  readonly folder: string;
  readonly database: Database;
  readonly recordings: Recordings;
  readonly drafts: Drafts;
  readonly jobs: Jobs;
  readonly sources: Sources;
  /** Set if it was repaired as it opened. */
  repair: Repair | undefined;
  onDamage: (() => void) | undefined;

  constructor(
    path: string,
    readonly tell: (news: News) => void = () => undefined,
  ) {
    this.folder = projectFolderOf(path);
    try {
      if (statSync(this.folder, { throwIfNoEntry: false })?.isFile())
        throw new UserError(`${path} is a file, and a project is a folder.`);
      makeFolder(this.folder);
      makePrivate(this.folder);
      this.database = this.openDatabase();
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(`Cannot open the project ${this.folder} (${reasonOf(explained(error))}).`);
    }
    this.recordings = new Recordings(this.database);
    this.drafts = new Drafts(this.database, tell);
    this.jobs = new Jobs(this.database);
    this.sources = new Sources(this.folder, this.recordings);
    try {
      if (existsSync(markOf(this.folder, 'erasing'))) finishErasing(this);
    } catch {
      // On a full disk, say. The mark stays, and the other recordings can be used meanwhile.
    }
  }

  get isDamaged(): boolean {
    return existsSync(markOf(this.folder, 'damaged'));
  }

  findings(recordingId: number): StoredFindings {
    return new StoredFindings(this.database, recordingId);
  }

  close(): void {
    try {
      if (this.database.close() && !this.isDamaged && isBackupDue(this.folder)) backUp(this.folder);
    } catch {
      // The work itself is saved, and the last backup stands.
    }
  }

  private openDatabase(): Database {
    const path = join(this.folder, DATABASE_FILE);
    const open = (): Database =>
      new Database(path, () => {
        writeFileSync(markOf(this.folder, 'damaged'), '', { mode: 0o600 });
        this.onDamage?.();
      });
    const isGone = !statSync(path, { throwIfNoEntry: false })?.size && backupsOf(this.folder).length > 0;
    try {
      if (!this.isDamaged && !isGone) return open();
    } catch (error) {
      if (!(error instanceof DamagedProject)) throw error;
    }
    this.repair = repair(this.folder);
    return open();
  }
}
