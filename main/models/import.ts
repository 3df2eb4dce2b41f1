import { createReadStream, existsSync, openAsBlob, readdirSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, dirname, extname, join, parse, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { checksumOf } from '../checksum.ts';
import { Engine } from '../engine/client.ts';
import {
  CATALOGUE,
  checkpointPaths,
  ONNX_FILE,
  SEGMENTATION,
  SILERO,
  sourceOf,
  type ModelSource,
} from './catalogue.ts';
import { damagedFileIn } from './seal.ts';
import { idOfFolder, installFrom, isSound } from './store.ts';
import { isModelPack } from '../../core/model-pack.ts';

interface Found {
  readonly source: ModelSource;
  /** The files to copy, by their names in the model's folder. */
  readonly files: ReadonlyMap<string, string>;
}

/**
 * Copies models from a disk into the store: a pack, a Whisper checkpoint's folder, an ONNX speaker model, or the
 * models folder of another machine. Each is checked first. Gives their ids.
 */
export async function importModels(typed: string): Promise<string[]> {
  const path = resolve(typed);
  if (!existsSync(path)) throw new UserError(`${typed}: no such file or folder.`);
  if (statSync(path).isFile() && (await isModelPack(await openAsBlob(path))))
    return (await import('./pack.ts')).installPack(typed, createReadStream(path, { highWaterMark: 1 << 20 }));
  const own = await modelAt(path);
  const inside =
    own || !statSync(path).isDirectory() ? [] : readdirSync(path).filter((name) => name.includes('--'));
  const models = [own, ...(await Promise.all(inside.map((name) => modelAt(join(path, name)))))].filter(
    (model) => model !== undefined,
  );
  if (models.length === 0)
    throw new UserError(
      `${typed} is not a model. Choose a pack, a Whisper folder with config.json and model.safetensors, an .onnx file, or a models folder. PyTorch's .bin files are never read, as they can run code.`,
    );
  const engine = new Engine(1);
  try {
    for (const { source, files } of models) {
      const isThere = await isSound(source.id, true);
      if (isThere && source.id.startsWith('local/'))
        throw new UserError(
          `A model named ${source.id} is installed. Remove it first, or rename the new one.`,
        );
      if (isThere) continue;
      const [first] = files.values();
      const damaged = await damagedFileIn(dirname(first), true);
      if (damaged) throw new UserError(`${join(dirname(first), damaged)} is damaged.`);
      if (source.kind === 'whisper') await engine.call('checkCheckpoint', { folder: dirname(first) });
      else if (source !== SEGMENTATION && source !== SILERO)
        await engine.call('load', { whisper: undefined, speakerModel: first });
      await installFrom(source.id, async (folder) => {
        for (const [name, file] of files) await copyFile(file, join(folder, name));
        return undefined;
      });
    }
  } finally {
    engine.stop();
  }
  return models.map(({ source }) => source.id);
}

async function modelAt(path: string): Promise<Found | undefined> {
  const isFolder = statSync(path).isDirectory();
  const names = isFolder ? readdirSync(path) : [];
  const checkpoint = checkpointPaths(names).filter((name) => names.includes(name));
  if (checkpoint.length > 0)
    return {
      source: named(basename(path), 'whisper'),
      files: new Map(checkpoint.map((name) => [name, join(path, name)])),
    };
  const file = isFolder ? join(path, ONNX_FILE) : path;
  if (extname(file).toLowerCase() !== '.onnx' || !existsSync(file)) return undefined;
  const sha256 = await checksumOf(file);
  const source =
    [...CATALOGUE.keys()].find((known) => known.sha256 === sha256) ??
    named(isFolder ? basename(path) : parse(path).name, 'onnx');
  if (source.sha256 !== undefined && source.sha256 !== sha256)
    throw new UserError(`${file} does not match the checksum of ${source.id}.`);
  return { source, files: new Map([[ONNX_FILE, file]]) };
}

/** A folder from a model store, or a clone of one of the defaults, keeps its id. Any other is `local/<name>`. */
function named(name: string, kind: ModelSource['kind']): ModelSource {
  const cloned = [...CATALOGUE.keys()].find((known) => known.kind === kind && known.id.endsWith(`/${name}`));
  const plain =
    name
      .toLowerCase()
      .match(/[a-z0-9_][a-z0-9_.]*/g)
      ?.join('-') ?? 'model';
  return cloned ?? sourceOf(idOfFolder(name), kind) ?? { id: `local/${plain}`, kind };
}
