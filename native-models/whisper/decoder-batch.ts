import { floatsOf, tensorOf, intsOf, intTensor, type Session } from '../onnx/runtime.ts';
import { AudioCache } from './audio-cache.ts';
import { AUDIO_POSITIONS, type WhisperConfig } from './config.ts';
import type { Precision } from './layers.ts';
import { TextCache } from './text-cache.ts';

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
  /** A prompt is run on its own, and is answered with logits too. */
  readonly isPrompt?: boolean;
}

/** What the decoder expects after one token. */
export interface Prediction {
  /** The next tokens of most merit, best first: one more than there are beams. */
  readonly choices: readonly number[];
  readonly merits: Float32Array;
  readonly logProbabilities: Float32Array;
  /** Where the alignment heads looked: [heads, 1500]. */
  readonly attention: Float32Array;
  readonly logits?: Float32Array;
}

/** A way of decoding one window: it yields feeds, is given their predictions, and returns its result. */
export type Decoding<T> = Generator<Feed, T, Prediction[]>;

interface Task {
  readonly encoded: Float32Array;
  readonly decoding: Decoding<void>;
  readonly fail: (error: unknown) => void;
}

interface Row extends Task {
  feed: Feed | undefined;
}

export interface BatchShape {
  readonly precision: Precision;
  readonly windows: number;
  /** The number of tokens in every feed but a prompt. */
  readonly beams: number;
}

const HIDDEN = -1e9;

/**
 * Decodes several windows at once, so that they share each read of the weights. A window that finishes
 * makes room for the next. A window's result does not depend on which others run beside it.
 */
export class DecoderBatch {
  private readonly audio: AudioCache;
  private readonly text: TextCache;
  private readonly waiting: Task[] = [];
  private readonly rows: Row[] = [];
  private penalties = new Float32Array();
  private running = false;

  constructor(
    private readonly sessions: { readonly audioCache: Session; readonly decoder: Session },
    private readonly config: WhisperConfig,
    readonly shape: BatchShape,
  ) {
    this.audio = new AudioCache(config, shape.precision, shape.windows);
    this.text = new TextCache(config, shape.windows, config.textPositions * shape.beams);
  }

  decode<T>(encoded: Float32Array, decoding: Decoding<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      function* deliver(): Decoding<void> {
        resolve(yield* decoding);
      }
      this.waiting.push({ encoded, decoding: deliver(), fail });
      if (!this.running) void this.runUntilIdle();
    });
  }

  private async runUntilIdle(): Promise<void> {
    this.running = true;
    try {
      while (this.rows.length + this.waiting.length > 0) {
        const task = this.rows.length < this.shape.windows ? this.waiting.shift() : undefined;
        const prompted = this.rows.findIndex((row) => row.feed?.isPrompt);
        if (task) await this.admit(task);
        else if (prompted >= 0) await this.step(prompted, 1);
        else await this.step(0, this.rows.length);
        this.dropFinished();
      }
    } catch (error) {
      for (const task of [...this.rows.splice(0), ...this.waiting.splice(0)]) task.fail(error);
    }
    this.running = false;
  }

  private async admit(task: Task): Promise<void> {
    const row: Row = { ...task, feed: undefined };
    const index = this.rows.push(row) - 1;
    const encoded = tensorOf(task.encoded, [AUDIO_POSITIONS, this.config.width]);
    await this.sessions.audioCache.run({ encoded }, this.audio.tensors(index, 1));
    row.feed = task.decoding.next([]).value ?? undefined;
  }

  private async step(first: number, count: number): Promise<void> {
    const all = this.rows.flatMap((row) => row.feed ?? []);
    this.text.resize(Math.max(...all.map((feed) => feed.cacheIndex + feed.tokens.length)), all.length);
    const feeds = all.slice(first, first + count);
    const tokens = feeds.flatMap((feed) => feed.tokens);
    const shape = [count, feeds[0].tokens.length];
    const choiceCount = this.shape.beams + 1;
    const { vocabularySize } = this.config;
    if (this.penalties.length < tokens.length * vocabularySize)
      this.penalties = new Float32Array(tokens.length * vocabularySize);
    tokens.forEach(({ penalties }, index) => {
      const row = this.penalties.subarray(index * vocabularySize, (index + 1) * vocabularySize);
      if (penalties) row.set(penalties);
      else row.fill(0);
    });
    const wanted = ['new_cache', 'attention', 'choices', 'merits', 'log_probabilities'];
    const outputs = await this.sessions.decoder.run(
      {
        tokens: intTensor(
          tokens.map(({ token }) => token),
          shape,
        ),
        positions: intTensor(
          tokens.map(({ context }) => context.length),
          shape,
        ),
        mask: tensorOf(maskOf(feeds, this.text.length), [count, 1, shape[1], this.text.length + shape[1]]),
        penalties: tensorOf(this.penalties.subarray(0, tokens.length * vocabularySize), [
          tokens.length,
          vocabularySize,
        ]),
        choice_count: intTensor([choiceCount], [1]),
        ...this.audio.tensors(first, count),
        ...this.text.tensors(first, count),
      },
      feeds[0].isPrompt ? [...wanted, 'logits'] : wanted,
    );

    const choices = intsOf(outputs.choices);
    const part = (name: string, index: number): Float32Array => {
      const size = outputs[name].size / tokens.length;
      return floatsOf(outputs[name]).subarray(index * size, (index + 1) * size);
    };
    feeds.forEach((feed, offset) => {
      const predictions = feed.tokens.map((_, place): Prediction => {
        const index = offset * feed.tokens.length + place;
        this.text.write(first + offset, feed.cacheIndex + place, part('new_cache', index));
        return {
          choices: choices.slice(index * choiceCount, (index + 1) * choiceCount),
          merits: part('merits', index),
          logProbabilities: part('log_probabilities', index),
          attention: part('attention', index).slice(),
          logits: feed.isPrompt ? part('logits', index) : undefined,
        };
      });
      const row = this.rows[first + offset];
      row.feed = row.decoding.next(predictions).value ?? undefined;
    });
  }

  /** A run reads the first rows of the caches, so the last row moves into each gap. */
  private dropFinished(): void {
    for (let index = this.rows.length - 1; index >= 0; index--) {
      if (this.rows[index].feed) continue;
      const last = this.rows.length - 1;
      if (index < last) {
        this.rows[index] = this.rows[last];
        for (const cache of [this.audio, this.text]) cache.move(last, index);
      }
      this.rows.pop();
    }
  }
}

/** For each token, a penalty on every cached and then every new token but itself and its context. */
function maskOf(feeds: readonly Feed[], cached: number): Float32Array {
  const width = cached + feeds[0].tokens.length;
  const mask = new Float32Array(feeds.length * feeds[0].tokens.length * width).fill(HIDDEN);
  let start = 0;
  for (const { cacheIndex, tokens } of feeds) {
    tokens.forEach(({ context }, place) => {
      for (const seen of context) mask[start + (seen < cacheIndex ? seen : cached + seen - cacheIndex)] = 0;
      mask[start + cached + place] = 0;
      start += width;
    });
  }
  return mask;
}
