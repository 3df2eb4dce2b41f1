import { Option, type Command } from 'commander';
import { FORMAT_NAMES, FORMATS, type Format } from '../../core/formats/catalogue.ts';
import { formatsAmong } from './arguments.ts';
import { addEngineOptions, addRecognitionOptions, addSpeakerOptions, settingsOf } from './job-options.ts';
import { addAudioOptions, addTimecodeOptions } from './media-options.ts';
import { addLayoutOptions } from './output.ts';
import { runBatch, type BatchFlags } from './run-batch.ts';
import type { TerminalReporter } from './terminal-reporter.ts';
import { withScript } from '../jobs/settings.ts';
import { isFolder } from '../media/find-media.ts';
import { readSmallFile } from '../read-small-file.ts';

const takingPaths = (command: Command): Command =>
  command
    .argument('<paths...>', 'audio or video files, or folders of them')
    .option('--watch', 'keep running, and take each recording that arrives in the folders');

export function addJobCommands(program: Command, reporter: TerminalReporter): void {
  const transcribe = addRecognitionOptions(takingPaths(program.command('transcribe')))
    .description('write down who said what, and when')
    .option('--project <dir>', 'keep the transcripts in this project too, and resume from it')
    .option('--translate', 'write English, whatever is spoken')
    .addOption(
      new Option('--no-diarize', 'do not tell speakers apart').conflicts([
        'speakers',
        'exclusive',
        'exclusiveRule',
        'intersect',
        'pipeline',
      ]),
    );
  addLayoutOptions(addTimecodeOptions(addSharedOptions(transcribe, FORMAT_NAMES))).action(
    (paths: string[], { format: formats, diarize }: BatchFlags & { diarize: boolean }) => {
      const ofTurns = formats.find((format) => FORMATS[format].holds === 'turns');
      if (!diarize && ofTurns)
        transcribe.error(`error: ${ofTurns} holds speaker turns, which --no-diarize leaves out`);
      return runBatch(
        transcribe,
        paths,
        settingsOf(transcribe, { words: true, speakers: diarize }),
        reporter,
      );
    },
  );

  const align = addRecognitionOptions(program.command('align'))
    .description('time an existing transcript')
    .argument('<audio>', 'an audio or video file')
    .argument('<transcript>', 'TXT or DOCX, with or without Name: labels')
    .option('--project <dir>', 'keep the result in this project too')
    .option('--no-diarize', 'do not tell speakers apart where the transcript names none');
  addLayoutOptions(addTimecodeOptions(addSharedOptions(align, FORMAT_NAMES))).action(
    async (audio: string, path: string, flags: { diarize: boolean }) => {
      if (isFolder(audio)) align.error('error: align takes one recording');
      const script = await (await import('../script-file.ts')).scriptIn(path, readSmallFile(path));
      const { recognition, ...rest } = settingsOf(align, { words: true, speakers: flags.diarize });
      return runBatch(
        align,
        [audio],
        { ...rest, recognition: recognition && withScript(recognition, script) },
        reporter,
      );
    },
  );

  const diarize = takingPaths(program.command('diarize')).description(
    'find who spoke when, without the words',
  );
  addSharedOptions(diarize, ['rttm', 'csv', 'json', 'eaf', 'textgrid', 'audacity', 'bengali-loop']).action(
    (paths: string[]) =>
      runBatch(diarize, paths, settingsOf(diarize, { words: false, speakers: true }), reporter),
  );
}

function addSharedOptions(command: Command, formats: Format[]): Command {
  return addEngineOptions(addSpeakerOptions(addAudioOptions(command)))
    .addOption(
      new Option('--format <formats>', `any of ${formats.join(',')}`)
        .argParser(formatsAmong(formats))
        .default([formats[0]], formats[0]),
    )
    .option('--out <dir>', 'write <dir>/<name>.<format> instead of printing, and skip what is done')
    .option('--force', 'do finished work again');
}
