import { existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { News } from '../../core/api/views.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { Database } from './database.ts';
import { Drafts } from './drafts.ts';
import { Jobs } from './jobs.ts';
import { Recordings } from './recordings.ts';
import { Sources } from './sources.ts';
import { StoredFindings } from './stored-findings.ts';

const DATABASE_FILE = 'project.sqlite';

/** A project is named by its folder, or by the database in it. */
export const projectFolderOf = (path: string): string =>
  resolve(basename(path) === DATABASE_FILE ? dirname(path) : path);

export const isProject = (path: string): boolean => existsSync(join(projectFolderOf(path), DATABASE_FILE));

/** A folder with one SQLite file. It is made if it is not there. */
export class Project {
  readonly folder: string;
  readonly database: Database;
  readonly recordings: Recordings;
  readonly drafts: Drafts;
  readonly jobs: Jobs;
  readonly sources: Sources;

  constructor(
    path: string,
    readonly tell: (news: News) => void = () => undefined,
  ) {
    this.folder = projectFolderOf(path);
    try {
      if (statSync(this.folder, { throwIfNoEntry: false })?.isFile())
        throw new UserError(`${path} is a file, and a project is a folder.`);
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.database = new Database(join(this.folder, DATABASE_FILE));
    } catch (error) {
      throw error instanceof UserError
        ? error
        : new UserError(`Cannot open the project ${this.folder} (${reasonOf(error)}).`);
    }
    this.recordings = new Recordings(this.database);
    this.drafts = new Drafts(this.database, tell);
    this.jobs = new Jobs(this.database);
    this.sources = new Sources(this.folder, this.recordings);
  }

  findings(recordingId: number): StoredFindings {
    return new StoredFindings(this.database, recordingId);
  }

  close(): void {
    this.database.close();
  }
}
