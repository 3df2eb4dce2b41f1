import type { ModelView, News } from '../../core/api/views.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { followStage, type Progress } from '../../core/progress.ts';
import {
  CATALOGUE,
  SEGMENTATION,
  SILERO,
  sourceOf,
  starterSet,
  type ModelSource,
} from '../models/catalogue.ts';
import { importModels } from '../models/import.ts';
import { install, installedModels, remove } from '../models/store.ts';

const PROGRESS_INTERVAL_MS = 250;

interface Download {
  readonly source: ModelSource;
  readonly stop: AbortController;
  progress: Progress | 'queued';
}

function roleOf(source: ModelSource): ModelView['role'] {
  if (source.kind === 'whisper') return 'recognition';
  return source === SEGMENTATION ? 'segmentation' : source === SILERO ? 'detection' : 'voices';
}

function parse(id: string): ModelSource {
  const source = sourceOf(id.trim(), 'whisper');
  if (!source) throw new UserError(`${id} is not a Hugging Face id, such as openai/whisper-small.`);
  return source;
}

/** The window's side of the model store. It uses the network only in `lookUp` and `pull`, which a person starts. */
export class ModelManager {
  private readonly downloads = new Map<string, Download>();
  private readonly failures = new Map<string, { source: ModelSource; reason: string }>();
  private queue = Promise.resolve();

  constructor(
    private readonly tell: (news: News) => void,
    /** Called when a model has come, or has turned out not to be had. */
    private readonly onSettled: () => void,
  ) {}

  list(): ModelView[] {
    const installed = installedModels();
    const others = [...installed, ...this.downloads.values(), ...this.failures.values()].map(
      ({ source }) => source,
    );
    const sources = new Map(
      [...others, ...CATALOGUE.keys()].map((source) => [source.id.toLowerCase(), source]),
    );
    const starters = starterSet();
    const ids = new Set([...CATALOGUE.keys(), ...others].map(({ id }) => id.toLowerCase()));
    return [...ids].flatMap((id) => {
      const source = sources.get(id);
      const onDisk = installed.find((model) => model.source.id.toLowerCase() === id);
      // Only the command line can use Silero.
      if (!source || (source === SILERO && !onDisk)) return [];
      return {
        id: source.id,
        role: roleOf(source),
        purpose: CATALOGUE.get(source) ?? '',
        bytes: onDisk?.bytes ?? source.bytes ?? 0,
        isInstalled: onDisk !== undefined,
        isStarter: starters.includes(source),
        download: this.downloads.get(source.id)?.progress,
        failure: onDisk ? undefined : this.failures.get(source.id)?.reason,
      };
    });
  }

  async lookUp(id: string): Promise<{ id: string; bytes: number }> {
    const source = parse(id);
    const { listModelFiles } = await import('../models/hub.ts');
    return { id: source.id, bytes: sum((await listModelFiles(source)).map(({ size }) => size)) };
  }

  pull(ids: readonly string[]): void {
    for (const source of ids.map(parse).filter(({ id }) => !this.downloads.has(id))) {
      const download: Download = { source, stop: new AbortController(), progress: 'queued' };
      this.downloads.set(source.id, download);
      this.failures.delete(source.id);
      this.queue = this.queue.then(() => this.fetch(download));
    }
    this.announce();
  }

  /** What has been fetched so far is kept for the next try. */
  stop(id: string): void {
    this.downloads.get(id)?.stop.abort();
    this.downloads.delete(id);
    this.announce();
  }

  /** From a path, or from the bytes of a pack. */
  async import(from: string | AsyncIterable<Uint8Array>): Promise<string[]> {
    try {
      return await (typeof from === 'string'
        ? importModels(from)
        : (await import('../models/pack.ts')).installPack('The pack', from));
    } finally {
      this.announce();
      this.onSettled();
    }
  }

  remove(id: string): void {
    remove(parse(id));
    this.failures.delete(id);
    this.stop(id);
  }

  private async fetch(download: Download): Promise<void> {
    const { source, stop } = download;
    if (stop.signal.aborted) return;
    let toldAtMs = 0;
    const show = (progress: Progress): void => {
      download.progress = progress;
      if (Date.now() - toldAtMs < PROGRESS_INTERVAL_MS) return;
      toldAtMs = Date.now();
      this.announce();
    };
    try {
      await install(
        source,
        { stage: (name) => followStage(name, show), notice: () => undefined },
        stop.signal,
      );
    } catch (error) {
      if (this.downloads.get(source.id) !== download) return;
      this.failures.set(source.id, { source, reason: messageOf(error) });
    }
    this.downloads.delete(source.id);
    this.announce();
    // Jobs wait for the whole set, or they would start without the speaker model that is about to come.
    if (this.downloads.size === 0) this.onSettled();
  }

  private announce(): void {
    this.tell({ kind: 'models', models: this.list() });
  }
}
