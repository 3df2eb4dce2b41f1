import { availableParallelism } from 'node:os';
import { Option, type Command } from 'commander';
import { clockTime } from '../../core/formats/clock.ts';
import type { Format } from '../../core/formats/writers.ts';
import { totalMs } from '../../core/spans.ts';
import type { Transcript } from '../../core/transcript.ts';
import { ANY_COUNT, type SpeakerCount } from '../../core/turns.ts';
import { transcribeFile } from '../jobs/project-jobs.ts';
import type { JobSettings, RecognitionSettings } from '../jobs/settings.ts';
import { Transcriber } from '../jobs/transcriber.ts';
import { MediaError } from '../media/decode.ts';
import { PlaybackCache } from '../project/playback-cache.ts';
import { Project } from '../project/project.ts';
import { formatsAmong, parseLanguage, parseSpeakerCount, wholeNumberUpTo } from './arguments.ts';
import { conflictIn, deliver, prepareFolder } from './output.ts';
import type { TerminalReporter } from './terminal-reporter.ts';

interface SharedOptions {
  speakers?: SpeakerCount;
  speakerModel?: string;
  exclusive?: boolean;
  exclusiveRule?: 'vote' | 'first';
  intersect?: boolean;
  vad: string;
  offline?: boolean;
  device: 'auto' | 'cpu' | 'cuda';
  threads?: number;
  format: Format[];
  out?: string;
  project?: string;
}

interface TranscribeOptions extends SharedOptions {
  model?: string;
  language: string;
  translate?: boolean;
  prompt?: string;
  beam: number;
  precision?: 'int8' | 'fp32';
  diarize: boolean;
}

export function addJobCommands(program: Command, reporter: TerminalReporter): void {
  const transcribe = program
    .command('transcribe')
    .description('write down who said what, and when')
    .option(
      '--model <id|dir>',
      'a Whisper model: Hugging Face id or folder (default: by language and machine)',
    )
    .option(
      '--language <language>',
      'a code or name; auto detects one, mixed detects it for each chunk',
      parseLanguage,
      'auto',
    )
    .option('--project <dir>', 'keep the transcripts in this project too, and resume from it')
    .option('--translate', 'write English, whatever is spoken')
    .option('--prompt <text>', 'a glossary: names and terms, spelt as they should be')
    .option('--beam <n>', 'beam search width; 1 is greedy', wholeNumberUpTo(10), 1)
    .addOption(
      new Option('--precision <type>', 'of the weights (default: int8 on CPU)').choices(['int8', 'fp32']),
    )
    .addOption(
      new Option('--no-diarize', 'do not tell speakers apart').conflicts([
        'speakers',
        'exclusive',
        'exclusiveRule',
        'intersect',
      ]),
    );
  addSharedOptions(transcribe, ['txt', 'json', 'srt', 'vtt', 'rttm']).action(
    (paths: string[], options: TranscribeOptions) => {
      if (!options.diarize && options.format.includes('rttm'))
        transcribe.error('error: rttm holds speaker turns, which --no-diarize leaves out');
      const settings = settingsOf(options, {
        model: options.model,
        language: options.language,
        translate: options.translate ?? false,
        glossary: options.prompt ?? '',
        beams: options.beam,
        precision: options.precision ?? (options.device === 'cuda' ? 'fp32' : 'int8'),
      });
      return run(
        transcribe,
        paths,
        options.diarize ? settings : { ...settings, speakers: undefined },
        reporter,
      );
    },
  );

  const diarize = program.command('diarize').description('find who spoke when, without the words');
  addSharedOptions(diarize, ['rttm', 'json']).action((paths: string[], options: SharedOptions) =>
    run(diarize, paths, settingsOf(options, undefined), reporter),
  );
}

