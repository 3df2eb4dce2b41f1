import { resolve } from 'node:path';
import type { Command } from 'commander';
import { jobOptions } from '../../core/api/preferences.ts';
import { AUTOMATIC } from '../../core/channels/tracks.ts';
import { clockTime } from '../../core/formats/clock.ts';
import type { Reporter } from '../../core/progress.ts';
import { searchTerms } from '../../core/text/search.ts';
import { defaultName } from '../../core/transcript.ts';
import { isFolder } from '../media/find-media.ts';
import { readSmallFile } from '../read-small-file.ts';
import { search } from '../project/search.ts';
import { readPreferences } from '../workstation/preferences-file.ts';
import { wholeNumberUpTo } from './arguments.ts';
import { addTierOption } from './convert-command.ts';
import {
  addAudioOptions,
  addTimecodeOptions,
  audioOf,
  timecodeRuleOf,
  type MediaFlags,
} from './media-options.ts';
import { reportOutcome } from './output.ts';
import { recordingNamed, withProject } from './with-project.ts';
import { erase } from '../project/erase.ts';
import { lockProject } from '../project/lock.ts';

interface ImportFlags extends MediaFlags {
  project: string;
  queue?: boolean;
  transcript?: string;
  transcripts?: string;
  tier?: string[];
}

function addImportCommand(program: Command, reporter: Reporter): void {
  const command: Command = program
    .command('import')
    .description('add recordings to a project, with any transcripts, or relink those that have moved')
    .argument('<paths...>', 'audio or video files, or folders of them')
    .requiredOption('--project <dir>', 'the project folder, made if need be')
    .option('--transcript <file>', 'put this text, or these turns, on the one recording')
    .option('--transcripts <dir>', 'give each recording without text its transcript from this folder')
    .option('--queue', 'have the workstation transcribe those that get none');
  addTimecodeOptions(addAudioOptions(addTierOption(command))).action(
    (paths: string[], flags: ImportFlags) => {
      const { transcript, transcripts, tier: tiers } = flags;
      if (transcript !== undefined && (paths.length > 1 || isFolder(paths[0])))
        command.error('error: --transcript is for one recording; for many, use --transcripts DIR');
      const [audio, timecodeFor] = [audioOf(flags), timecodeRuleOf(command)];
      const file =
        transcript === undefined ? undefined : { name: transcript, bytes: readSmallFile(transcript), tiers };
      return withProject(flags.project, true, async (project) => {
        const chosen = jobOptions.parse(readPreferences());
        const { recordingIds, relinkedIds, alreadyThere, problems } = await project.sources.admitAll(
          paths,
          (id) => {
            project.recordings.update(id, {
              audio: audio ?? AUTOMATIC,
              timecode: flags.timecode === undefined ? null : timecodeFor(null),
            });
            if (flags.queue) project.jobs.add(id, chosen);
          },
        );
        for (const problem of problems) reporter.notice(`error: ${problem}`);
        reporter.notice(
          `${recordingIds.length} added, ${relinkedIds.length} relinked, ${alreadyThere} already there.`,
        );
        if (problems.length > 0) process.exitCode = 1;

        const { importFolder, importTranscript } = await import('../project/imports.ts');
        if (file && problems.length === 0) {
          const { recordingId } = await project.sources.admit(resolve(paths[0]));
          for (const line of await importTranscript(project, recordingId, file)) reporter.notice(line);
        }
        if (transcripts !== undefined)
          reportOutcome(await importFolder(project, transcripts, tiers), 'transcripts imported', reporter);
      });
    },
  );
}

function addDeleteCommand(program: Command, reporter: Reporter): void {
  program
    .command('delete')
    .description('erase recordings from a project and its backups, for good; their own files stay')
    .argument('<recordings...>', 'by name or by file')
    .requiredOption('--project <dir>', 'the project folder')
    .action((names: string[], flags: { project: string }) =>
      withProject(flags.project, false, (project) => {
        const recordingIds = [...new Set(names.map((name) => recordingNamed(project, name)))];
        const lock = lockProject(project.folder);
        try {
          erase(project, recordingIds);
        } finally {
          lock.close();
        }
        reporter.notice(`${recordingIds.length} erased.`);
      }),
    );
}

export function addProjectCommands(program: Command, reporter: Reporter): void {
  addImportCommand(program, reporter);
  addDeleteCommand(program, reporter);
  const command: Command = program
    .command('search')
    .description("find words in a project's transcripts")
    .argument('<query...>', 'words in a row, in any script; the last may be unfinished')
    .requiredOption('--project <dir>', 'the project folder')
    .option('--limit <n>', 'the most hits to print (default: all)', wholeNumberUpTo(1e9))
    .action((words: string[], options: { project: string; limit?: number }) => {
      const query = words.join(' ');
      if (searchTerms(query).length === 0) command.error('error: the query has no letters or digits');
      return withProject(options.project, false, ({ database }) => {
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
