import type { Command } from 'commander';
import { listLicences } from '../licences.ts';

export function addLicencesCommand(program: Command): void {
  program
    .command('licences')
    .alias('licenses')
    .description('list the licences of the programs, models, libraries and fonts')
    .option('--full', 'with their texts')
    .action(({ full }: { full?: boolean }) => {
      for (const { name, licence, text } of listLicences())
        console.log(`${name}\t${licence}${full ? `\n\n${text}\n` : ''}`);
    });
}
