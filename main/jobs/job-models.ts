import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Device } from '../../core/devices.ts';
import { UserError } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import {
  CAMPPLUS,
  defaultRecognisers,
  ECAPA,
  ONNX_FILE,
  PLDA,
  SEGMENTATION,
  SILERO,
  sourceOf,
  WESPEAKER,
  type ModelSource,
} from '../models/catalogue.ts';
import { install, isInstalled, isSound, pathOf, wasUnavailable } from '../models/store.ts';
import { needsPrints, type JobSettings } from './settings.ts';
import { isFolder } from '../media/find-media.ts';
import { UNTUNED, type Tuning } from '../../core/turns.ts';

export const CLUSTERING_FILE = 'clustering.json';

/** The job cannot go on until the user agrees to a download, or chooses another model. */
export class ConsentNeeded extends Error {
  constructor(readonly source: ModelSource) {
    super(`${source.id} is not installed.`);
  }
}

/** Finds the models that a job's settings call for. It uses the network only for one that the job cannot do without. */
export class JobModels {
  private hasDownloaded = false;
  private readonly told = new Set<string>();

  constructor(
    private readonly settings: JobSettings,
    private readonly reporter: Reporter,
  ) {}

  segmentation(): Promise<string> {
    const { segmentation } = this.settings;
    if (segmentation === undefined) return this.require(SEGMENTATION);
    return this.named(isFolder(segmentation) ? join(segmentation, ONNX_FILE) : segmentation, 'onnx');
  }

  /** As `finetune speakers` has tuned it, in the folder of its model. */
  tuning(): Tuning | undefined {
    const path = this.settings.segmentation && join(this.settings.segmentation, CLUSTERING_FILE);
    return path && existsSync(path)
      ? { ...UNTUNED, ...(JSON.parse(readFileSync(path, 'utf8')) as Partial<Tuning>) }
      : undefined;
  }

  /** Undefined when something else detects the speech. */
  async silero(): Promise<string | undefined> {
    const { vad } = this.settings;
    if (vad === 'segmentation' || vad === 'webrtc') return undefined;
    return vad === 'silero' ? this.require(SILERO) : this.named(vad, 'onnx');
  }

  async recogniser(language: string | undefined, device: Device): Promise<string> {
    const { recognition, threads } = this.settings;
    if (recognition?.model !== undefined) return this.named(recognition.model, 'whisper');
    const { adequate, lastResort } = defaultRecognisers({
      language,
      translate: recognition?.translate ?? false,
      device,
      threads,
    });
    const [best] = adequate;
    const chosen =
      adequate.find(isInstalled) ??
      (lastResort.length > 0 ? await this.firstToBeHad([best, ...lastResort]) : undefined);
    if (!chosen) return this.require(best);
    if (chosen !== best) this.suggest(best, `Using ${chosen.id}. ${best.id} would suit this job better`);
    return this.require(chosen);
  }

  /** Ask for this last: the default is fetched only along with other models, on a first run. */
  async speakerModel(): Promise<string | undefined> {
    const { speakers } = this.settings;
    if (speakers?.model !== undefined)
      return speakers.model === 'none' ? undefined : this.named(speakers.model, 'onnx');
    if (speakers?.baseline === 'community-1') return this.require(WESPEAKER);
    if (speakers?.baseline) {
      const found = await this.firstToBeHad([ECAPA, CAMPPLUS]);
      if (found === CAMPPLUS) this.suggest(ECAPA, 'Using CAM++. The baseline as published has ECAPA');
      return this.require(found ?? ECAPA);
    }
    if (this.hasDownloaded) await this.firstToBeHad([CAMPPLUS]);
    if (!speakers || !needsPrints(speakers)) return undefined;
    if (isInstalled(CAMPPLUS)) return this.require(CAMPPLUS);
    this.suggest(CAMPPLUS, 'No speaker model is installed. CAM++ would tell voices apart better and faster');
    return undefined;
  }

  async plda(): Promise<string> {
    return this.settings.speakers?.plda ?? this.require(PLDA);
  }

  private async named(name: string, kind: ModelSource['kind']): Promise<string> {
    const local = statSync(name, { throwIfNoEntry: false });
    const place = kind === 'whisper' ? 'folder' : 'file';
    if (local?.isDirectory() === (kind === 'whisper')) return resolve(name);
    const source = local ? undefined : sourceOf(name, kind);
    if (source?.kind === kind) return this.require(source);
    const wanted = kind === 'whisper' ? 'a Whisper model, such as openai/whisper-small' : 'an ONNX model';
    throw new UserError(`${name} is neither a ${place} nor the Hugging Face id of ${wanted}.`);
  }

  private async require(source: ModelSource): Promise<string> {
    if (isInstalled(source)) {
      if (await isSound(source.id)) return pathOf(source);
      throw new UserError(`The model ${source.id} is damaged. Remove it, and download or import it again.`);
    }
    if (this.settings.download === 'ask') throw new ConsentNeeded(source);
    if (this.settings.download === 'refuse') {
      throw new UserError(
        `${source.id} is not installed, and --offline forbids its download. Run: tapescript models pull ${source.id}`,
      );
    }
    await install(source, this.reporter);
    this.hasDownloaded = true;
    return pathOf(source);
  }

  /** The first that is installed or can be fetched. One whose download has failed before is not asked for again. */
  private async firstToBeHad(sources: readonly ModelSource[]): Promise<ModelSource | undefined> {
    for (const source of sources.filter((source) => isInstalled(source) || !wasUnavailable(source))) {
      try {
        await this.require(source);
        return source;
      } catch (error) {
        if (!(error instanceof UserError) || isInstalled(source)) throw error;
      }
    }
    return undefined;
  }

  private suggest({ id }: ModelSource, line: string): void {
    if (!this.told.has(id)) this.reporter.notice(`${line}; add it with: tapescript models pull ${id}`);
    this.told.add(id);
  }
}
