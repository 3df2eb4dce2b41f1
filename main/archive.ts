import { readFile } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openPromise, type Entry } from 'yauzl';
import { reasonOf, UserError } from '../core/errors.ts';
import { findFiles, isFolder } from './media/find-media.ts';

/** Each file by its path from the top, with forward slashes. */
export type Archive = ReadonlyMap<string, () => Promise<Buffer>>;

const MOST_FILE_BYTES = 2e9;

/** Lends out a folder, or a zip file without unpacking it. No name in a zip is ever used as a path. */
export async function withArchive<T>(path: string, use: (archive: Archive) => Promise<T>): Promise<T> {
  if (isFolder(path)) {
    const files = await findFiles(path, () => true);
    return use(
      new Map(files.map((file) => [relative(path, file).replaceAll(sep, '/'), () => readFile(file)])),
    );
  }
  const fail = (error: unknown): never => {
    throw new UserError(`${path}: this is neither a folder nor a whole zip file (${reasonOf(error)}).`);
  };
  const zip = await openPromise(path, { autoClose: false }).catch(fail);
  try {
    const read = (entry: Entry) => async (): Promise<Buffer> => {
      if (entry.uncompressedSize > MOST_FILE_BYTES)
        throw new UserError(`${path}: ${entry.fileName} is over 2 GB.`);
      return zip.openReadStreamPromise(entry).then(buffer).catch(fail);
    };
    const archive = new Map<string, () => Promise<Buffer>>();
    const list = async (): Promise<void> => {
      for await (const entry of zip.eachEntry())
        if (!entry.fileName.startsWith('__MACOSX/')) archive.set(entry.fileName, read(entry));
    };
    await list().catch(fail);
    return await use(archive);
  } finally {
    zip.close();
  }
}
