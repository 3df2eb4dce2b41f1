import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Audio } from '../../core/audio.ts';
import { UserError } from '../../core/errors.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { randomFrom, range } from '../../core/numbers.ts';
import type { Turn } from '../../core/transcript.ts';
import { Tensors } from '../../native-models/checkpoint/safetensors.ts';
import { graphPath, writeGraph } from '../../native-models/onnx/graph-file.ts';
import {
  floatsOf,
  openSession,
  runSingle,
  tensorOf,
  type Compute,
} from '../../native-models/onnx/runtime.ts';
import { POWERSET, WINDOW_FRAMES } from '../../native-models/speech/segmentation.ts';
import {
  AdaptedLayers,
  addAdapter,
  defineTraining,
  garbled,
  trainingFeeds,
  varied,
} from '../../native-models/training/lora.ts';
import { sceneMaker } from '../../native-models/training/scenes.ts';
import { bestTargets, headGraph, splitSegmentation } from '../../native-models/training/segmentation-head.ts';
import {
  feedsOf,
  train,
  type Course,
  type Parameter,
  type Trained,
} from '../../native-models/training/trainer.ts';
import { AUDIO_POSITIONS } from '../../native-models/whisper/config.ts';
import { MERGED_ROWS } from '../../native-models/whisper/frames.ts';
import { openCheckpoint } from '../../native-models/whisper/graphs.ts';
import { taskTokens } from '../../native-models/whisper/prompt.ts';
import { withAudioFile } from '../media/audio-file.ts';
import { readWav } from '../media/wav.ts';
import { separatorOf } from '../../core/text/words.ts';

interface Tuning extends Course {
  readonly compute: Compute;
  /** The file of weights to write. */
  readonly target: string;
}

export interface WhisperTuning extends Tuning {
  readonly folder: string;
  readonly examples: readonly { audio: string; text: string; language: string }[];
  /** The share of the learnt change that is kept. */
  readonly strength: number;
}

export async function tuneWhisper(request: WhisperTuning, onStep: (trained: Trained) => void): Promise<void> {
  const { folder, examples, compute } = request;
  const checkpoint = openCheckpoint(folder);
  const { config, vocabulary } = checkpoint;
  const tensors = new Tensors(folder);
  // It learns with the rows that it will hear with.
  const rows = compute.device === 'cpu' ? MERGED_ROWS : AUDIO_POSITIONS;
  const parameters: Parameter[] = [];
  writeGraph(dirname(request.statePath), 'training', (graph) => {
    const layers = new AdaptedLayers(graph, tensors, config, { precision: 'fp32', rows });
    defineTraining(layers);
    parameters.push(...layers.parameters);
  });
  const session = await openSession(graphPath(dirname(request.statePath), 'training'), compute);
  const texts = await mapConcurrently(examples, 1, async ({ text, language }) => [
    taskTokens(checkpoint, language, false),
    [...(await vocabulary.encode(separatorOf(language) + text)), vocabulary.endOfText],
  ]);
  const usable = range(examples.length).filter((index) => texts[index].flat().length <= config.textPositions);
  if (usable.length === 0) throw new UserError('Every text is longer than the model can write.');
  const exampleAt = (step: number) => {
    const shuffle = randomFrom(Math.floor(step / usable.length));
    const order = usable.map((index) => [shuffle(), index]).sort(([a], [b]) => a - b);
    const [, index] = order[step % usable.length];
    const [random, [prompt, text]] = [randomFrom(-1 - step), texts[index]];
    const samples = varied(readWav(examples[index].audio), random);
    return Promise.resolve(
      trainingFeeds(samples, [prompt, text, garbled(text, random)], {
        rows,
        vocabularySize: config.vocabularySize,
      }),
    );
  };
  await train(session, parameters, request, exampleAt, onStep).finally(() => session.release());
  const changes = range(parameters.length / 2).map((index) => {
    const [down, up] = parameters.slice(2 * index);
    return [
      down.name.replace(/ down$/, '.weight'),
      (weights: Float32Array) => addAdapter(weights, down.values, up.values, request.strength),
    ] as const;
  });
  tensors.writeTo(request.target, new Map(changes));
}

export interface SegmentationTuning extends Tuning {
  readonly model: string;
  /** Only the first `durationMs` of each is learnt from. */
  readonly recordings: readonly { audioPath: string; turns: readonly Turn[]; durationMs: number }[];
  readonly noisePaths: readonly string[];
}

const SCENES_IN_STEP = 8;

const withAudioFiles = <T>(
  [first, ...others]: readonly string[],
  use: (audios: Audio[]) => Promise<T>,
  ...open: Audio[]
): Promise<T> =>
  first ? withAudioFile(first, (audio) => withAudioFiles(others, use, ...open, audio)) : use(open);

export async function tuneSegmentation(
  request: SegmentationTuning,
  onStep: (trained: Trained) => void,
): Promise<void> {
  const { recordings, noisePaths, compute } = request;
  const { trunk, parameters, whole } = splitSegmentation(readFileSync(request.model));
  const [lower, head] = [
    await openSession(trunk, compute),
    await openSession(headGraph(parameters), compute),
  ];
  await withAudioFiles([...recordings.map(({ audioPath }) => audioPath), ...noisePaths], (audios) => {
    const labelled = recordings.map(({ turns, durationMs }, index) => ({
      turns,
      audio: { ...audios[index], durationMs },
    }));
    const makeScene = sceneMaker(labelled, audios.slice(recordings.length));
    const frames = SCENES_IN_STEP * WINDOW_FRAMES;
    const exampleAt = async (step: number) => {
      const random = randomFrom(step);
      const scenes = range(SCENES_IN_STEP).map(() => makeScene(random));
      const { length } = scenes[0].samples;
      const samples = new Float32Array(SCENES_IN_STEP * length);
      scenes.forEach((scene, index) => samples.set(scene.samples, index * length));
      const values = floatsOf(await runSingle(lower, tensorOf(samples, [SCENES_IN_STEP, 1, length])));
      const features = tensorOf(values, [frames, values.length / frames]);
      const asTargets = (weights: Float32Array) => tensorOf(weights, [frames, POWERSET.length]);
      const guess = await head.run(
        { features, targets: asTargets(new Float32Array(frames * POWERSET.length)), ...feedsOf(parameters) },
        ['log_probabilities'],
      );
      return {
        features,
        targets: asTargets(
          bestTargets(
            floatsOf(guess.log_probabilities),
            scenes.map(({ talking }) => talking),
          ),
        ),
      };
    };
    return train(head, parameters, request, exampleAt, onStep);
  });
  writeFileSync(request.target, whole(), { flush: true });
}
