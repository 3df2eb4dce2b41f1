import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Command } from 'commander';
import { printable } from '../../core/editing/withholding.ts';
import { UserError } from '../../core/errors.ts';
import { FORMAT_NAMES, FORMATS, READ_EXTENSIONS, type Format } from '../../core/formats/catalogue.ts';
import { foldedName, safeFileName } from '../../core/formats/file-names.ts';
import type { Reporter } from '../../core/progress.ts';
import type { Transcript } from '../../core/transcript.ts';
import { prepareFolder } from '../export/bulk.ts';
import { render } from '../export/render.ts';
import { readSmallFile } from '../read-small-file.ts';
import { streamWhole } from '../write-whole.ts';
import { collecting, formatsAmong, parseLanguage } from './arguments.ts';
import { addTimecodeOptions, timecodeRuleOf, type MediaFlags } from './media-options.ts';
import { addLayoutOptions, checkPrintable, layoutOf, print, type LayoutFlags } from './output.ts';

interface ConvertFlags extends LayoutFlags, MediaFlags {
  format: Format[];
  out?: string;
  recut?: boolean;
  tier?: string[];
  language?: string;
}

export const addTierOption = (command: Command): Command =>
  command.option(
    '--tier <name>',
    'read this tier of an EAF or TextGrid; may be repeated (default: those of speech)',
    collecting(String),
  );

function checkHolds(path: string, format: Format, { paragraphs, turns }: Transcript): void {
  const { holds } = FORMATS[format];
  if (holds === 'turns' && turns.length === 0 && paragraphs.length > 0)
    throw new UserError(`${path}: it names no speakers, and ${format} holds nothing else.`);
  if (holds !== 'turns' && holds !== 'either' && paragraphs.length === 0 && turns.length > 0)
    throw new UserError(`${path}: it has turns but no text, which ${format} needs.`);
}

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev} ${stats.ino}`;
}

export function addConvertCommand(program: Command, reporter: Reporter): void {
  const command: Command = program
    .command('convert')
    .description('turn transcripts from one format into another')
    .argument('<files...>', READ_EXTENSIONS.join(', '))
    .requiredOption('--format <formats>', `any of ${FORMAT_NAMES.join(',')}`, formatsAmong())
    .option('--out <dir>', 'write <dir>/<name>.<format> instead of printing')
    .option('--recut', "cut subtitles anew instead of keeping the file's cues")
    .option('--language <language>', 'of the text (default: as the file or its script says)', parseLanguage);
  addLayoutOptions(addTimecodeOptions(addTierOption(command))).action(
    async (paths: string[], flags: ConvertFlags) => {
      const { format: formats, out, language } = flags;
      if (out === undefined) checkPrintable(command, formats, paths.length);
      else prepareFolder(out);
      const timecode = timecodeRuleOf(command)(null);
      const options = layoutOf({ ...flags, times: flags.times ?? (timecode ? 'timecode' : 'elapsed') });
      const keepsCues = !flags.recut && flags.lineLength === undefined && flags.lines === undefined;
      const { readTranscripts } = await import('../../core/readers/read.ts');
      const [inputs, written] = [new Set(paths.map(identityOf)), new Set<string>()];

      const convert = async (path: string): Promise<void> => {
        const { imported, problems } = readTranscripts(path, readSmallFile(path), {
          tiers: flags.tier,
          language,
        });
        for (const problem of problems) reporter.notice(problem);
        if (out === undefined) checkPrintable(command, formats, imported.length);
        for (const { recording, transcript, prose, cues, origin } of imported) {
          if (transcript.paragraphs.length + transcript.turns.length === 0)
            reporter.notice(`${path}: it holds no text and no turns.`);
          const { name, base } = parse(path);
          const stem =
            imported.length > 1
              ? safeFileName(recording ?? name)
              : written.has(foldedName(name))
                ? base
                : name;
          if (out !== undefined && written.has(foldedName(stem)))
            throw new UserError(`${path}: another input has its name; convert it into another folder.`);
          written.add(foldedName(stem));
          for (const format of formats) {
            checkHolds(path, format, transcript);
            const flows =
              FORMATS[format].holds === 'prose' || (!keepsCues && (format === 'srt' || format === 'vtt'));
            const publication = {
              name: printable(recording ?? name),
              transcript: flows ? prose : transcript,
              cues: keepsCues ? cues : undefined,
              options,
              timecode,
              origin,
            };
            const content = render(format, {
              publication,
              note: (line) => reporter.notice(`${path}: ${line}`),
            });
            const target = out === undefined ? undefined : join(out, stem + FORMATS[format].suffix);
            if (target !== undefined && inputs.has(identityOf(target) ?? ''))
              throw new UserError(`${target}: this would replace an input; choose another --out folder.`);
            await (target === undefined ? print(content) : streamWhole(target, content));
          }
        }
      };
      for (const path of paths) {
        await convert(path).catch((error: unknown) => {
          if (!(error instanceof UserError)) throw error;
          reporter.notice(`error: ${error.message}`);
          process.exitCode = 1;
        });
      }
    },
  );
}
