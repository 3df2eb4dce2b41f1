import type { Command } from 'commander';
import { addBenchCommand } from './bench-command.ts';
import { addCorpusCommands } from './corpus-commands.ts';
import { addFinetuneCommands } from './finetune-command.ts';
import { addListCommands } from './list-commands.ts';
import { addScoreCommand } from './score-command.ts';
import type { TerminalReporter } from './terminal-reporter.ts';

export function addResearchCommands(program: Command, reporter: TerminalReporter): void {
  addScoreCommand(program, reporter);
  const corpus = program.command('corpus').description('build, correct, check and publish corpora');
  addCorpusCommands(corpus, reporter);
  addListCommands(corpus, reporter);
  addBenchCommand(program, reporter);
  addFinetuneCommands(program, corpus, reporter);
}
