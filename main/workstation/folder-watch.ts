import { resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { digestOf } from '../checksum.ts';
import { isFolder, watchMedia } from '../media/find-media.ts';
import type { Project } from '../project/project.ts';
import { ownFoldersOf } from '../project/folder.ts';

/** A project's watched folder. Each recording that arrives there is added once. */
export class FolderWatch {
  private running: { stop: AbortController; finished: Promise<void> } | undefined;

  constructor(
    private readonly project: Project,
    private readonly add: (path: string) => Promise<{ problems: readonly string[] }>,
  ) {
    this.start();
  }

  get folder(): string | null {
    return this.project.database.get<{ folder: string }>('SELECT folder FROM watched')?.folder ?? null;
  }

  async set(path: string | null): Promise<void> {
    const { database } = this.project;
    if (path !== null && !isFolder(path)) throw new UserError(`${path} is not a folder.`);
    await this.stop();
    database.write(() => {
      database.run('DELETE FROM watched');
      if (path !== null) database.run('INSERT INTO watched VALUES (?)', resolve(path));
    });
    this.start();
    this.project.tell({ kind: 'library' });
  }

  async stop(): Promise<void> {
    this.running?.stop.abort();
    await this.running?.finished;
  }

  private start(): void {
    const [{ folder }, stop] = [this, new AbortController()];
    if (folder !== null) this.running = { stop, finished: this.watch(folder, stop.signal) };
  }

  private async watch(folder: string, signal: AbortSignal): Promise<void> {
    const { database } = this.project;
    for await (const { path, state } of watchMedia(
      [folder],
      { skipped: ownFoldersOf(this.project.folder) },
      signal,
    )) {
      const digest = digestOf(`${path} ${state}`);
      try {
        if (database.get('SELECT 1 FROM arrivals WHERE digest = ?', digest)) continue;
        if ((await this.add(path)).problems.length === 0)
          database.run('INSERT INTO arrivals VALUES (?)', digest);
      } catch {
        // The project cannot be written to just now, which any edit shows. The file is tried again at the next start.
      }
    }
  }
}
