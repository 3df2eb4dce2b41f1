import type { News } from '../../core/api/views.ts';
import { serveEditor } from '../children.ts';
import { defaultProjectFolder, removeOldScratch } from '../folders.ts';
import { isProject, projectFolderOf } from '../project/folder.ts';
import { ModelManager } from './model-manager.ts';
import { OpenProject } from './open-project.ts';
import { changePreferences, readPreferences } from './preferences-file.ts';
import { setImmediate } from 'node:timers/promises';

/** The back end's state: one open project, the models, and the windows that listen. */
export class Workstation {
  private readonly listeners = new Set<(news: News) => void>();
  private readonly tell = (news: News): void => this.listeners.forEach((listener) => listener(news));
  readonly models = new ModelManager(this.tell, () => this.open.queue.retryWaiting());
  open: OpenProject;
  /** Requests wait for this while a damaged project is repaired. */
  reopening: Promise<void> | undefined;

  /** Without a path, the project that was open last. */
  constructor(path: string | undefined) {
    serveEditor();
    removeOldScratch();
    const { lastProject } = readPreferences();
    this.open = this.enter(
      path ?? (lastProject !== null && isProject(lastProject) ? lastProject : defaultProjectFolder()),
    );
  }

  /** Gives the function that stops listening. */
  listen(listener: (news: News) => void): () => void {
    this.listeners.add(listener);
    listener({ kind: 'models', models: this.models.list() });
    if (this.open.queue.progress) listener(this.open.queue.progress);
    return () => this.listeners.delete(listener);
  }

  async switchTo(path: string): Promise<void> {
    const left = this.open;
    if (projectFolderOf(path) === left.project.folder) return;
    this.open = this.enter(path);
    await left.close();
    this.tell({ kind: 'project' });
  }

  private enter(path: string): OpenProject {
    const open = new OpenProject(path, this.tell);
    open.project.onDamage = () => void (this.reopening ??= this.reopen(open));
    try {
      changePreferences({ lastProject: open.project.folder });
    } catch {
      // A full or read-only home is no reason to keep a project shut.
    }
    return open;
  }

  private async reopen(damaged: OpenProject): Promise<void> {
    // The call that found the damage is still inside its transaction.
    await setImmediate();
    damaged.project.onDamage = undefined;
    await damaged.close();
    // If even that fails, the back end ends with the reason.
    if (this.open === damaged) this.open = this.enter(damaged.project.folder);
    this.reopening = undefined;
    for (const kind of ['library', 'elsewhere'] as const) this.tell({ kind });
  }
}
