import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import prettyBytes from 'pretty-bytes';

import { UserError } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import { modelsFolder } from '../folders.ts';
import {
  CATALOGUE,
  LEARNT_ID,
  SEGMENTATION,
  sourceOf,
  starterSet,
  type ModelSource,
} from '../models/catalogue.ts';
import { importModels } from '../models/import.ts';
import { install, installedModels, isInstalled, remove } from '../models/store.ts';
import { isFolder } from '../media/find-media.ts';

const PACK_NAME = 'tapescript-models.tar';

export function addModelsCommand(program: Command, reporter: Reporter): void {
  const models = program.command('models').description('list, download, pack, import and remove models');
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
    .command('pack')
    .description('write installed models into one checksummed file, for a machine without a network')
    .argument('[ids...]', 'Hugging Face ids (default: all, but those learnt from your corrections)')
    .option('--out <file>', 'where to write it', PACK_NAME)
    .action(async (ids: string[], { out }: { out: string }) => {
      const installed = installedModels().map(({ source }) => source);
      // A model can give away the text that it was taught.
      const sources = ids.length > 0 ? ids.map(parse) : installed.filter(({ id }) => !LEARNT_ID.test(id));
      if (sources.length === 0) throw new UserError('No model is installed. Run: tapescript models pull');
      const missing = sources.find((source) => !isInstalled(source));
      if (missing)
        throw new UserError(`${missing.id} is not installed. Run: tapescript models pull ${missing.id}`);
      const path = isFolder(out) ? join(out, PACK_NAME) : out;
      await (await import('../models/pack.ts')).writePack(sources, path, reporter.stage('Packing'));
      reporter.notice(
        `${path} (${prettyBytes(statSync(path).size)}) holds ${sources.map(({ id }) => id).join(', ')}.`,
      );
      if (!sources.some(({ id }) => id === SEGMENTATION.id))
        reporter.notice(`It lacks ${SEGMENTATION.id}, which every job needs.`);
    });

  models
    .command('import')
    .description('copy models from a disk')
    .argument('<path>', "a pack, a Whisper folder, an ONNX speaker model, or another machine's models folder")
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
