import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../../core/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import { addJobCommands } from './job-commands.ts';
import { addModelsCommand } from './models-command.ts';
import { addOpenCommand } from './open-command.ts';
import { addProjectCommands } from './project-commands.ts';
import { TerminalReporter } from './terminal-reporter.ts';
import { addConvertCommand } from './convert-command.ts';
import { addDoctorCommand } from './doctor-command.ts';
import { addExportCommand } from './export-command.ts';
import { addInfoCommand } from './info-command.ts';
import { addSetCommand } from './set-command.ts';
import { addLicencesCommand } from './licences-command.ts';
import { installShippedModels } from '../models/shipped.ts';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

const reporter = new TerminalReporter();

// Exit listeners kill the children and remove the decoded audio; death by signal would skip them.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    reporter.finish();
    process.exit(128 + constants.signals[signal]);
  });
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has had enough.
  if (error.code === 'EPIPE') process.exit();
  reporter.notice(`error: Cannot write the output (${error.message}).`);
  process.exit(EXIT_FAILURE);
});

const program = new Command('tapescript')
  .description(manifest.description)
  .version(manifest.version)
  .hook('preAction', () => installShippedModels(reporter))
  .exitOverride();
addOpenCommand(program, reporter);
addJobCommands(program, reporter);
addProjectCommands(program, reporter);
addSetCommand(program);
addExportCommand(program, reporter);
addConvertCommand(program, reporter);
addInfoCommand(program);
addModelsCommand(program, reporter);
addDoctorCommand(program, reporter);
addLicencesCommand(program);

try {
  // The research commands are loaded only where they may be meant, so that the others start sooner.
  if (!program.commands.some((command) => command.name() === process.argv.at(2)))
    (await import('./research-commands.ts')).addResearchCommands(program, reporter);
  await program.parseAsync(process.argv.slice(2), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    reporter.notice(`error: ${error instanceof UserError ? '' : 'Unexpected failure: '}${messageOf(error)}`);
    process.exitCode = EXIT_FAILURE;
  }
} finally {
  reporter.finish();
}
