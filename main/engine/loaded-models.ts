import type { Device } from '../../core/devices.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import type { Plda } from '../../native-models/baselines/vbx.ts';
import type { Printer } from '../../native-models/diarization/diarize.ts';
import { isSpeakerNetwork, networkPrinter } from '../../native-models/diarization/speaker-network.ts';
import { openSession, type Compute, type Session } from '../../native-models/onnx/runtime.ts';
import { isSilero } from '../../native-models/speech/silero.ts';
import { buildGraph, graphsVersion, openCheckpoint } from '../../native-models/whisper/graphs.ts';
import type { Precision } from '../../native-models/whisper/layers.ts';
import { Whisper } from '../../native-models/whisper/whisper.ts';
import { cachedGraphs, removeGraphs } from '../models/graph-store.ts';
import type { EngineSettings } from './messages.ts';
import { readPlda } from './plda-files.ts';

export interface WhisperChoice {
  readonly folder: string;
  readonly precision: Precision;
  readonly beams: number;
  readonly device: Device;
  readonly gpu?: number;
}

const MOST_BATCH_BYTES = 1e9;

/** The models that the engine has open. Small ones stay; of Whisper models, only the last one used does. */
export class LoadedModels {
  private readonly sessions = new Map<string, Session>();
  private readonly printers = new Map<string, Printer>();
  private current: { key: string; whisper: Whisper } | undefined;

  private readonly cpu: Compute;

  constructor(private readonly settings: EngineSettings) {
    this.cpu = { device: 'cpu', threads: settings.threads };
  }

  checkCheckpoint(folder: string): void {
    graphsVersion(openCheckpoint(folder));
  }

  segmentation(path: string, device: Device = 'cpu'): Promise<Session> {
    return this.session(path, { ...this.cpu, device });
  }

  async release(path: string, device: Device = 'cpu'): Promise<void> {
    await this.sessions.get(device + path)?.release();
    this.sessions.delete(device + path);
  }

  async silero(path: string): Promise<Session> {
    // Its frames are too small to share among threads.
    const session = await this.session(path, { device: 'cpu', threads: 1 });
    if (!isSilero(session)) throw new UserError(`${path} is not a Silero VAD model of version 5 or 6.`);
    return session;
  }

  /** Always in fp32 on the CPU: fp16 spoils voice prints, and CUDA plans anew for each length of clip. */
  async printer(path: string): Promise<Printer> {
    const session = await this.session(path, this.cpu);
    if (!isSpeakerNetwork(session)) {
      throw new UserError(
        `${path} is not a speaker model: it should take 80 filter banks, [batch, frames, 80].`,
      );
    }
    const printer = this.printers.get(path) ?? (await networkPrinter(session, this.cpu));
    this.printers.set(path, printer);
    return printer;
  }

  /** A speaker network with the PLDA in `folder`, which must have been trained on its prints. */
  async withPlda(path: string, folder: string): Promise<{ printer: Printer; plda: Plda }> {
    const [printer, plda] = [await this.printer(path), await readPlda(folder)];
    const silence = { durationMs: 1000, readInto: () => undefined };
    const [{ length }] = await printer.print(
      silence,
      [{ clip: [{ startMs: 0, endMs: 1000 }] }],
      () => undefined,
    );
    if (length !== plda.mean1.length)
      throw new UserError(
        `A PLDA fits only its own speaker model: this one takes ${plda.mean1.length} numbers, and ${path} gives ${length}.`,
      );
    return { printer, plda };
  }

  async whisper(choice: WhisperChoice): Promise<Whisper> {
    const key = JSON.stringify(choice);
    if (this.current?.key === key) return this.current.whisper;
    await this.releaseWhisper();
    const { folder, precision, beams, device, gpu } = choice;
    const checkpoint = openCheckpoint(folder);
    const version = graphsVersion(checkpoint);
    const whisper = await Whisper.load(checkpoint, {
      folderOf: (name, build) =>
        cachedGraphs(
          {
            checkpoint: folder,
            variant: `${name}-${build.precision}-${build.rows}`,
            version,
            build: (target) => buildGraph(checkpoint, name, build, target),
          },
          this.settings.scratch,
        ),
      precision,
      beams,
      isLooped: device === 'cuda' && beams === 1,
      batchBytes: Math.min(process.availableMemory() / 4, MOST_BATCH_BYTES),
      compute: { device, gpu, threads: this.settings.threads },
    }).catch((error: unknown) => {
      if (error instanceof UserError || device !== 'cpu') throw error;
      removeGraphs(folder);
      throw new UserError(
        `Cannot load the graphs of ${folder} (${reasonOf(error)}). The next run builds them anew.`,
      );
    });
    this.current = { key, whisper };
    return whisper;
  }

  async releaseWhisper(): Promise<void> {
    await this.current?.whisper.release();
    this.current = undefined;
  }

  private async session(path: string, compute: Compute): Promise<Session> {
    try {
      const session = this.sessions.get(compute.device + path) ?? (await openSession(path, compute));
      this.sessions.set(compute.device + path, session);
      return session;
    } catch (error) {
      throw compute.device === 'cpu' ? new UserError(`Cannot load ${path}: ${reasonOf(error)}.`) : error;
    }
  }
}
