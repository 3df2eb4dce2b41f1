import { basename, dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { checkTurnFile } from '../../core/corpus/loop-rules.ts';
import { statisticsOf, type Annotated, type Counted } from '../../core/corpus/statistics.ts';
import { UserError } from '../../core/errors.ts';
import { reportAsHtml, reportAsMarkdown } from '../../core/reports/report.ts';
import type { Turn } from '../../core/transcript.ts';
import { buildCorpus } from '../corpus/build.ts';
import { exportCorpus, openCorpus } from '../corpus/correcting.ts';
import { audioOf, itemsIn, readText, subsetsIn, turnsOf } from '../corpus/items.ts';
import { findFiles, findMedia, isFolder } from '../media/find-media.ts';
import { probeMedia } from '../media/probe.ts';
import { writeWhole } from '../write-whole.ts';
import { parseLanguage } from './arguments.ts';
import { reportOutcome } from './output.ts';
import type { TerminalReporter } from './terminal-reporter.ts';
import { withProject } from './with-project.ts';
import { stemOf } from '../../core/corpus/manifest.ts';
import type { Note } from '../../core/formats/publication.ts';

const SPELL_NUMBERS = [
  '--spell-numbers',
  'write the digits in Bengali text as words, as Bengali-Loop does',
] as const;

const secondsOf = async (media: string): Promise<number> => (await probeMedia(media)).statedMs / 1000;

/** A folder's files of turns. Each lasts as long as the recording of its name, or failing that until its last turn. */
async function annotatedIn(path: string, note: Note): Promise<Annotated[]> {
  const folder = isFolder(path) ? path : dirname(path);
  const media = new Map((await findMedia(folder)).map((file) => [stemOf(file), file]));
  const lastEnd = (turns: readonly Turn[]): number =>
    turns.reduce((most, { endMs }) => Math.max(most, endMs), 0) / 1000;
  const annotated = [];
  for (const { id, turns } of await itemsIn(path, 'turns', note)) {
    const file = media.get(id);
    annotated.push({
      split: basename(resolve(folder)),
      turns,
      seconds: file ? await secondsOf(file) : lastEnd(turns),
    });
  }
  return annotated;
}

/** Bengali-Loop's tools. */
export function addCorpusCommands(corpus: Command, reporter: TerminalReporter): void {
  const note = (line: string): void => reporter.notice(line);
  corpus
    .command('build')
    .description('make a corpus of recordings that have subtitle files beside them')
    .argument('<paths...>', 'audio or video files, or folders of them')
    .requiredOption('--out <dir>', 'the corpus, which is added to if it is there')
    .option('--language <language>', 'which subtitles to take, where there are several', parseLanguage)
    .option(...SPELL_NUMBERS)
    .action(async (paths: string[], flags: Parameters<typeof buildCorpus>[1]) =>
      reportOutcome(await buildCorpus(paths, flags, reporter.stage('Reading')), 'added', reporter),
    );

  corpus
    .command('open')
    .description('put a corpus into a project, to be corrected in the workstation')
    .argument('<corpus>', 'a manifest, or its folder')
    .requiredOption('--project <dir>', 'the project folder, made if need be')
    .action((path: string, flags: { project: string }) => {
      const entries = subsetsIn(path).flatMap((subset) => subset.entries);
      return withProject(flags.project, true, async (project) => {
        reportOutcome(await openCorpus(project, entries, reporter.stage('Reading')), 'added', reporter);
        note(`To correct them: tapescript open ${flags.project}`);
      });
    });

  corpus
    .command('export')
    .description("write a project's corrected text and turns as a corpus")
    .requiredOption('--project <dir>', 'the project folder')
    .requiredOption('--out <dir>', 'a new corpus, or the one to bring up to date')
    .option(...SPELL_NUMBERS)
    .action((flags: Parameters<typeof exportCorpus>[1] & { project: string }) =>
      withProject(flags.project, false, async (project) =>
        reportOutcome(await exportCorpus(project, flags, reporter.stage('Reading')), 'exported', reporter),
      ),
    );

  corpus
    .command('check')
    .description("check annotators' files of turns against Bengali-Loop's rules")
    .argument('<paths...>', 'CSV files, or folders of them')
    .action(async (paths: string[]) => {
      const files = (
        await Promise.all(paths.map((path) => findFiles(path, (name) => /\.csv$/i.test(name))))
      ).flat();
      if (files.length === 0) throw new UserError(`${paths.join(', ')}: there are no CSV files here.`);
      const faulty = files.filter((file) => {
        let faults;
        try {
          faults = checkTurnFile(readText(file)).map((fault) => `${file}: ${fault}.`);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          faults = [error.message.startsWith(file) ? error.message : `${file}: ${error.message}.`];
        }
        for (const fault of faults) console.log(fault);
        return faults.length > 0;
      });
      note(`${files.length - faulty.length} of ${files.length} keep the rules.`);
      if (faulty.length > 0) process.exitCode = 1;
    });

  const stats = corpus
    .command('stats')
    .description("Bengali-Loop's tables and plots, for any corpus")
    .argument('[manifests...]', 'manifests, or their folders')
    .option('--turns <dirs...>', 'folders of CSV or RTTM files, one for each split')
    .option('--html <file>', 'write a page with the plots too')
    .action(async (paths: string[], { turns: folders = [], html }: { turns?: string[]; html?: string }) => {
      if (paths.length + folders.length === 0) stats.error('error: give a manifest, or --turns DIR');
      const [counted, annotated]: [Counted[], Annotated[]] = [[], []];
      for (const { name, entries } of paths.flatMap(subsetsIn)) {
        for (const entry of entries) {
          const seconds = entry.seconds ?? (await secondsOf(audioOf(entry)));
          const turns = folders.length > 0 ? undefined : turnsOf(entry, note);
          if (entry.text !== undefined) counted.push({ ...entry, text: entry.text, seconds });
          if (turns) annotated.push({ split: name, seconds, turns });
        }
      }
      for (const folder of folders) annotated.push(...(await annotatedIn(folder, note)));
      if (counted.length + annotated.length === 0)
        throw new UserError('The corpus has neither text nor turns.');
      const report = statisticsOf('Corpus statistics', counted, annotated);
      if (html !== undefined) writeWhole(html, reportAsHtml(report));
      process.stdout.write(reportAsMarkdown(report));
    });
}
