import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { auditLabel } from '../../core/corpus/audit.ts';
import { asJsonLines } from '../../core/corpus/manifest.ts';
import { UserError } from '../../core/errors.ts';
import { safeFileName } from '../../core/formats/file-names.ts';
import { median } from '../../core/numbers.ts';
import { hearEntries, withLanguageOf } from '../bench/hearings.ts';
import { readText, requireEntries, subsetsIn } from '../corpus/items.ts';
import { rebuildSubset } from '../corpus/rebuild.ts';
import { listedSubsets, publishLists, readExclusions, readSamples } from '../corpus/sample-lists.ts';
import { fromManifest, UPSTREAMS } from '../corpus/upstreams.ts';
import { prepareFolder } from '../export/bulk.ts';
import { writeWhole } from '../write-whole.ts';
import { collecting } from './arguments.ts';
import { addSubsetOption, chosenAmong, versionIn } from './bench-command.ts';
import { addEngineOptions, addRecognitionOptions, settingsOf } from './job-options.ts';
import type { TerminalReporter } from './terminal-reporter.ts';

function parseUpstream(typed: string): [name: string, path: string] {
  const [, name, path] = /^([^=]+)=(.+)$/.exec(typed) ?? [];
  if (!name)
    throw new InvalidArgumentError('Give a subset and its manifest, such as news=news/manifest.jsonl.');
  return [name, path];
}

/** asr-ja-bench states its version only in its card. */
function versionOfLists(lists: string): string | undefined {
  const card = join(lists, 'README.md');
  return (
    versionIn(lists) ?? (existsSync(card) ? /Version\W+(v\d[\d.]*\d)/.exec(readText(card))?.[1] : undefined)
  );
}

function addRebuildCommand(corpus: Command, reporter: TerminalReporter): void {
  const command: Command = addSubsetOption(corpus.command('rebuild'))
    .description('rebuild asr-ja-bench, or any published lists, from the upstream corpora on disk')
    .argument('<lists>', 'the folder with data/<subset>/samples.jsonl')
    .option('--upstream <name=manifest>', 'the corpus of any other subset', collecting(parseUpstream))
    .option('--out <dir>', 'for <subset>.jsonl and the FLAC files')
    .option('--text-only', 'check the transcripts, and write nothing');
  const options = Object.keys(UPSTREAMS).map(
    (name) => new Option(`--${name} <path>`, `the upstream corpus of ${name}`),
  );
  for (const option of options) command.addOption(option);
  command.action(
    async (lists: string, flags: { upstream?: [string, string][]; out?: string; textOnly?: boolean }) => {
      if (flags.out === undefined && !flags.textOnly) command.error('error: give --out DIR, or --text-only');
      const out = flags.textOnly ? undefined : flags.out;
      const folders = listedSubsets(lists);
      const subsets = chosenAmong(command, [...folders.keys()]).map((name) => {
        const option = options.find((each) => each.name() === name);
        const manifest = new Map(flags.upstream).get(name);
        const path =
          manifest ?? (option && (command.getOptionValue(option.attributeName()) as string | undefined));
        if (path === undefined)
          command.error(
            `error: give ${option ? `--${name} PATH` : `--upstream ${name}=MANIFEST`}, or leave ${name} out with --subset`,
          );
        return {
          name,
          path,
          samples: readSamples(folders.get(name) ?? ''),
          upstream: manifest ? fromManifest : UPSTREAMS[name],
        };
      });
      const version = versionOfLists(lists);
      if (out !== undefined) prepareFolder(out);
      if (out !== undefined && version) writeWhole(join(out, 'VERSION'), `${version}\n`);
      for (const subset of subsets) {
        const { name, samples } = subset;
        const faults = await rebuildSubset(subset, out, reporter.stage('Reading')).catch((error: unknown) => {
          if (error instanceof UserError) return error;
          throw error;
        });
        const lines = faults instanceof UserError ? [faults.message] : faults;
        for (const line of lines) reporter.notice(`error: ${line}`);
        const good = faults instanceof UserError ? 0 : samples.length - faults.length;
        reporter.notice(
          `${name}: ${good} of ${samples.length} samples ${out === undefined ? 'match' : 'were rebuilt'}.`,
        );
        if (lines.length > 0) process.exitCode = 1;
      }
    },
  );
}

/** A recogniser that errs this much on a whole corpus cannot vouch for single labels. */
const WEAK_CER = 35;

/** asr-ja-bench's way of publishing a corpus without its text, in both directions. */
export function addListCommands(corpus: Command, reporter: TerminalReporter): void {
  addRebuildCommand(corpus, reporter);

  const audit = addEngineOptions(addRecognitionOptions(corpus.command('audit')))
    .description('list the labels that are too long, have no speech, or do not match their audio')
    .argument('<corpus>', 'a manifest, or its folder')
    .action(async (path: string) => {
      const entries = subsetsIn(path).flatMap((subset) => subset.entries);
      const { rules, ...settings } = withLanguageOf(
        entries,
        settingsOf(audit, { words: true, speakers: false }),
      );
      const { hearings, failures } = await hearEntries(entries, settings, reporter);
      const audited = entries.flatMap((entry) => {
        const hearing = hearings.get(entry.id);
        return hearing
          ? auditLabel(entry, { ...hearing, heard: hearing.text, seconds: hearing.duration }, rules)
          : [];
      });
      const defects = audited.filter(({ reason }) => reason);
      for (const line of failures) reporter.notice(`error: ${line}`);
      reporter.notice(`${defects.length} of ${audited.length} labels are in doubt.`);
      const usual = median(audited.map(({ cer }) => cer));
      if (usual > WEAK_CER)
        reporter.notice(
          `The median CER is ${usual.toFixed(0)}%, so wrong_audio may be the model's fault. Listen to those.`,
        );
      process.stdout.write(asJsonLines(defects));
      if (failures.length > 0) process.exitCode = 1;
    });

  corpus
    .command('publish')
    .description('write corrections as patches and hashes, which reveal no transcript')
    .argument('<upstream>', 'the manifest as it was')
    .argument('<corrected>', 'the manifest as it should be')
    .requiredOption('--out <dir>', 'for data/<subset>/samples.jsonl and excluded.jsonl')
    .option('--subset <name>', "its name (default: the upstream manifest's)")
    .option('--exclude <file>', 'samples to leave out, with their reasons, as audit lists them')
    .action(
      (upstream: string, corrected: string, flags: { out: string; subset?: string; exclude?: string }) => {
        const name = safeFileName(flags.subset ?? subsetsIn(upstream)[0].name);
        const reasons =
          flags.exclude === undefined ? new Map<string, string>() : readExclusions(flags.exclude);
        const { samples, excluded } = publishLists(
          join(flags.out, 'data', name),
          requireEntries(upstream),
          requireEntries(corrected),
          reasons,
        );
        const [patched, sealed] = (['patch', 'sealed'] as const).map(
          (kind) => samples.filter((sample) => sample[kind]).length,
        );
        reporter.notice(
          `${name}: ${samples.length} samples, ${patched} patched, ${sealed} rewritten and so sealed; ${excluded.length} excluded.`,
        );
      },
    );
}
