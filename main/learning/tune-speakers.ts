import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Lesson } from '../../core/api/views.ts';
import { AUTOMATIC } from '../../core/channels/tracks.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { argmax } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { USUAL_COLLAR_MS } from '../../core/scoring/said.ts';
import { scoreTurns } from '../../core/scoring/speaker-errors.ts';
import { intersect, type Span } from '../../core/spans.ts';
import type { Turn } from '../../core/transcript.ts';
import { ANY_COUNT, UNTUNED, type Tuning } from '../../core/turns.ts';
import { fingerprintOf } from '../checksum.ts';
import { Engine } from '../engine/client.ts';
import type { ResultOf } from '../engine/messages.ts';
import { scratchFile } from '../folders.ts';
import { CLUSTERING_FILE, JobModels } from '../jobs/job-models.ts';
import type { JobSettings } from '../jobs/settings.ts';
import { decodeMedia } from '../media/decode.ts';
import { ONNX_FILE } from '../models/catalogue.ts';
import { describeModel } from '../models/store.ts';
import { writeWhole } from '../write-whole.ts';
import { closeCourse, lossCurve, openCourse, trainingCompute } from './course.ts';

export interface SpeakerCourse {
  readonly out: string;
  readonly steps: number;
  readonly learningRate: number;
  /** Recordings without speech, to lay under it. */
  readonly noise?: readonly string[];
  readonly force?: boolean;
}

const LEARNT_SHARE = 0.85;
/** The usual values come first, and win a tie. The cut stays near its own, as other recordings have other casts. */
const CHOICES = {
  gapMs: [UNTUNED.gapMs, 200, 300, 400, 500, 700, 1000],
  cutShift: [0, 0.02, -0.02, 0.04, -0.04],
};

/** Tunes the segmentation model and then the clustering's cut on the first part of each recording, and tests on the rest. */
export async function tuneSpeakers(
  labelled: readonly { path: string; turns: readonly Turn[] }[],
  course: SpeakerCourse,
  { settings, reporter }: { settings: JobSettings; reporter: Reporter },
  onCurve: (curve: number[]) => void,
): Promise<Lesson> {
  const { out, steps, learningRate, noise = [] } = course;
  const models = new JobModels(settings, reporter);
  const [base, speakerModel] = [await models.segmentation(), await models.speakerModel()];
  const decoded = await mapConcurrently([...labelled.map(({ path }) => path), ...noise], 1, async (path) => {
    const [audioPath, choice] = [scratchFile('f32'), { ...AUTOMATIC, channel: 'mix' } as const];
    const { durationMs } = await decodeMedia(path, audioPath, {
      choice,
      onProgress: reporter.stage('Reading'),
    });
    return { audioPath, durationMs, fingerprint: await fingerprintOf(path) };
  });
  const identity = [
    decoded.map(({ fingerprint }) => fingerprint),
    labelled.map(({ turns }) => turns),
    base,
    steps,
    learningRate,
  ];
  const work = openCourse(out, identity, course.force ?? false);
  const recordings = labelled.map(({ turns }, index) => {
    const { audioPath, durationMs } = decoded[index];
    const cutMs = Math.round(LEARNT_SHARE * durationMs);
    return {
      audioPath,
      turns,
      learnt: { startMs: 0, endMs: cutMs },
      held: { startMs: cutMs, endMs: durationMs },
    };
  });

  const engine = new Engine(settings.threads);
  try {
    const [target, onProgress] = [join(work, ONNX_FILE), reporter.stage('Learning')];
    let curve: number[] = [];
    const request = {
      ...{
        steps,
        rate: learningRate,
        statePath: join(work, 'state'),
        model: base,
        target,
        compute: await trainingCompute(settings),
      },
      recordings: recordings.map(({ audioPath, turns, learnt }) => ({
        audioPath,
        turns: intersect(turns, [learnt]),
        durationMs: learnt.endMs,
      })),
      noisePaths: decoded.slice(labelled.length).map(({ audioPath }) => audioPath),
    };
    await engine.call('tuneSegmentation', request, undefined, ({ losses }) => {
      onProgress(losses.length / steps);
      onCurve((curve = lossCurve(losses, steps)));
    });

    const voicesBy = (model: string) =>
      mapConcurrently(recordings, 1, async ({ audioPath }) => {
        const { windows } = await engine.call(
          'segment',
          { audioPath, model },
          reporter.stage('Finding speech'),
        );
        const printer = { segmentation: model, speakerModel };
        return engine.call(
          'describeVoices',
          { audioPath, windows, printer },
          reporter.stage('Telling speakers apart'),
        );
      });
    const errorsOf = async (voices: readonly ResultOf<'describeVoices'>[], tuning: Tuning | undefined) => {
      const found = await mapConcurrently(voices, 1, (each) =>
        engine.call('diarize', { voices: { ...each, tuning }, count: ANY_COUNT }),
      );
      const within = (partOf: (recording: (typeof recordings)[number]) => Span): number =>
        scoreTurns(
          recordings.map((recording, index) => ({
            id: '',
            reference: recording.turns,
            hypothesis: found[index].overlapping,
            scored: [partOf(recording)],
          })),
          { collarMs: USUAL_COLLAR_MS, overlap: 'score' },
        ).der;
      return { learnt: within(({ learnt }) => learnt), held: within(({ held }) => held) };
    };
    const before = await errorsOf(await voicesBy(base), models.tuning());
    const voices = await voicesBy(target);
    let tuning = UNTUNED;
    for (const [name, values] of Object.entries(CHOICES)) {
      const options = values.map((value) => ({ ...tuning, [name]: value }));
      const trials = await mapConcurrently(options, 1, (option) => errorsOf(voices, option));
      tuning = options[argmax(trials.map(({ learnt }) => -learnt))];
    }
    const after = await errorsOf(voices, tuning);

    renameSync(target, join(out, ONNX_FILE));
    writeWhole(join(out, CLUSTERING_FILE), `${JSON.stringify(tuning)}\n`);
    const lesson = { measure: 'DER', before: before.held, after: after.held, curve } as const;
    closeCourse(out, lesson, {
      base: describeModel(base),
      speakerModel: speakerModel && describeModel(speakerModel),
      steps,
      learningRate,
    });
    return lesson;
  } finally {
    engine.stop();
    for (const { audioPath } of decoded) rmSync(audioPath, { force: true });
  }
}
