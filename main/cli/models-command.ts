import type { Command } from 'commander';
import prettyBytes from 'pretty-bytes';

import { UserError } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import { modelsFolder } from '../folders.ts';
import { CATALOGUE, sourceOf, starterSet, type ModelSource } from '../models/catalogue.ts';
import { importModels } from '../models/import.ts';
import { install, installedModels, remove } from '../models/store.ts';

export function addModelsCommand(program: Command, reporter: Reporter): void {
  const models = program.command('models').description('list, download, import and remove models');
  const parse = (id: string): ModelSource =>
    sourceOf(id, 'whisper') ??
    models.error(`error: ${id} is not a Hugging Face id, such as openai/whisper-small`);

  models
    .command('list')
    .description('show the default models and the installed ones')
    .action(() => {
      const sizes = new Map(installedModels().map(({ source, bytes }) => [source.id, prettyBytes(bytes)]));
      const purposes = new Map([...CATALOGUE].map(([{ id }, purpose]) => [id, purpose]));
      const ids = [...new Set([...purposes.keys(), ...sizes.keys()])];
      const width = Math.max(...ids.map((id) => id.length));
      for (const id of ids) {
        console.log(
          `${id.padEnd(width)}  ${(sizes.get(id) ?? 'not installed').padEnd(13)}  ${purposes.get(id) ?? ''}`.trimEnd(),
        );
      }
      reporter.notice(`Models are kept in ${modelsFolder()}`);
    });

  models
    .command('pull')
    .description('download models')
    .argument('[ids...]', 'Hugging Face ids (default: the set that a first job needs)')
    .action(async (ids: string[]) => {
      const sources = ids.length > 0 ? ids.map(parse) : starterSet();
      for (const source of sources) {
        await install(source, reporter);
        reporter.notice(`${source.id} is installed.`);
      }
    });

  models
    .command('import')
    .description('copy models from a disk')
    .argument('<path>', "a Whisper folder, an ONNX speaker model, or another machine's models folder")
    .action(async (path: string) => {
      for (const id of await importModels(path)) reporter.notice(`${id} is installed.`);
    });

  models
    .command('remove')
    .description('delete models and the graphs built from them')
    .argument('<ids...>', 'Hugging Face ids')
    .action((ids: string[]) => {
      for (const source of ids.map(parse)) {
        if (!remove(source)) throw new UserError(`${source.id} is not installed.`);
        reporter.notice(`${source.id} was removed.`);
      }
    });
}
