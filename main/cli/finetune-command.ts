import { existsSync, readdirSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Lesson } from '../../core/api/views.ts';
import { HOLD_OUT_RULES } from '../../core/corpus/training-chunks.ts';
import { UserError } from '../../core/errors.ts';
import { isMediaName } from '../../core/media-names.ts';
import { sum } from '../../core/numbers.ts';
import { audioOf, entriesIn, turnsOf } from '../corpus/items.ts';
import { writeChunks } from '../learning/chunks.ts';
import { locatedMaterial, materialIn, type Material } from '../learning/material.ts';
import { tuneAsr, USUAL_COURSE, type AsrCourse } from '../learning/tune-asr.ts';
import { tuneSpeakers, type SpeakerCourse } from '../learning/tune-speakers.ts';
import { workshopFor } from '../learning/workshop.ts';
import { findMedia } from '../media/find-media.ts';
import { collecting, wholeNumberUpTo } from './arguments.ts';
import { addEngineOptions, addRecognitionOptions, settingsOf } from './job-options.ts';
import type { TerminalReporter } from './terminal-reporter.ts';
import { withProject } from './with-project.ts';

function parseRate(typed: string): number {
  if (!(Number(typed) > 0 && Number(typed) < 1))
    throw new InvalidArgumentError('Give a number between 0 and 1, such as 0.0005.');
  return Number(typed);
}

const takingMaterial = (command: Command): Command =>
  addEngineOptions(addRecognitionOptions(command))
    .argument('[paths...]', 'recordings with a .txt, .docx or aligned .json beside each, or manifests')
    .option('--project <dir>', "this project's checked passages");

async function materialOf(command: Command, paths: readonly string[]): Promise<Material[]> {
  const { project } = command.opts<{ project?: string }>();
  if (paths.length === 0 && project === undefined)
    command.error('error: give recordings, a manifest, or --project');
  return [
    ...(paths.length > 0 ? await materialIn(paths) : []),
    ...(project === undefined ? [] : await withProject(project, false, locatedMaterial)),
  ];
}

const BARS = '▁▂▃▄▅▆▇█';

function sparkline(curve: readonly number[]): string {
  const few = curve.filter((_, index) => index % 3 === (curve.length - 1) % 3);
  return `loss ${few.map((loss) => BARS[Math.min(Math.floor((8 * loss) / Math.max(...few)), 7)]).join('')} ${curve.at(-1)?.toFixed(3) ?? ''}`;
}

export function addFinetuneCommands(program: Command, corpus: Command, reporter: TerminalReporter): void {
  const workshopOf = (command: Command, material: readonly Material[]) =>
    workshopFor(material, settingsOf(command, { words: true, speakers: false }), reporter);
  const onCurve = (curve: readonly number[]): void => void (reporter.detail = sparkline(curve));
  const tell = ({ measure, before, after, curve }: Lesson, use: string): void => {
    reporter.notice(sparkline(curve));
    console.log(`${measure} on what was held out: ${before.toFixed(2)}% before, ${after.toFixed(2)}% after.`);
    console.log(
      after < before
        ? `Use it with ${use}`
        : 'The tuned model is no better, so keep to the one that you had.',
    );
  };

  const chunks = takingMaterial(corpus.command('chunks'))
    .description('cut training chunks of 20 to 28 s at word boundaries')
    .requiredOption('--out <dir>', "a new folder, for Hugging Face's audiofolder layout")
    .action(async (paths: string[], { out }: { out: string }) => {
      if (existsSync(out) && readdirSync(out).length > 0)
        throw new UserError(`${out} is not empty. Give a new folder.`);
      const material = await materialOf(chunks, paths);
      const { rows, leftOut } = await writeChunks(material, out, await workshopOf(chunks, material));
      reporter.notice(
        `${rows.length} chunks, ${(sum(rows.map(({ duration }) => duration)) / 60).toFixed(1)} min; ${leftOut} left out as poorly aligned.`,
      );
    });

  const finetune = program
    .command('finetune')
    .description('teach a model from corrected transcripts, offline');
  const addCourse = (command: Command): Command =>
    command
      .requiredOption('--out <dir>', 'the tuned model; a run that was stopped goes on from what is there')
      .option('--learning-rate <rate>', 'of AdamW, at its peak', parseRate, USUAL_COURSE.learningRate)
      .option('--force', 'replace a model that was tuned into that folder');

  const asr = addCourse(takingMaterial(finetune.command('asr')))
    .description('tune Whisper with LoRA, into a Hugging Face checkpoint folder')
    .option('--epochs <n>', 'passes over the material', wholeNumberUpTo(100), USUAL_COURSE.epochs)
    .addOption(
      new Option('--hold-out <by>', 'how the tenth for testing is chosen')
        .choices(HOLD_OUT_RULES)
        .default(USUAL_COURSE.holdOut),
    )
    .action(async (paths: string[], course: AsrCourse) => {
      const material = await materialOf(asr, paths);
      tell(
        await tuneAsr(material, course, await workshopOf(asr, material), onCurve),
        `--model ${course.out}`,
      );
    });

  const speakers = addCourse(addEngineOptions(finetune.command('speakers')))
    .description('tune the segmentation model and the clustering')
    .argument('<paths...>', 'recordings with an .rttm or .csv beside each, or manifests')
    .option(
      '--speaker-model <id|file|none>',
      'the voice-print model that it will be used with (default: CAM++)',
    )
    .option('--noise <file>', 'music or noise without speech, to lay under the turns', collecting(String))
    .option('--steps <n>', 'of eight windows each', wholeNumberUpTo(1e6), 800)
    .action(async (paths: string[], course: SpeakerCourse) => {
      const labelled = [];
      for (const given of paths) {
        const listed = isMediaName(given) ? undefined : entriesIn(given);
        for (const entry of listed ?? (await findMedia(given)).map((audio) => ({ id: audio, audio }))) {
          const turns = turnsOf(entry, (line) => reporter.notice(line));
          if (!turns?.length)
            throw new UserError(`${entry.id}: there is no .rttm or .csv with turns beside it.`);
          labelled.push({ path: audioOf(entry), turns });
        }
      }
      if (labelled.length === 0) throw new UserError(`${paths.join(', ')}: there are no recordings here.`);
      const settings = settingsOf(speakers, { words: false, speakers: true });
      tell(
        await tuneSpeakers(labelled, course, { settings, reporter }, onCurve),
        `--segmentation-model ${course.out}`,
      );
    });
}
