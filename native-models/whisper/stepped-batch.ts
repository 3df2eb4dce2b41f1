import { floatsOf, tensorOf, intsOf, intTensor, type Session } from '../onnx/runtime.ts';
import { AudioCache } from './audio-cache.ts';
import type { WhisperConfig } from './config.ts';
import { answer, Batch, HIDDEN, type Feed, type Prediction, type Task } from './decoding.ts';
import { byFrame } from './frames.ts';
import type { Build } from './layers.ts';
import { TextCache } from './text-cache.ts';

/** For the CPU: a step in each run, so that a window that finishes makes room for the next. */
export class SteppedBatch extends Batch {
  private readonly audio: AudioCache;
  private readonly text: TextCache;
  private penalties = new Float32Array();

  constructor(
    private readonly sessions: { readonly audioCache: Session; readonly decoder: Session },
    private readonly config: WhisperConfig,
    private readonly build: Build,
    shape: Batch['shape'],
  ) {
    super(shape);
    this.audio = new AudioCache(config, build, shape.windows);
    this.text = new TextCache(config, shape.windows, config.textPositions * shape.beams);
  }

  protected async advance(): Promise<void> {
    const task = this.rows.length < this.shape.windows ? this.waiting.shift() : undefined;
    const prompted = this.rows.findIndex((row) => row.feed?.isPrompt);
    if (task) await this.admit(task);
    else if (prompted >= 0) await this.step(prompted, 1);
    else await this.step(0, this.rows.length);
    this.dropFinished();
  }

  private async admit(task: Task): Promise<void> {
    const index = this.rows.push(task) - 1;
    const encoded = tensorOf(task.encoded.values, [this.build.rows, this.config.width]);
    await this.sessions.audioCache.run({ encoded }, this.audio.tensors(index, 1));
    answer(task, []);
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
      const row = this.rows[first + offset];
      const predictions = feed.tokens.map((_, place): Prediction => {
        const index = offset * feed.tokens.length + place;
        this.text.write(first + offset, feed.cacheIndex + place, part('new_cache', index));
        return {
          choices: choices.slice(index * choiceCount, (index + 1) * choiceCount),
          merits: part('merits', index),
          logProbabilities: part('log_probabilities', index),
          attention: byFrame(part('attention', index), row.encoded.starts, this.build.rows),
          logits: feed.isPrompt ? part('logits', index) : undefined,
        };
      });
      answer(row, predictions);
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
