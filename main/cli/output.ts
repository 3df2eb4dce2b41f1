import { once } from 'node:events';
import { Option, type Command } from 'commander';
import type { Outcome } from '../../core/api/views.ts';
import type { Format } from '../../core/formats/catalogue.ts';
import { exportOptions, type ExportOptions } from '../../core/formats/publication.ts';
import type { Reporter } from '../../core/progress.ts';
import { wholeNumberUpTo } from './arguments.ts';

export interface LayoutFlags {
  times?: ExportOptions['times'];
  names: boolean;
  anonymous?: boolean;
  lineLength?: number;
  lines?: number;
  fadgi?: string;
  stampEvery?: string;
}

export const addLayoutOptions = (command: Command): Command =>
  command
    .addOption(
      new Option('--times <kind>', 'in documents and tables (default: elapsed)').choices([
        'elapsed',
        'timecode',
        'none',
      ]),
    )
    .option('--no-names', 'leave the speakers out of the text')
    .option(
      '--line-length <n>',
      'characters in a line of a subtitle (default: by language)',
      wholeNumberUpTo(200, 5),
    )
    .option('--lines <n>', 'lines in a subtitle, 1 or 2 (default: 2)', wholeNumberUpTo(2))
    .option('--fadgi <party>', "add FADGI's metadata to WebVTT, naming the responsible party")
    .addOption(
      new Option('--stamp-every <seconds>', 'for OHMS (default: 60)').choices([
        '30',
        '60',
        '120',
        '180',
        '240',
        '300',
      ]),
    );

export const layoutOf = ({ names, stampEvery, ...same }: LayoutFlags): ExportOptions =>
  exportOptions.parse({ ...same, speakers: names, stampSeconds: stampEvery && Number(stampEvery) });

const JOINABLE: readonly Format[] = ['txt', 'md', 'json', 'rttm', 'ctm', 'stm'];

/** Stops with a usage error unless the results could be told apart on standard output. */
export function checkPrintable(command: Command, formats: readonly Format[], count: number): void {
  const [format] = formats;
  if (formats.length > 1) command.error('error: several formats need --out DIR');
  if (format === 'docx' || format === 'pdf') command.error(`error: ${format} needs --out DIR`);
  if (count > 1 && !JOINABLE.includes(format))
    command.error(`error: ${format} for several recordings needs --out DIR`);
}

export async function print(content: AsyncIterable<string | Uint8Array>): Promise<void> {
  for await (const piece of content) if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
}

export function reportOutcome({ done, notes, failures }: Outcome, verb: string, reporter: Reporter): void {
  for (const line of new Set(notes)) reporter.notice(line);
  for (const line of failures) reporter.notice(`error: ${line}`);
  reporter.notice(`${done} ${verb}${failures.length > 0 ? `, ${failures.length} failed` : ''}.`);
  if (failures.length > 0) process.exitCode = 1;
}
