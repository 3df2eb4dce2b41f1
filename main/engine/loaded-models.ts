import { freemem } from 'node:os';
import { reasonOf, UserError } from '../../core/errors.ts';
import type { Plda } from '../../native-models/baselines/vbx.ts';
import type { Printer } from '../../native-models/diarization/diarize.ts';
import { isSpeakerNetwork, networkPrinter } from '../../native-models/diarization/speaker-network.ts';
import { Graph } from '../../native-models/onnx/graph.ts';
import { openSession, type Compute, type Session } from '../../native-models/onnx/runtime.ts';
import { isSilero } from '../../native-models/speech/silero.ts';
import { buildGraphs, graphsVersion, openCheckpoint } from '../../native-models/whisper/graphs.ts';
import type { Precision } from '../../native-models/whisper/layers.ts';
import { Whisper } from '../../native-models/whisper/whisper.ts';
import { cachedGraphs, removeGraphs } from '../models/graph-store.ts';
import type { EngineSettings } from './messages.ts';
import { readPlda } from './plda-files.ts';

export interface WhisperChoice {
  readonly folder: string;
  readonly precision: Precision;
  readonly beams: number;
}

const MOST_BATCH_BYTES = 1e9;

/** The models that the engine has open. Small ones stay; of Whisper models, only the last one used does. */
export class LoadedModels {
  private readonly sessions = new Map<string, Session>();
  private readonly printers = new Map<string, Printer>();
  private isDeviceChecked = false;
  private current: { key: string; whisper: Whisper } | undefined;

  constructor(private readonly settings: EngineSettings) {}

  /** Fails now, rather than after the graphs are built, if the device cannot be used. */
  async checkDevice(): Promise<void> {
    if (this.isDeviceChecked) return;
    const probe = new Graph();
    probe.output('y', probe.input('x', [1]));
    try {
      await (await openSession(probe.serialize(), this.settings)).release();
      this.isDeviceChecked = true;
    } catch (error) {
      throw new UserError(`The device ${this.settings.device} cannot be used (${reasonOf(error)}).`);
    }
  }

  checkCheckpoint(folder: string): void {
    graphsVersion(openCheckpoint(folder));
  }

  segmentation(path: string): Promise<Session> {
    return this.session(path, this.settings);
  }

  async silero(path: string): Promise<Session> {
    // Its frames are too small to share among threads.
    const session = await this.session(path, { device: 'cpu', threads: 1 });
    if (!isSilero(session)) throw new UserError(`${path} is not a Silero VAD model of version 5 or 6.`);
    return session;
  }

  async printer(path: string): Promise<Printer> {
    const session = await this.session(path, this.settings);
    if (!isSpeakerNetwork(session)) {
      throw new UserError(
        `${path} is not a speaker model: it should take 80 filter banks, [batch, frames, 80].`,
      );
    }
    const printer = this.printers.get(path) ?? (await networkPrinter(session, this.settings));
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
    await this.current?.whisper.release();
    this.current = undefined;
    const { folder, precision, beams } = choice;
    const checkpoint = openCheckpoint(folder);
    const build = (target: string): void => {
      buildGraphs(checkpoint, precision, target);
    };
    const graphs = cachedGraphs(
      { checkpoint: folder, precision, version: graphsVersion(checkpoint), build },
      this.settings.scratch,
    );
    const batchBytes = Math.min(freemem() / 4, MOST_BATCH_BYTES);
    const whisper = await Whisper.load(checkpoint, {
      graphs,
      precision,
      beams,
      batchBytes,
      compute: this.settings,
    }).catch((error: unknown) => {
      removeGraphs(folder);
      throw new UserError(
        `Cannot load the graphs of ${folder} (${reasonOf(error)}). The next run builds them anew.`,
      );
    });
    this.current = { key, whisper };
    return whisper;
  }

  private async session(path: string, compute: Compute): Promise<Session> {
    try {
      const session = this.sessions.get(path) ?? (await openSession(path, compute));
      this.sessions.set(path, session);
      return session;
    } catch (error) {
      throw new UserError(`Cannot load ${path} on ${compute.device}: ${reasonOf(error)}.`);
    }
  }
}
