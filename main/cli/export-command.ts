import { Option, type Command } from 'commander';
import { CLIP_FORMATS, FORMAT_NAMES, type ClipFormat, type Format } from '../../core/formats/catalogue.ts';
import type { Reporter } from '../../core/progress.ts';
import type { Span } from '../../core/spans.ts';
import { exportRecordings } from '../export/bulk.ts';
import { RecordingExport } from '../export/recording-export.ts';
import { PlaybackCache } from '../project/playback-cache.ts';
import { formatsAmong, parseSpan } from './arguments.ts';
import {
  addLayoutOptions,
  checkPrintable,
  layoutOf,
  print,
  reportOutcome,
  type LayoutFlags,
} from './output.ts';
import { recordingNamed, withProject } from './with-project.ts';

interface ExportFlags extends LayoutFlags {
  project: string;
  format?: Format[];
  out?: string;
  clip?: Span;
  quotes?: boolean;
  clipFormat: ClipFormat;
}

export function addExportCommand(program: Command, reporter: Reporter): void {
  const command: Command = program
    .command('export')
    .description("write a project's corrected transcripts, or clips of its recordings")
    .argument('[recordings...]', 'names or files (default: all)')
    .requiredOption('--project <dir>', 'the project folder')
    .option('--format <formats>', `any of ${FORMAT_NAMES.join(',')} (default: txt)`, formatsAmong())
    .option('--out <dir>', 'write files there, each with a provenance record, instead of printing')
    .option('--anonymous', 'speakers without a pseudonym go by their number')
    .option('--clip <from-to>', 'a clip of this stretch, such as 12:30-13:05', parseSpan)
    .addOption(new Option('--quotes', 'a clip of each highlighted quote').conflicts('clip'))
    .addOption(
      new Option('--clip-format <format>', 'mp4 has the picture, if there is one')
        .choices(CLIP_FORMATS)
        .default('mp3'),
    );
  addLayoutOptions(command).action((names: string[], flags: ExportFlags) =>
    withProject(flags.project, false, async (project) => {
      const { out, clip, quotes } = flags;
      const clips = (clip ?? quotes) ? { span: clip, format: flags.clipFormat } : undefined;
      const formats = flags.format ?? (clips ? [] : ['txt' as const]);
      const [cache, options] = [new PlaybackCache(project), layoutOf(flags)];
      const recordingIds =
        names.length > 0
          ? [...new Set(names.map((name) => recordingNamed(project, name)))]
          : project.recordings
              .list()
              .map(({ id }) => id)
              .reverse();
      if (clip && recordingIds.length !== 1) command.error('error: --clip is for one recording; name it');
      if (out !== undefined) {
        reportOutcome(
          await exportRecordings(project, cache, { folder: out, recordingIds, formats, options, clips }),
          'exported',
          reporter,
        );
        return;
      }
      if (clips) command.error('error: clips need --out DIR');
      checkPrintable(command, formats, recordingIds.length);
      for (const recordingId of recordingIds) {
        const exported = new RecordingExport(project, cache, recordingId, options);
        if (recordingIds.length > 1 && formats[0] === 'txt')
          console.log(`\n==> ${exported.publication.name} <==`);
        await print(exported.render(formats[0], (line) => reporter.notice(line)));
      }
    }),
  );
}
