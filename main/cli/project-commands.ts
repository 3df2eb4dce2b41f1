import type { Command } from 'commander';
import { jobOptions } from '../../core/api/preferences.ts';
import { UserError } from '../../core/errors.ts';
import { clockTime } from '../../core/formats/clock.ts';
import type { Reporter } from '../../core/progress.ts';
import { searchTerms } from '../../core/text/search.ts';
import { defaultName } from '../../core/transcript.ts';
import { isProject, Project } from '../project/project.ts';
import { search } from '../project/search.ts';
import { readPreferences } from '../workstation/preferences-file.ts';
import { wholeNumberUpTo } from './arguments.ts';

async function withProject<T>(path: string, use: (project: Project) => T | Promise<T>): Promise<T> {
  const project = new Project(path);
  try {
    return await use(project);
  } finally {
    project.close();
  }
}

export function addProjectCommands(program: Command, reporter: Reporter): void {
  program
    .command('import')
    .description('add recordings to a project, or relink those that have moved')
    .argument('<paths...>', 'audio or video files, or folders of them')
    .requiredOption('--project <dir>', 'the project folder, made if need be')
    .option('--queue', 'have the workstation transcribe them')
    .action((paths: string[], options: { project: string; queue?: boolean }) =>
      withProject(options.project, async ({ sources, jobs }) => {
        const chosen = jobOptions.parse(readPreferences());
        const { recordingIds, relinkedIds, alreadyThere, problems } = await sources.admitAll(
          paths,
          (id) => options.queue && jobs.add(id, chosen),
        );
        for (const problem of problems) reporter.notice(`error: ${problem}`);
        reporter.notice(
          `${recordingIds.length} added, ${relinkedIds.length} relinked, ${alreadyThere} already there.`,
        );
        if (problems.length > 0) process.exitCode = 1;
      }),
    );

  const command: Command = program
    .command('search')
    .description("find words in a project's transcripts")
    .argument('<query...>', 'words in a row, in any script; the last may be unfinished')
    .requiredOption('--project <dir>', 'the project folder')
    .option('--limit <n>', 'the most hits to print (default: all)', wholeNumberUpTo(1e9))
    .action((words: string[], options: { project: string; limit?: number }) => {
      const query = words.join(' ');
      if (searchTerms(query).length === 0) command.error('error: the query has no letters or digits');
      if (!isProject(options.project)) throw new UserError(`${options.project} is not a project.`);
      return withProject(options.project, ({ database }) => {
        const hits = search(database, query, options.limit ?? Infinity);
        const lines = hits.map(({ recordingName, startMs, speakerId, speakerName, text }) => {
          const speaker = speakerId === null ? '' : speakerName || defaultName(speakerId);
          // A tab would shift the columns, and an escape would drive the terminal.
          return `${[recordingName, clockTime(startMs, '.'), speaker, text].map((cell) => cell.replace(/\p{Cc}/gu, ' ')).join('\t')}\n`;
        });
        process.stdout.write(lines.join(''));
        if (hits.length === 0) reporter.notice('Nothing was found.');
      });
    });
}
