import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { range } from '../../core/numbers.ts';
import { floatsOf, intsOf, intTensor, tensorOf, type Session } from '../onnx/runtime.ts';
import { answer, Batch, type Prediction, type Task } from './decoding.ts';
import { byFrame } from './frames.ts';
import type { Checkpoint } from './graphs.ts';
import type { PenaltyTable, TokenPenalties } from './token-penalties.ts';

const OUT_OF_MEMORY = /out of memory|failed to allocate|ALLOC_FAILED|bad_alloc/i;

/** For CUDA: one run decodes every window to its end, and the steps are then played back to each decoding. Greedy only. */
export class LoopedBatch extends Batch {
  constructor(
    private readonly session: Pick<Session, 'run'>,
    private readonly checkpoint: Checkpoint,
    private readonly penalties: TokenPenalties,
    private readonly audioRows: number,
    windows: number,
  ) {
    super({ windows, beams: 1 });
  }

  protected async advance(): Promise<void> {
    // The other windows' encodings are on their way, and each takes a turn of the event loop to begin and one to run.
    await setImmediate();
    await setImmediate();
    for (const task of this.waiting.splice(0)) {
      this.rows.push(task);
      answer(task, []);
    }
    const scriptOf = ({ feed }: Task) => feed?.script ?? 'any';
    const tasks = this.rows
      .filter((task) => scriptOf(task) === scriptOf(this.rows[0]))
      .slice(0, this.shape.windows);
    try {
      await this.run(tasks, this.penalties.table(scriptOf(tasks[0])));
    } catch (error) {
      if (tasks.length === 1 || !OUT_OF_MEMORY.test(messageOf(error))) throw error;
      this.shape.windows = Math.ceil(tasks.length / 2);
    }
    this.rows.splice(0, Infinity, ...this.rows.filter(({ feed }) => feed));
  }

  private async run(tasks: readonly Task[], table: PenaltyTable): Promise<void> {
    const { config, vocabulary } = this.checkpoint;
    const { width, textPositions, vocabularySize } = config;
    const encoded = new Float32Array(tasks.length * this.audioRows * width);
    tasks.forEach(({ encoded: { values } }, window) => encoded.set(values, window * values.length));
    const forced = range(textPositions).flatMap((position) =>
      tasks.map(({ feed }) => feed?.tokens.at(position)?.token ?? (feed?.script ? -1 : vocabulary.endOfText)),
    );
    const tableShape = [table.penalties.length / vocabularySize, vocabularySize];
    const outputs = await this.session.run({
      encoded: tensorOf(encoded, [tasks.length, this.audioRows, width]),
      forced: intTensor(forced, [textPositions, tasks.length]),
      penalties: tensorOf(table.penalties, tableShape),
      transitions: tensorOf(table.transitions, tableShape),
    });

    const choices = intsOf(outputs.choices);
    tasks.forEach((task, window) => {
      const logits = floatsOf(outputs.logits).subarray(
        window * vocabularySize,
        (window + 1) * vocabularySize,
      );
      const predictionAt = (step: number): Prediction => {
        const index = step * tasks.length + window;
        const part = (name: string): Float32Array => {
          const size = outputs[name].size / choices.length;
          return floatsOf(outputs[name]).subarray(index * size, (index + 1) * size);
        };
        return {
          choices: [choices[index]],
          merits: part('merits'),
          logProbabilities: part('log_probabilities'),
          attention: byFrame(part('attention'), task.encoded.starts, this.audioRows),
          logits,
        };
      };
      do {
        const { tokens = [], cacheIndex = 0 } = task.feed ?? {};
        answer(
          task,
          tokens.map((_, place) => predictionAt(cacheIndex + place)),
        );
      } while (task.feed && !task.feed.isPrompt);
    });
  }
}
