import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { UserError } from '../../core/errors.ts';
import { dot, sum } from '../../core/numbers.ts';
import { floatsOf, tensorOf, type Session, type Tensor } from '../onnx/runtime.ts';

export interface Parameter {
  readonly name: string;
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

export interface Trained {
  /** One for each step so far. */
  readonly losses: readonly number[];
  readonly steps: number;
}

export interface Course {
  readonly steps: number;
  readonly rate: number;
  /** The state is kept here, and taken up again. */
  readonly statePath: string;
  readonly saveEveryMs?: number;
}

type Feeds = Record<string, Tensor>;

const [FIRST_DECAY, SECOND_DECAY, WEIGHT_DECAY] = [0.9, 0.98, 0.01];
const WARM_UP_SHARE = 0.08;
const LONGEST_GRADIENT = 1;

export const feedsOf = (parameters: readonly Parameter[]): Feeds =>
  Object.fromEntries(parameters.map(({ name, shape, values }) => [name, tensorOf(values, shape)]));

/**
 * AdamW on a graph that `defineLoss` has ended, with a warm-up and a linear decay. The parameters change in place.
 * `exampleAt` must depend on the step alone, so that a course which is taken up again ends as an unbroken one would.
 */
export async function train(
  session: Session,
  parameters: readonly Parameter[],
  { steps, rate, statePath, saveEveryMs = 20_000 }: Course,
  exampleAt: (step: number) => Promise<Feeds>,
  onStep: (trained: Trained) => void,
): Promise<void> {
  const fresh = {
    losses: [] as number[],
    arrays: parameters.map(({ values }) => [values, values.map(() => 0), values.map(() => 0)]),
  };
  const state = existsSync(statePath) ? (deserialize(readFileSync(statePath)) as typeof fresh) : fresh;
  parameters.forEach(({ values }, index) => {
    values.set(state.arrays[index][0]);
    state.arrays[index][0] = values;
  });
  const names = parameters.map(({ name }) => `gradient ${name}`);
  let savedMs = Date.now();
  onStep({ losses: state.losses, steps });
  for (let step = state.losses.length; step < steps; step++) {
    const outputs = await session.run({ ...(await exampleAt(step)), ...feedsOf(parameters) }, [
      'loss',
      ...names,
    ]);
    const gradients = names.map((name) => floatsOf(outputs[name]));
    const length = Math.sqrt(sum(gradients.map((gradient) => dot(gradient, gradient))));
    if (!Number.isFinite(length))
      throw new UserError('The training has diverged. Try a lower --learning-rate.');
    const clip = Math.min(LONGEST_GRADIENT / length, 1);
    const pace = rate * Math.min((step + 1) / (WARM_UP_SHARE * steps), 1 - step / steps);
    const [firstBias, secondBias] = [FIRST_DECAY, SECOND_DECAY].map((decay) => 1 - decay ** (step + 1));
    state.arrays.forEach(([values, first, second], index) => {
      for (let at = 0; at < values.length; at++) {
        const gradient = clip * gradients[index][at];
        first[at] += (1 - FIRST_DECAY) * (gradient - first[at]);
        second[at] += (1 - SECOND_DECAY) * (gradient * gradient - second[at]);
        values[at] -=
          pace *
          (first[at] / firstBias / (Math.sqrt(second[at] / secondBias) + 1e-8) + WEIGHT_DECAY * values[at]);
      }
    });
    state.losses.push(floatsOf(outputs.loss)[0]);
    if (Date.now() - savedMs > saveEveryMs || step + 1 === steps) {
      writeFileSync(`${statePath}.part`, serialize(state), { flush: true });
      renameSync(`${statePath}.part`, statePath);
      savedMs = Date.now();
    }
    onStep({ losses: state.losses, steps });
  }
}
