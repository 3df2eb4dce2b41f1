import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Lesson } from '../../core/api/views.ts';
import { heldOut, type HOLD_OUT_RULES } from '../../core/corpus/training-chunks.ts';
import { UserError } from '../../core/errors.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { sum } from '../../core/numbers.ts';
import { mainLanguage } from '../../core/paragraphs.ts';
import { scoreTexts } from '../../core/scoring/word-errors.ts';
import { usesSpaces } from '../../core/text/languages.ts';
import { hearEntries } from '../bench/hearings.ts';
import { fingerprintOf } from '../checksum.ts';
import { Engine } from '../engine/client.ts';
import { describeModel } from '../models/store.ts';
import { writeWhole } from '../write-whole.ts';
import { writeChunks, type ChunkRow, type Workshop } from './chunks.ts';
import { closeCourse, lossCurve, openCourse, trainingCompute } from './course.ts';
import type { Material } from './material.ts';

export interface AsrCourse {
  readonly out: string;
  readonly epochs: number;
  readonly learningRate: number;
  readonly holdOut: (typeof HOLD_OUT_RULES)[number];
  readonly force?: boolean;
}

export const USUAL_COURSE = { epochs: 8, learningRate: 0.001, holdOut: 'time' } as const;
/** Weights halfway between the old and the new keep most of the gain, and forget far less (Wortsman et al.'s WiSE-FT). */
const STRENGTH = 0.5;

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, 'utf8'));

/** A download of ours leaves out two files that transformers wants. */
function copySettings(base: string, out: string): void {
  for (const name of readdirSync(base))
    if (/\.(?:json|txt)$/.test(name) && !/index\.json$|^training\./.test(name))
      copyFileSync(join(base, name), join(out, name));
  const { num_mel_bins: bands } = readJson(join(base, 'config.json')) as { num_mel_bins: number };
  const wanted = {
    'preprocessor_config.json': {
      feature_extractor_type: 'WhisperFeatureExtractor',
      processor_class: 'WhisperProcessor',
      feature_size: bands,
    },
    'tokenizer_config.json': { tokenizer_class: 'WhisperTokenizer', pad_token: '<|endoftext|>' },
  };
  for (const [name, content] of Object.entries(wanted))
    if (!existsSync(join(out, name))) writeWhole(join(out, name), JSON.stringify(content));
}

/** Tunes Whisper on the material, into an ordinary checkpoint folder. It goes on from where an earlier try stopped. */
export async function tuneAsr(
  material: readonly Material[],
  course: AsrCourse,
  workshop: Workshop,
  onCurve: (curve: number[]) => void,
): Promise<Lesson> {
  const { settings, reporter, signal } = workshop;
  const { out, epochs, learningRate, holdOut } = course;
  const base = settings.recognition.model;
  const contents = await mapConcurrently(material, 4, async ({ path, ...rest }) => [
    await fingerprintOf(path),
    rest,
  ]);
  const work = openCourse(
    out,
    [contents, settings.recognition, epochs, learningRate, holdOut],
    course.force ?? false,
  );

  const listPath = join(work, 'chunks.json');
  if (!existsSync(listPath))
    writeWhole(listPath, JSON.stringify(await writeChunks(material, work, workshop)));
  const { rows, leftOut } = readJson(listPath) as { rows: ChunkRow[]; leftOut: number };
  const held = heldOut(rows, holdOut);
  if (held.size === 0)
    throw new UserError(
      rows.length < 2
        ? 'There is too little text that fits the sound: it takes a minute at the least.'
        : `There is only one ${holdOut}, so none can be held out.`,
    );
  const entryOf = (row: ChunkRow) => ({
    ...row,
    audio: join(work, row.audio_filepath),
    seconds: row.duration,
  });
  const [examples, tests] = [rows.filter((row) => !held.has(row)).map(entryOf), [...held].map(entryOf)];
  const minutes = sum(examples.map(({ duration }) => duration)) / 60;
  reporter.notice(
    `Learning from ${examples.length} chunks (${minutes.toFixed(1)} min); ${tests.length} are held out, and ${leftOut} left out as poorly aligned.`,
  );

  const engine = new Engine(settings.threads);
  signal?.addEventListener('abort', () => engine.stop());
  const [target, onProgress] = [join(work, 'model.safetensors'), reporter.stage('Learning')];
  let curve: number[] = [];
  try {
    signal?.throwIfAborted();
    const plan = {
      steps: Math.ceil(epochs * examples.length),
      rate: learningRate,
      statePath: join(work, 'state'),
    };
    const request = {
      ...plan,
      folder: base,
      examples,
      target,
      strength: STRENGTH,
      compute: await trainingCompute(settings),
    };
    await engine.call('tuneWhisper', request, undefined, ({ losses, steps }) => {
      onProgress(losses.length / steps);
      onCurve((curve = lossCurve(losses, steps)));
    });
  } finally {
    engine.stop();
  }
  copySettings(base, out);
  renameSync(target, join(out, 'model.safetensors'));

  const language = mainLanguage(tests.map((row) => ({ ...row, startMs: 0, endMs: row.duration }))) ?? 'en';
  const measure = usesSpaces(language) ? 'WER' : 'CER';
  const errorOf = async (model: string): Promise<number> => {
    const { hearings } = await hearEntries(
      tests,
      { ...settings, recognition: { ...settings.recognition, model, language } },
      reporter,
      undefined,
      signal,
    );
    const said = (text = '') => [{ speaker: undefined, text }];
    const { wer, cer } = scoreTexts(
      tests.map(({ id, text }) => ({ id, reference: said(text), hypothesis: said(hearings.get(id)?.text) })),
      language,
    );
    return measure === 'WER' ? wer : cer;
  };
  const lesson = { measure, before: await errorOf(base), after: await errorOf(out), curve } as const;
  closeCourse(out, lesson, {
    base: describeModel(base),
    epochs,
    learningRate,
    holdOut,
    minutes,
    chunks: examples.length,
    heldOut: tests.length,
    leftOut,
  });
  return lesson;
}
