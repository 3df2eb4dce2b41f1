import type { Preferences } from '../../core/api/preferences.ts';
import type { Library, ModelView, News } from '../../core/api/views.ts';
import { messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { bindToProject, call, listen } from '../api.ts';

/** An open recording, and the moment to go to. */
export interface Place {
  readonly recordingId: number;
  readonly atMs?: number;
}

function placeInAddress(): Place | undefined {
  const id = /^#(\d+)$/.exec(location.hash)?.[1];
  return id === undefined ? undefined : { recordingId: Number(id) };
}

/** What the back end has told this window, and where in it the user is. */
class App {
  preferences = $state.raw() as Preferences;
  library = $state.raw() as Library;
  models = $state.raw<readonly ModelView[]>([]);
  progress = $state.raw<{ jobId: number; progress: Progress }>();
  isConnected = $state(true);
  isReady = $state(false);
  startFailure = $state<string>();
  place = $state.raw(placeInAddress());
  dialog = $state<'search' | 'models' | 'settings' | 'shortcuts' | 'export' | 'licences'>();
  /** Set by the open recording. Without a revision, news may have been missed. */
  onRevision: ((recordingId?: number, revision?: number) => void) | undefined;
  private refresh: 'idle' | 'running' | 'stale' = 'idle';

  async start(): Promise<void> {
    try {
      [this.preferences, this.library, this.models] = await Promise.all([
        call('preferences', {}),
        call('library', {}),
        call('models', {}),
      ]);
    } catch (error) {
      this.startFailure = messageOf(error);
      return;
    }
    bindToProject(this.library.folder);
    this.isReady = true;
    addEventListener('popstate', () => (this.place = placeInAddress()));
    listen(
      (news) => this.hear(news),
      (isConnected) => {
        this.isConnected = isConnected;
        if (!isConnected) return;
        void this.refreshLibrary();
        this.onRevision?.();
      },
    );
  }

  go(place: Place | undefined): void {
    if (place?.recordingId !== this.place?.recordingId)
      history.pushState(null, '', `#${place?.recordingId ?? ''}`);
    this.place = place;
  }

  prefer(changes: Partial<Omit<Preferences, 'lastProject'>>): Promise<unknown> {
    this.preferences = { ...this.preferences, ...changes };
    return call('setPreferences', changes);
  }

  /** However much news comes, one request is under way at a time. */
  async refreshLibrary(): Promise<void> {
    const isIdle = this.refresh === 'idle';
    this.refresh = 'stale';
    if (!isIdle) return;
    while ((this.refresh as string) === 'stale') {
      this.refresh = 'running';
      // A broken connection has a banner of its own.
      this.library = await call('library', {}).catch(() => this.library);
    }
    this.refresh = 'idle';
  }

  private hear(news: News): void {
    if (news.kind === 'library') void this.refreshLibrary();
    else if (news.kind === 'models') this.models = news.models;
    else if (news.kind === 'progress') this.progress = news;
    else if (news.kind === 'revision') this.onRevision?.(news.recordingId, news.revision);
    else if (news.kind === 'elsewhere') this.onRevision?.();
    else location.replace(location.pathname + location.search);
  }
}

export const app = new App();
