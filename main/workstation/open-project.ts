import { basename } from 'node:path';
import type { CallRequest } from '../../core/api/contract.ts';
import { jobOptions } from '../../core/api/preferences.ts';
import type { Added, Library, News } from '../../core/api/views.ts';
import { UserError } from '../../core/errors.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { lengthMs } from '../../core/spans.ts';
import { Queue } from '../jobs/queue.ts';
import { erase } from '../project/erase.ts';
import { removeDrafts } from '../project/folder.ts';
import { lockProject } from '../project/lock.ts';
import { BackupTimer } from './backup-timer.ts';
import { PlaybackCache } from '../project/playback-cache.ts';
import { Project } from '../project/project.ts';
import { readPreferences } from './preferences-file.ts';
import { FolderWatch } from './folder-watch.ts';
import { Learning } from './learning.ts';

const WATCH_INTERVAL_MS = 1000;

/** A project in the workstation, with its queue running. Commands may add to it meanwhile. */
export class OpenProject {
  readonly project: Project;
  readonly cache: PlaybackCache;
  readonly queue: Queue;
  readonly folderWatch: FolderWatch;
  readonly learning: Learning;
  private readonly lock: { close(): unknown };
  private readonly watch: NodeJS.Timeout;
  private readonly backups: BackupTimer;

  constructor(path: string, tell: (news: News) => void) {
    const project = (this.project = new Project(path, tell));
    try {
      this.lock = lockProject(project.folder);
    } catch (error) {
      project.close();
      throw error;
    }
    removeDrafts(project.folder);
    this.backups = new BackupTimer(project.folder, () => tell({ kind: 'library' }));
    this.cache = new PlaybackCache(project);
    this.queue = new Queue(project, this.cache);
    this.learning = new Learning(project);
    this.folderWatch = new FolderWatch(project, (path) =>
      this.add((onAdded) => project.sources.admitAll([path], onAdded)),
    );
    let seen = project.database.setting('data_version');
    this.watch = setInterval(() => {
      // A backup or a command may have found it so.
      if (project.isDamaged) project.onDamage?.();
      try {
        const version = project.database.setting('data_version');
        if (version === seen) return;
        seen = version;
        this.queue.advance();
        tell({ kind: 'elsewhere' });
      } catch {
        // Whoever next uses the project is told what is wrong with its disk.
      }
    }, WATCH_INTERVAL_MS);
  }

  async library(): Promise<Library> {
    const { folder, recordings, sources, jobs } = this.project;
    const [stored, pending] = [recordings.list(), jobs.list()];
    const listed = await mapConcurrently(stored, 2, async ({ reading, ...recording }) => {
      const path = await sources.locate(recording);
      return {
        ...recording,
        tracks: reading?.probe.tracks ?? [],
        remarks: reading?.mix.remarks ?? [],
        path: path ?? recording.path,
        isMissing: path === undefined,
      };
    });
    return {
      name: basename(folder),
      folder,
      watched: this.folderWatch.folder,
      repair: this.project.repair ?? null,
      troubles: { queue: this.queue.trouble, backup: this.backups.failure },
      recordings: listed,
      jobs: pending.map(({ id, recordingId, state, range, reason }) => ({
        id,
        recordingId,
        state,
        range,
        reason,
      })),
    };
  }

  /** `admit` takes files in. Each new one is queued, and jobs that had lost their file go on. */
  async add(admit: (onAdded: (recordingId: number) => void) => Promise<Added>): Promise<Added> {
    const { jobs } = this.project;
    const options = jobOptions.parse(readPreferences());
    const added = await admit((recordingId) => jobs.add(recordingId, options));
    for (const { id, state, recordingId } of jobs.list()) {
      if (state === 'failed' && added.relinkedIds.includes(recordingId)) jobs.setState(id, 'queued');
    }
    this.queue.advance();
    return added;
  }

  transcribe({ recordingId, range, options }: CallRequest<'transcribe'>): void {
    const { jobs, recordings } = this.project;
    recordings.get(recordingId);
    if (range && lengthMs(range) <= 0) throw new UserError('The passage has no length.');
    if (range ?? !jobs.list().some((job) => job.recordingId === recordingId && !job.range))
      jobs.add(recordingId, jobOptions.parse({ ...readPreferences(), ...options }), range);
    this.queue.advance();
  }

  /** Queues the timing of a transcript, in place of any job that would transcribe the recording. */
  async attach(recordingId: number, script: string): Promise<void> {
    const { jobs, recordings } = this.project;
    recordings.get(recordingId);
    const jobIds = jobs
      .list()
      .flatMap((job) => (job.recordingId === recordingId && !job.range ? job.id : []));
    await this.queue.steer({ jobIds, action: 'dismiss' });
    this.project.findings(recordingId).startAfresh();
    jobs.add(recordingId, { ...jobOptions.parse(readPreferences()), script });
    this.queue.advance();
  }

  /** Work that is under way begins again, as its findings are of the other sound. */
  async setAudio({ recordingId, audio, transcribesAgain }: CallRequest<'setAudio'>): Promise<void> {
    const findings = this.project.findings(recordingId);
    const jobs = this.project.jobs.list().filter((job) => job.recordingId === recordingId && !job.range);
    const jobIds = jobs.filter(({ state }) => state === 'running').map(({ id }) => id);
    await this.queue.steer({ jobIds, action: 'pause' });
    try {
      const isNew = await this.cache.chooseAudio(recordingId, audio);
      const isUnfinished =
        findings.has('speech') && (!findings.has('transcript') || findings.has('replaces'));
      if (transcribesAgain || (isNew && isUnfinished)) findings.startAfresh();
      if (transcribesAgain) this.transcribe({ recordingId, range: null, options: {} });
    } finally {
      await this.queue.steer({
        jobIds: transcribesAgain ? jobs.map(({ id }) => id) : jobIds,
        action: 'resume',
      });
    }
  }

  /** A job that the import has made needless is stopped. */
  async importing<T>(work: () => Promise<T>): Promise<T> {
    const before = this.project.jobs.list();
    const result = await work();
    const left = new Set(this.project.jobs.list().map(({ id }) => id));
    await this.queue.steer({
      jobIds: before.map(({ id }) => id).filter((id) => !left.has(id)),
      action: 'dismiss',
    });
    return result;
  }

  async deleteRecording(recordingId: number): Promise<void> {
    const jobIds = this.project.jobs.list().flatMap((job) => (job.recordingId === recordingId ? job.id : []));
    await Promise.all([
      this.queue.steer({ jobIds, action: 'dismiss' }),
      this.cache.stop(recordingId),
      this.learning.stop(),
    ]);
    await this.backups.interrupt();
    try {
      erase(this.project, [recordingId]);
    } finally {
      this.project.tell({ kind: 'library' });
    }
    void this.backups.look();
  }

  async close(): Promise<void> {
    clearInterval(this.watch);
    await Promise.all([
      this.folderWatch.stop(),
      this.learning.stop(),
      this.queue.close(),
      this.cache.stop(),
      this.backups.stop(),
    ]);
    this.project.close();
    this.lock.close();
  }
}
