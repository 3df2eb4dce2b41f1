import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LearningView } from '../../core/api/views.ts';
import { messageOf } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { followStage, type Reporter } from '../../core/progress.ts';
import { totalMs } from '../../core/spans.ts';
import { removeFolder } from '../folders.ts';
import { ConsentNeeded } from '../jobs/job-models.ts';
import { workstationSettings } from '../jobs/settings.ts';
import type { Material } from '../learning/material.ts';
import { removeGraphs } from '../models/graph-store.ts';
import { describeModel, installedModels } from '../models/store.ts';
import type { Project } from '../project/project.ts';
import { readPreferences } from './preferences-file.ts';
import { LEARNT_ID } from '../models/catalogue.ts';
import { LEARNING_FOLDER } from '../project/folder.ts';

/** Less leaves too few held-out words to tell a better model from a luckier one. */
const LEAST_CHECKED_MS = 60_000;
const CHUNK_MS = 25_000;
/** Measured with whisper-tiny on two cores. A step's work grows with the encoder's weights. */
const TINY_STEP = { coreMs: 700, weights: 4 * 384 ** 2 };

const messageFor = (error: unknown): string =>
  error instanceof ConsentNeeded ? `${error.message} Download it under Models.` : messageOf(error);

/** "Learn from my corrections": one course at a time, which goes on from its checkpoint after a stop or a restart. */
export class Learning {
  private state: Pick<LearningView, 'progress' | 'curve' | 'result' | 'failure'> = { curve: [] };
  private running: { stop: AbortController; finished: Promise<void> } | undefined;
  private overview: Pick<LearningView, 'checkedMs' | 'recordings' | 'plan'> | undefined;
  private readonly folder: string;
  private readonly reporter: Reporter = {
    stage: (name) => followStage(name, (progress) => (this.state = { ...this.state, progress })),
    notice: () => undefined,
  };

  constructor(private readonly project: Project) {
    this.folder = join(project.folder, LEARNING_FOLDER);
  }

  async view(): Promise<LearningView> {
    if (this.running && this.overview) return { ...this.overview, ...this.state };
    const material = (await import('../learning/material.ts')).checkedMaterial(this.project);
    const checkedMs = sum(material.map(({ checked }) => totalMs(checked)));
    this.overview = { checkedMs, recordings: material.length, plan: null };
    try {
      if (checkedMs >= LEAST_CHECKED_MS) {
        const { settings } = await this.workshop(material);
        const { model } = settings.recognition;
        const config = JSON.parse(readFileSync(join(model, 'config.json'), 'utf8')) as Record<string, number>;
        const stepMs =
          (TINY_STEP.coreMs * config.encoder_layers * config.d_model ** 2) /
          TINY_STEP.weights /
          settings.threads;
        const { epochs } = (await import('../learning/tune-asr.ts')).USUAL_COURSE;
        this.overview = {
          ...this.overview,
          plan: {
            model: describeModel(model).split('@')[0],
            takesMs: (epochs * checkedMs * stepMs) / CHUNK_MS,
          },
        };
      }
      return { ...this.overview, ...this.state };
    } catch (error) {
      return { ...this.overview, ...this.state, failure: messageFor(error) };
    }
  }

  /** `install` takes a better model into the store, and gives its id. */
  start(install: (folder: string) => Promise<string[]>): void {
    if (this.running) return;
    const stop = new AbortController();
    this.state = { curve: [] };
    this.reporter.stage('Reading');
    const finished = this.learn(install, stop.signal).then(
      (result) => void (this.state = { curve: result.curve, result }),
      (error: unknown) =>
        void (this.state = { curve: [], failure: stop.signal.aborted ? undefined : messageFor(error) }),
    );
    this.running = { stop, finished: finished.finally(() => (this.running = undefined)) };
  }

  async stop(): Promise<void> {
    this.running?.stop.abort();
    await this.running?.finished;
  }

  private async workshop(material: readonly Material[]) {
    const preferences = readPreferences();
    const settings = workstationSettings(
      { ...preferences, language: 'auto', glossary: '' },
      false,
      preferences.usesGpu ? 'auto' : 'cpu',
    );
    return (await import('../learning/workshop.ts')).workshopFor(material, settings, this.reporter);
  }

  private async learn(install: (folder: string) => Promise<string[]>, signal: AbortSignal) {
    const [{ locatedMaterial }, { tuneAsr, USUAL_COURSE }] = await Promise.all([
      import('../learning/material.ts'),
      import('../learning/tune-asr.ts'),
    ]);
    const material = await locatedMaterial(this.project);
    const numbers = installedModels().map(({ source }) => Number(LEARNT_ID.exec(source.id)?.[1] ?? 0));
    const out = join(this.folder, `learnt-${Math.max(0, ...numbers) + 1}`);
    const workshop = { ...(await this.workshop(material)), signal };
    const lesson = await tuneAsr(
      material,
      { ...USUAL_COURSE, out, force: true },
      workshop,
      (curve) => (this.state = { ...this.state, curve }),
    );
    const model = lesson.after < lesson.before ? (await install(out))[0] : null;
    removeGraphs(out);
    removeFolder(this.folder);
    return { ...lesson, model };
  }
}
