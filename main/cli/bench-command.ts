import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Option, type Command } from 'commander';
import { reportAsMarkdown } from '../../core/reports/report.ts';
import { runBenchmark } from '../bench/benchmark.ts';
import { readText, subsetsIn } from '../corpus/items.ts';
import { isFolder } from '../media/find-media.ts';
import { addEngineOptions, addRecognitionOptions, addSpeakerOptions, settingsOf } from './job-options.ts';
import { addDerOptions, type DerFlags } from './score-command.ts';
import type { TerminalReporter } from './terminal-reporter.ts';

interface BenchFlags extends DerFlags {
  out: string;
  task?: 'asr' | 'der' | 'both';
  pipeline?: string;
  model?: string;
  subset?: string[];
  benchmarkVersion?: string;
  force?: boolean;
  json?: boolean;
}

export const addSubsetOption = (command: Command): Command =>
  command.option('--subset <names>', 'only these, parted by commas', (typed: string, earlier?: string[]) => [
    ...(earlier ?? []),
    ...typed.split(','),
  ]);

export function chosenAmong(command: Command, names: readonly string[]): readonly string[] {
  const { subset = names } = command.opts<{ subset?: string[] }>();
  const unknown = subset.find((name) => !names.includes(name));
  if (unknown !== undefined)
    command.error(`error: there is no subset ${unknown}; choose from ${names.join(', ')}`);
  return [...new Set(subset)];
}

/** As `corpus rebuild` leaves it beside the manifests. */
export function versionIn(path: string): string | undefined {
  const file = join(isFolder(path) ? path : dirname(path), 'VERSION');
  return existsSync(file) ? readText(file).trim() : undefined;
}

export function addBenchCommand(program: Command, reporter: TerminalReporter): void {
  const command = program
    .command('bench')
    .description('run a model or pipeline over a corpus, and report its accuracy and speed')
    .argument('<manifests...>', 'one for each subset, or a folder of them')
    .requiredOption('--out <dir>', 'for the hypotheses and reports; a run goes on from what is there')
    .addOption(
      new Option(
        '--task <task>',
        'words, speakers or both (default: der with --pipeline or without text, else asr)',
      ).choices(['asr', 'der', 'both']),
    )
    .option(
      '--benchmark-version <name>',
      'to report (default: its VERSION file, else a digest of the references)',
    )
    .option('--force', 'replace an earlier run')
    .option('--json', 'print JSON');
  addDerOptions(addEngineOptions(addSpeakerOptions(addRecognitionOptions(addSubsetOption(command))))).action(
    async (paths: string[], flags: BenchFlags) => {
      const all = paths.flatMap(subsetsIn);
      const names = all.map(({ name }) => name);
      if (new Set(names).size < names.length)
        command.error(`error: two subsets have one name: ${names.join(', ')}`);
      const subsets = all.filter(({ name }) => chosenAmong(command, names).includes(name));
      const hasText = subsets.some(({ entries }) => entries.some(({ text }) => text !== undefined));
      const task =
        flags.task ?? (flags.pipeline && flags.model ? 'both' : flags.pipeline || !hasText ? 'der' : 'asr');
      const { benchmark, report } = await runBenchmark(
        {
          subsets,
          settings: settingsOf(command, { words: task !== 'der', speakers: task !== 'asr' }),
          rules: { collarMs: flags.collar, overlap: flags.overlap },
          version: flags.benchmarkVersion ?? versionIn(paths[0]),
          out: flags.out,
          force: flags.force ?? false,
        },
        reporter,
      );
      reporter.finish();
      process.stdout.write(
        flags.json
          ? `${JSON.stringify(benchmark)}\n`
          : reportAsMarkdown({ ...report, tables: report.tables.slice(0, 1) }),
      );
      for (const line of benchmark.subsets.flatMap(({ failures }) => failures)) {
        reporter.notice(`error: ${line}`);
        process.exitCode = 1;
      }
    },
  );
}
