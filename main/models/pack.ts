import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { extract, pack } from 'tar-stream';
import { z } from 'zod';
import { reasonOf, UserError } from '../../core/errors.ts';
import { PACK_MANIFEST } from '../../core/model-pack.ts';
import { sum } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { makeWhole } from '../write-whole.ts';
import { ONNX_FILE, sourceOf, type ModelSource } from './catalogue.ts';
import { describeFiles, sealOf, type SealedFile } from './seal.ts';
import { folderOf, installFrom, isSound } from './store.ts';

const FORMAT = 1;
const MOST_MANIFEST_BYTES = 1e6;

const manifestSchema = z.object({
  models: z.array(
    z.object({
      id: z.string().refine((id) => sourceOf(id, 'whisper'), 'not the id of a model'),
      files: z
        .array(
          z.object({
            // The only names that become paths. They can neither leave a folder nor be programs.
            name: z
              .string()
              .regex(/^\w[\w.-]*\.(?:json|txt|safetensors|onnx|npz)$/, 'not the name of a model file'),
            bytes: z.int().nonnegative(),
            sha256: z.string(),
          }),
        )
        .min(1),
    }),
  ),
});

/** Passes a file's bytes on, and fails at their end unless they are those that were promised. */
async function* checked(
  bytes: AsyncIterable<Uint8Array>,
  id: string,
  { name, sha256 }: SealedFile,
  onBytes?: (count: number) => void,
) {
  const hash = createHash('sha256');
  for await (const chunk of bytes) {
    hash.update(chunk);
    onBytes?.(chunk.length);
    yield chunk;
  }
  if (hash.digest('hex') !== sha256) throw new Error(`${name} of ${id} does not match its checksum`);
}

export async function writePack(
  sources: readonly ModelSource[],
  path: string,
  onProgress: OnProgress,
): Promise<void> {
  const models: z.infer<typeof manifestSchema>['models'] = [];
  for (const { id } of sources)
    models.push({ id, files: sealOf(folderOf(id))?.files ?? (await describeFiles(folderOf(id))) });
  const manifest = JSON.stringify({ format: FORMAT, ...manifestSchema.parse({ models }) }, undefined, 2);
  const totalBytes = sum(models.flatMap(({ files }) => files.map(({ bytes }) => bytes)));
  let doneBytes = 0;
  const archive = pack();
  const fill = async (): Promise<void> => {
    archive.entry({ name: PACK_MANIFEST }, manifest);
    for (const { id, files } of models) {
      for (const file of files) {
        const bytes = createReadStream(join(folderOf(id), file.name), { highWaterMark: 1 << 20 });
        await pipeline(
          checked(bytes, id, file, (count) => onProgress((doneBytes += count) / totalBytes)),
          archive.entry({ name: `${id}/${file.name}`, size: file.bytes }),
        );
      }
    }
    archive.finalize();
  };
  await makeWhole(path, (draft) =>
    Promise.all([fill(), pipeline(archive, createWriteStream(draft, { flush: true }))]),
  );
}

/** Installs each model of a pack that is whole, and gives their ids. `name` is for messages. */
export async function installPack(name: string, bytes: AsyncIterable<Uint8Array>): Promise<string[]> {
  const archive = extract();
  // Its failure is the entries' failure too.
  pipeline(bytes, archive).catch(() => undefined);
  const entries = archive[Symbol.asyncIterator]();
  async function next(path: string, fits: (size: number) => boolean): Promise<AsyncIterable<Uint8Array>> {
    const step = await entries.next();
    if (
      step.done ||
      step.value.header.name !== path ||
      step.value.header.type !== 'file' ||
      !fits(step.value.header.size)
    )
      throw new Error(`${path} is missing`);
    return step.value as AsyncIterable<Uint8Array>;
  }
  try {
    const manifest = await json(
      Readable.from(await next(PACK_MANIFEST, (size) => size <= MOST_MANIFEST_BYTES)),
    );
    if (z.object({ format: z.int() }).parse(manifest).format > FORMAT)
      throw new UserError(`${name} was made by a newer Tapescript. Update Tapescript to import it.`);
    const { models } = manifestSchema.parse(manifest);
    for (const { id, files } of models) {
      const pinned = sourceOf(id, 'onnx')?.sha256;
      if (pinned && files.find((file) => file.name === ONNX_FILE)?.sha256 !== pinned)
        throw new Error(`its ${id} is not the model of that name`);
      const isThere = await isSound(id, true);
      if (
        isThere &&
        id.startsWith('local/') &&
        JSON.stringify(sealOf(folderOf(id))?.files) !== JSON.stringify(files)
      )
        throw new UserError(`Another model named ${id} is installed. Remove it first.`);
      const unpack = async (folder?: string) => {
        for (const file of files) {
          const content = checked(await next(`${id}/${file.name}`, (size) => size === file.bytes), id, file);
          await (folder === undefined
            ? Readable.from(content).forEach(() => undefined)
            : pipeline(content, createWriteStream(join(folder, file.name), { flags: 'wx', flush: true })));
        }
        return files;
      };
      await (isThere ? unpack() : installFrom(id, unpack));
    }
    return models.map(({ id }) => id);
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (error instanceof Error && 'syscall' in error)
      throw new UserError(`Cannot import ${name} (${reasonOf(error)}).`);
    const reason =
      error instanceof z.ZodError
        ? `${error.issues[0].path.join('.')}: ${error.issues[0].message}`
        : reasonOf(error);
    throw new UserError(`${name} is damaged, or is not a model pack (${reason}).`);
  } finally {
    archive.destroy();
  }
}
