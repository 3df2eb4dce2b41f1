import type { Encoded } from './frames.ts';
import type { Script } from './token-penalties.ts';

export interface FedToken {
  readonly token: number;
  /** The cache indices of the tokens that come before this one in its own sequence. */
  readonly context: readonly number[];
  /** Added to the log probability of each token that might follow, to give its merit. */
  readonly penalties?: Float32Array;
}

/** Tokens for one window to take in. They are cached side by side, from `cacheIndex` on. */
export interface Feed {
  readonly cacheIndex: number;
  readonly tokens: readonly FedToken[];
  /** A prompt is run on its own, and its start token is answered with logits too. */
  readonly isPrompt?: boolean;
  /** For a prompt that text is to follow: which penalties will apply. */
  readonly script?: Script;
}

/** What the decoder expects after one token. */
export interface Prediction {
  /** The next tokens of most merit, best first: enough for the beams. */
  readonly choices: readonly number[];
  readonly merits: Float32Array;
  readonly logProbabilities: Float32Array;
  /** Where the alignment heads looked: [heads, 1500]. */
  readonly attention: Float32Array;
  readonly logits?: Float32Array;
}

/** A way of decoding one window: it yields feeds, is given their predictions, and returns its result. */
export type Decoding<T> = Generator<Feed, T, Prediction[]>;

export const HIDDEN = -1e9;

export interface Task {
  readonly encoded: Encoded;
  readonly decoding: Decoding<void>;
  readonly fail: (error: unknown) => void;
  /** What it waits to have answered. */
  feed: Feed | undefined;
}

/** Decodes several windows at once. A window's result does not depend on which others run beside it. */
export abstract class Batch {
  protected readonly waiting: Task[] = [];
  protected readonly rows: Task[] = [];
  private isRunning = false;

  constructor(readonly shape: { windows: number; readonly beams: number }) {}

  decode<T>(encoded: Encoded, decoding: Decoding<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      function* deliver(): Decoding<void> {
        resolve(yield* decoding);
      }
      this.waiting.push({ encoded, decoding: deliver(), fail, feed: undefined });
      if (!this.isRunning) void this.runUntilIdle();
    });
  }

  /** One run's worth of work on the waiting and begun tasks. */
  protected abstract advance(): Promise<void>;

  private async runUntilIdle(): Promise<void> {
    this.isRunning = true;
    try {
      while (this.rows.length + this.waiting.length > 0) await this.advance();
    } catch (error) {
      for (const task of [...this.rows.splice(0), ...this.waiting.splice(0)]) task.fail(error);
    }
    this.isRunning = false;
  }
}

export function answer(task: Task, predictions: Prediction[]): void {
  task.feed = task.decoding.next(predictions).value ?? undefined;
}
