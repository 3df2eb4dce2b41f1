import type { CallRequest } from '../../core/api/contract.ts';
import type { Job, News } from '../../core/api/views.ts';
import { messageOf } from '../../core/errors.ts';
import { followStage, type Reporter } from '../../core/progress.ts';
import { MediaError } from '../media/ffmpeg.ts';
import type { StoredJob } from '../project/jobs.ts';
import type { PlaybackCache } from '../project/playback-cache.ts';
import type { Project } from '../project/project.ts';
import { ConsentNeeded } from './job-models.ts';
import { transcribeRange, transcribeRecording } from './project-jobs.ts';
import { workstationSettings } from './settings.ts';
import { Transcriber } from './transcriber.ts';
import { readPreferences } from '../workstation/preferences-file.ts';

const PROGRESS_INTERVAL_MS = 200;
const RETRY_MS = 2000;

const STATE_AFTER = { pause: 'paused', cancel: 'cancelled', resume: 'queued' } as const;

/** Runs a project's jobs in order. A job is stopped by killing its engine, and goes on from its checkpoints. */
export class Queue {
  /** The last word of the running job, for a window that opens meanwhile. */
  progress: News | undefined;
  /** Why it stands still: not even a job's state can be stored. It goes on by itself when that passes. */
  trouble: string | undefined;
  private retry: NodeJS.Timeout | undefined;
  private running: { job: StoredJob; stop: AbortController; finished: Promise<void> } | undefined;
  /** Kept while jobs have the same settings, so that the models are loaded once. */
  private loaded: { key: string; transcriber: Transcriber } | undefined;
  private isClosed = false;

  private readonly reporter: Reporter = {
    stage: (name) => {
      let toldAtMs = 0;
      return followStage(name, (progress) => {
        if (!this.running) return;
        this.progress = { kind: 'progress', jobId: this.running.job.id, progress };
        if (Date.now() - toldAtMs < PROGRESS_INTERVAL_MS) return;
        if (progress.fraction > 0) toldAtMs = Date.now();
        this.project.tell(this.progress);
      });
    },
    // They speak of commands and options. The window shows damage and missing models in its own way.
    notice: () => undefined,
  };

  constructor(
    private readonly project: Project,
    private readonly cache: PlaybackCache,
  ) {
    this.takeUp();
  }

  /** Call after any change to the jobs. A range does not wait for a whole recording, which goes on afterwards. */
  advance(): void {
    if (this.isClosed) return;
    if (!this.retry) this.unlessStalled(() => this.startNext());
    this.project.tell({ kind: 'library' });
  }

  private takeUp(): void {
    this.retry = this.trouble = undefined;
    this.unlessStalled(() => {
      if (!this.running) this.project.jobs.requeue('running');
    });
    this.retryWaiting();
  }

  private unlessStalled(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.trouble = messageOf(error);
      this.retry ??= setTimeout(() => this.takeUp(), RETRY_MS);
    }
  }

  private startNext(): void {
    const { jobs } = this.project;
    const next = jobs.list().find(({ state }) => state === 'queued');
    if (this.running) {
      if (next?.range && !this.running.job.range && !this.running.stop.signal.aborted)
        this.interrupt('queued');
    } else if (next) {
      jobs.setState(next.id, 'running');
      const stop = new AbortController();
      const finished = this.run(next, stop.signal).finally(() => {
        this.running = this.progress = undefined;
        this.advance();
      });
      this.running = { job: next, stop, finished };
    } else this.unload();
  }

  retryWaiting(): void {
    this.unlessStalled(() => this.project.jobs.requeue('waiting'));
    this.advance();
  }

  async steer({ jobIds, action }: CallRequest<'steerJobs'>): Promise<void> {
    const { jobs, database } = this.project;
    const stopped =
      this.running && action !== 'resume' && jobIds.includes(this.running.job.id) ? this.running : undefined;
    database.write(() => {
      for (const { id, state, range } of jobs.list().filter((job) => jobIds.includes(job.id))) {
        // A range that is given up leaves nothing to come back to.
        if (action === 'dismiss' || (action === 'cancel' && range)) jobs.remove(id);
        else if (action !== 'resume' || state !== 'running') jobs.setState(id, STATE_AFTER[action]);
      }
    });
    if (stopped) this.interrupt();
    this.advance();
    await stopped?.finished;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.interrupt();
    await this.running?.finished;
    clearTimeout(this.retry);
  }

  private interrupt(state?: Job['state']): void {
    if (this.running && state) this.project.jobs.setState(this.running.job.id, state);
    this.running?.stop.abort();
    this.unload();
  }

  private unload(): void {
    this.loaded?.transcriber.close();
    this.loaded = undefined;
  }

  private async run({ id, recordingId, range, options }: StoredJob, signal: AbortSignal): Promise<void> {
    const { project, cache, reporter } = this;
    try {
      const settings = workstationSettings(
        options,
        range === null,
        readPreferences().usesGpu ? 'auto' : 'cpu',
      );
      const key = JSON.stringify(settings);
      if (this.loaded?.key !== key) this.unload();
      this.loaded ??= { key, transcriber: new Transcriber(settings, reporter) };
      const context = { project, cache, reporter, signal, transcriber: this.loaded.transcriber };
      await (range
        ? transcribeRange(context, recordingId, range)
        : transcribeRecording(context, recordingId));
      project.jobs.remove(id);
    } catch (error) {
      // Whoever stopped the job has said what becomes of it.
      if (signal.aborted) return;
      this.unlessStalled(() => {
        if (error instanceof ConsentNeeded) project.jobs.setState(id, 'waiting', error.source.id);
        else project.jobs.setState(id, 'failed', messageOf(error));
      });
      if (!(error instanceof MediaError || error instanceof ConsentNeeded)) this.unload();
    }
  }
}
