import { rootMeanSquare, setLevel } from '../../core/audio.ts';
import { clamp } from '../../core/numbers.ts';
import { graphPath } from '../onnx/graph-file.ts';
import { floatsOf, openSession, runSingle, tensorOf, type Compute, type Session } from '../onnx/runtime.ts';
import { audioCacheBytes } from './audio-cache.ts';
import { DecoderBatch } from './decoder-batch.ts';
import { WINDOW_SAMPLES } from './features.ts';
import type { Checkpoint } from './graphs.ts';
import type { Precision } from './layers.ts';
import { TokenPenalties } from './token-penalties.ts';

/** More windows than this share the weights' reading no better. */
const MOST_WINDOWS = 8;
/** Whisper's features are not level-free, and it hears less well far below the level that it was trained on. */
const QUIETEST_LEVEL = 0.01;

export interface WhisperSetup {
  readonly graphs: string;
  readonly precision: Precision;
  readonly compute: Compute;
  readonly beams: number;
  /** What the windows of a batch may take between them. It changes speed and memory, never the words. */
  readonly batchBytes: number;
}

/** A checkpoint's graphs, loaded. */
export class Whisper {
  readonly penalties: TokenPenalties;

  private constructor(
    readonly checkpoint: Checkpoint,
    readonly batch: DecoderBatch,
    private readonly sessions: { encoder: Session; audioCache: Session; decoder: Session },
  ) {
    this.penalties = new TokenPenalties(checkpoint);
  }

  static async load(checkpoint: Checkpoint, setup: WhisperSetup): Promise<Whisper> {
    const { precision, beams } = setup;
    const open = (name: string): Promise<Session> =>
      openSession(graphPath(setup.graphs, name), setup.compute);
    const sessions = {
      encoder: await open('encoder'),
      audioCache: await open('audio-cache'),
      decoder: await open('decoder'),
    };
    // Each beam's text cache grows to about as much as a window's int8 audio cache.
    const windowBytes =
      audioCacheBytes(checkpoint.config, precision) + beams * audioCacheBytes(checkpoint.config, 'int8');
    const windows = clamp(Math.floor(setup.batchBytes / windowBytes), 1, MOST_WINDOWS);
    return new Whisper(
      checkpoint,
      new DecoderBatch(sessions, checkpoint.config, { precision, windows, beams }),
      sessions,
    );
  }

  /** Encodes up to 30 s of samples. */
  async encode(samples: Float32Array): Promise<Float32Array> {
    const window = new Float32Array(WINDOW_SAMPLES);
    window.set(samples);
    if (rootMeanSquare(samples) < QUIETEST_LEVEL) setLevel(window.subarray(0, samples.length));
    return floatsOf(await runSingle(this.sessions.encoder, tensorOf(window, [1, 1, WINDOW_SAMPLES])));
  }

  async release(): Promise<void> {
    for (const session of Object.values(this.sessions)) await session.release();
  }
}