function addSharedOptions(command: Command, formats: Format[]): Command {
  return command
    .argument('<paths...>', 'audio or video files')
    .option(
      '--speakers <n|range>',
      'how many people speak: 2, 2-5 or 3- (default: counted)',
      parseSpeakerCount,
    )
    .option('--speaker-model <id|file|none>', 'an ONNX voice-print model (default: CAM++)')
    .option('--exclusive', 'one speaker at a time in the turns')
    .addOption(
      new Option(
        '--exclusive-rule <rule>',
        'who keeps an overlap; implies --exclusive (default: vote)',
      ).choices(['vote', 'first']),
    )
    .option('--intersect', "clip the turns to the voice detector's speech")
    .option('--vad <segmentation|silero|file>', 'the voice detector', 'segmentation')
    .option('--offline', 'never download a model')
    .addOption(
      new Option('--device <device>', 'where the models run')
        .choices(['auto', 'cpu', 'cuda'])
        .default('auto'),
    )
    .option('--threads <n>', 'CPU threads (default: all cores)', wholeNumberUpTo(256))
    .addOption(
      new Option('--format <formats>', `any of ${formats.join(',')}`)
        .argParser(formatsAmong(formats))
        .default([formats[0]], formats[0]),
    )
    .option('--out <dir>', 'write <dir>/<name>.<format> instead of printing');
}

function settingsOf(options: SharedOptions, recognition: RecognitionSettings | undefined): JobSettings {
  return {
    recognition,
    speakers: {
      model: options.speakerModel,
      count: options.speakers ?? ANY_COUNT,
      keepsPrints: options.project !== undefined,
      overlap: options.exclusiveRule ?? (options.exclusive ? 'vote' : 'keep'),
      intersect: options.intersect ?? false,
    },
    vad: options.vad,
    device: options.device === 'cuda' ? 'cuda' : 'cpu',
    threads: options.threads ?? availableParallelism(),
    download: options.offline ? 'refuse' : 'fetch',
  };
}

async function run(
  command: Command,
  paths: string[],
  settings: JobSettings,
  reporter: TerminalReporter,
): Promise<void> {
  const { format, out, project: projectPath } = command.opts<SharedOptions>();
  const destination = { paths, formats: format, folder: out };
  const conflict = conflictIn(destination);
  if (conflict) command.error(`error: ${conflict}`);
  if (out !== undefined) prepareFolder(out);
  const project = projectPath === undefined ? undefined : new Project(projectPath);
  const transcriber = new Transcriber(settings, reporter);
  try {
    for (const [index, path] of paths.entries()) {
      if (paths.length > 1) reporter.notice(`[${index + 1}/${paths.length}] ${path}`);
      try {
        const transcript = await (project
          ? transcribeFile({ project, cache: new PlaybackCache(project), transcriber, reporter }, path)
          : transcriber.transcribe(path));
        reporter.finish();
        deliver(transcript, path, destination);
        for (const remark of remarksOn(transcript, settings)) reporter.notice(`${path}: ${remark}`);
      } catch (error) {
        if (!(error instanceof MediaError)) throw error;
        reporter.notice(`error: ${error.message}`);
        process.exitCode = 1;
      }
    }
  } finally {
    transcriber.close();
    project?.close();
  }
}

const LISTED_TIMES = 5;

function* remarksOn(
  { paragraphs, turns, speakers, doubts }: Transcript,
  settings: JobSettings,
): Generator<string> {
  const missed = doubts.filter((doubt) => doubt.kind === 'no-text');
  if (missed.length > 0) {
    const times = [...new Set(missed.map((doubt) => clockTime(doubt.startMs)))];
    const listed =
      times.slice(0, LISTED_TIMES).join(', ') + (times.length > LISTED_TIMES ? ' and later' : '');
    yield `${Math.ceil(totalMs(missed) / 1000)} s that may be speech gave no text, at ${listed}.`;
  } else if (paragraphs.length === 0 && turns.length === 0) yield 'no speech was found.';
  const least = settings.speakers?.count.least ?? 0;
  if (speakers.length > 0 && speakers.length < least)
    yield `only ${speakers.length} of the ${least} speakers could be found.`;
}
