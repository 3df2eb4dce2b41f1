import type { News } from '../../core/api/views.ts';
import { serveEditor } from '../children.ts';
import { defaultProjectFolder } from '../folders.ts';
import { isProject, projectFolderOf } from '../project/project.ts';
import { ModelManager } from './model-manager.ts';
import { OpenProject } from './open-project.ts';
import { changePreferences, readPreferences } from './preferences-file.ts';

/** The back end's state: one open project, the models, and the windows that listen. */
export class Workstation {
  private readonly listeners = new Set<(news: News) => void>();
  private readonly tell = (news: News): void => this.listeners.forEach((listener) => listener(news));
  readonly models = new ModelManager(this.tell, () => this.open.queue.retryWaiting());
  open: OpenProject;

  /** Without a path, the project that was open last. */
  constructor(path: string | undefined) {
    serveEditor();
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
    changePreferences({ lastProject: open.project.folder });
    return open;
  }
}
