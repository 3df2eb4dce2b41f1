import { availableParallelism } from 'node:os';
import { Option, type Command } from 'commander';
import { FORMAT_NAMES, FORMATS, type Format } from '../../core/formats/catalogue.ts';
import { ANY_COUNT, type SpeakerCount } from '../../core/turns.ts';
import type { JobSettings, RecognitionSettings } from '../jobs/settings.ts';
import { formatsAmong, parseLanguage, parseSpeakerCount, wholeNumberUpTo } from './arguments.ts';
import { addAudioOptions, addTimecodeOptions } from './media-options.ts';
import { addLayoutOptions } from './output.ts';
import { runBatch, type BatchFlags } from './run-batch.ts';
import type { TerminalReporter } from './terminal-reporter.ts';

interface SharedOptions extends BatchFlags {
  speakers?: SpeakerCount;
  speakerModel?: string;
  exclusive?: boolean;
  exclusiveRule?: 'vote' | 'first';
  intersect?: boolean;
  vad: string;
  offline?: boolean;
  device: 'auto' | 'cpu' | 'cuda';
  threads?: number;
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
  addLayoutOptions(addTimecodeOptions(addSharedOptions(transcribe, FORMAT_NAMES))).action(
    (paths: string[], options: TranscribeOptions) => {
      const ofTurns = options.format.find((format) => FORMATS[format].holds === 'turns');
      if (!options.diarize && ofTurns)
        transcribe.error(`error: ${ofTurns} holds speaker turns, which --no-diarize leaves out`);
      const settings = settingsOf(options, {
        model: options.model,
        language: options.language,
        translate: options.translate ?? false,
        glossary: options.prompt ?? '',
        beams: options.beam,
        precision: options.precision ?? (options.device === 'cuda' ? 'fp32' : 'int8'),
      });
      return runBatch(
        transcribe,
        paths,
        options.diarize ? settings : { ...settings, speakers: undefined },
        reporter,
      );
    },
  );

  const diarize = program.command('diarize').description('find who spoke when, without the words');
  addSharedOptions(diarize, ['rttm', 'csv', 'json', 'eaf', 'textgrid', 'audacity', 'bengali-loop']).action(
    (paths: string[], options: SharedOptions) =>
      runBatch(diarize, paths, settingsOf(options, undefined), reporter),
  );
}

function addSharedOptions(command: Command, formats: Format[]): Command {
  return addAudioOptions(command)
    .argument('<paths...>', 'audio or video files, or folders of them')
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
    .option('--out <dir>', 'write <dir>/<name>.<format> instead of printing, and skip what is done')
    .option('--force', 'do finished work again')
    .option('--watch', 'keep running, and take each recording that arrives in the folders');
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
