import { rootMeanSquare, SAMPLES_PER_MS, setLevel } from '../../core/audio.ts';
import { clamp } from '../../core/numbers.ts';
import { graphPath } from '../onnx/graph-file.ts';
import {
  floatsOf,
  intsOf,
  intTensor,
  openSession,
  tensorOf,
  type Compute,
  type Session,
  type Tensor,
} from '../onnx/runtime.ts';
import { audioCacheBytes } from './audio-cache.ts';
import { AUDIO_POSITIONS, WINDOW_MS } from './config.ts';
import type { Batch } from './decoding.ts';
import { WINDOW_SAMPLES } from './features.ts';
import { framesToEncode, MERGED_ROWS, type Encoded } from './frames.ts';
import type { Checkpoint, GraphName } from './graphs.ts';
import type { Build, Precision } from './layers.ts';
import { LoopedBatch } from './looped-batch.ts';
import { SteppedBatch } from './stepped-batch.ts';
import { TokenPenalties } from './token-penalties.ts';

/** More windows than this share the weights' reading no better. */
const MOST_WINDOWS = 8;
/** A looped run gives back the attention of every head at every step, which bounds its batch. */
const MOST_LOOPED_HEADS = 160;
const MOST_LOOPED_WINDOWS = 16;
/** A longer window has too little padding to save any time. */
const LONGEST_THINNED_MS = 20_000;
/** Whisper's features are not level-free, and it hears less well far below the level that it was trained on. */
const QUIETEST_LEVEL = 0.01;

export interface WhisperSetup {
  /** Gives the folder that holds a graph, and builds it if need be. */
  readonly folderOf: (name: GraphName, build: Build) => string;
  readonly precision: Precision;
  readonly compute: Compute;
  readonly beams: number;
  /** Otherwise the decoder steps on the CPU, wherever the encoder runs: a step on a GPU would upload all its audio. */
  readonly isLooped: boolean;
  /** What the windows of a batch may take between them. It changes speed and memory, never the words. */
  readonly batchBytes: number;
}

export function encoderFeeds(
  samples: Float32Array,
  rows: number,
  isThinned: boolean,
): Record<string, Tensor> {
  const window = new Float32Array(WINDOW_SAMPLES);
  window.set(samples);
  if (rootMeanSquare(samples) < QUIETEST_LEVEL) setLevel(window.subarray(0, samples.length));
  const lists = Object.entries(framesToEncode(isThinned ? samples.length / SAMPLES_PER_MS : WINDOW_MS, rows));
  return {
    samples: tensorOf(window, [1, 1, WINDOW_SAMPLES]),
    ...Object.fromEntries(lists.map(([name, list]) => [name, intTensor(list, [list.length])])),
  };
}

/** A checkpoint's graphs, loaded. */
export class Whisper {
  private constructor(
    readonly checkpoint: Checkpoint,
    readonly penalties: TokenPenalties,
    readonly batch: Batch,
    private readonly rows: number,
    /** The encoder first. */
    private readonly sessions: readonly Session[],
  ) {}

  static async load(checkpoint: Checkpoint, setup: WhisperSetup): Promise<Whisper> {
    const { precision, beams, compute } = setup;
    const { config } = checkpoint;
    const rows = precision === 'int8' ? MERGED_ROWS : AUDIO_POSITIONS;
    const sessions: Session[] = [];
    const open = async (name: GraphName, build: Build, place: Compute): Promise<Session> => {
      sessions.push(await openSession(graphPath(setup.folderOf(name, build), name), place));
      return sessions[sessions.length - 1];
    };
    const penalties = new TokenPenalties(checkpoint);
    await open('encoder', { precision, rows }, compute);
    if (setup.isLooped) {
      const session = await open('looped-decoder', { precision, rows }, compute);
      const windows = clamp(
        Math.floor(MOST_LOOPED_HEADS / config.alignmentHeads.length),
        2,
        MOST_LOOPED_WINDOWS,
      );
      return new Whisper(
        checkpoint,
        penalties,
        new LoopedBatch(session, checkpoint, penalties, rows, windows),
        rows,
        sessions,
      );
    }
    const build = { precision: precision === 'fp16' ? 'int8' : precision, rows } as const;
    const cpu = { device: 'cpu', threads: compute.threads } as const;
    const stepping = {
      audioCache: await open('audio-cache', build, cpu),
      decoder: await open('decoder', build, cpu),
    };
    // Each beam's text cache grows to about as much as a window's int8 audio cache.
    const windowBytes =
      audioCacheBytes(config, build) + beams * audioCacheBytes(config, { precision: 'int8', rows });
    const windows = clamp(Math.floor(setup.batchBytes / windowBytes), 1, MOST_WINDOWS);
    return new Whisper(
      checkpoint,
      penalties,
      new SteppedBatch(stepping, config, build, { windows, beams }),
      rows,
      sessions,
    );
  }

  /** Encodes up to 30 s of samples. */
  async encode(samples: Float32Array, mayThin = true): Promise<Encoded> {
    const isThinned =
      mayThin && this.rows < AUDIO_POSITIONS && samples.length < LONGEST_THINNED_MS * SAMPLES_PER_MS;
    const { encoded, starts } = await this.sessions[0].run(encoderFeeds(samples, this.rows, isThinned));
    return { values: floatsOf(encoded), starts: intsOf(starts), isThinned };
  }

  async release(): Promise<void> {
    for (const session of this.sessions) await session.release();
  }
}
