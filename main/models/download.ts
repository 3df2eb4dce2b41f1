import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import prettyBytes from 'pretty-bytes';
import { lock } from 'proper-lockfile';
import { reasonOf, UserError } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { checksumOf } from '../checksum.ts';
import { removeFolder } from '../folders.ts';
import type { ModelSource } from './catalogue.ts';
import { listModelFiles, refusal, type RemoteFile } from './hub.ts';
import { fetchFromNetwork } from '../network.ts';
import { seal } from './seal.ts';

type Transfer = RemoteFile & { readonly signal: AbortSignal | undefined };

const TRIES_WITHOUT_PROGRESS = 3;

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Fetches a model into `staging`, going on from what is there. `target` appears only when all of it is checked. */
export async function downloadModel(
  source: ModelSource,
  { staging, target }: { staging: string; target: string },
  reporter: Reporter,
  signal?: AbortSignal,
): Promise<void> {
  const files = await listModelFiles(source);
  const totalBytes = sum(files.map((file) => file.size));
  reporter.notice(`Downloading ${source.id} (${prettyBytes(totalBytes)}) to ${target}`);
  const onProgress = reporter.stage('Downloading');
  mkdirSync(staging, { recursive: true });
  // Another process may be fetching the same model. It holds the lock for as long as it lives.
  const unlock = await lock(staging, {
    realpath: false,
    stale: 5000,
    retries: { forever: true, maxTimeout: 1000 },
  });
  try {
    if (!existsSync(target)) {
      // Named by checksum, so that bytes of two revisions are never joined.
      const partOf = (file: RemoteFile): string =>
        join(staging, `${encodeURIComponent(file.checksum.hex)}-${file.name}`);
      let doneBytes = 0;
      for (const file of files) {
        await downloadFile({ ...file, signal }, partOf(file), (bytes) => {
          onProgress((doneBytes + bytes) / totalBytes);
        });
        doneBytes += file.size;
      }
      const whole = join(staging, 'whole');
      mkdirSync(whole, { recursive: true });
      for (const file of files) renameSync(partOf(file), join(whole, file.name));
      await seal(whole);
      renameSync(whole, target);
    }
    removeFolder(staging);
  } catch (error) {
    throw new UserError(`Cannot download ${source.id}: ${reasonOf(error)}. Another try goes on from here.`);
  } finally {
    await unlock();
  }
}

async function downloadFile(file: Transfer, path: string, onBytes: (bytes: number) => void): Promise<void> {
  let idleTries = 0;
  while (sizeOf(path) < file.size) {
    const before = sizeOf(path);
    let failure: unknown = new Error(`${file.name} was cut short`);
    await fetchFrom(before, file, path, onBytes).catch((error: unknown) => (failure = error));
    if (sizeOf(path) <= before && ++idleTries === TRIES_WITHOUT_PROGRESS) throw failure;
  }
  const isGit = file.checksum.algorithm === 'git';
  const hash = isGit ? createHash('sha1').update(`blob ${file.size}\0`) : createHash('sha256');
  if ((await checksumOf(path, hash)) !== file.checksum.hex) {
    rmSync(path);
    throw new Error(`${file.name} does not match its checksum`);
  }
}

async function fetchFrom(offset: number, file: Transfer, path: string, onBytes: (bytes: number) => void) {
  const range: Record<string, string> = offset > 0 ? { range: `bytes=${offset}-` } : {};
  const response = await fetchFromNetwork(file.url, {
    headers: { ...file.headers, ...range },
    signal: file.signal,
  });
  if (!response.ok || !response.body) throw new Error(refusal(response.status));
  // A server that ignores the range sends the file from its start.
  const resumes = response.status === 206;
  let bytes = resumes ? offset : 0;
  async function* count(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      onBytes((bytes += chunk.length));
      yield chunk;
    }
  }
  await pipeline(count(response.body), createWriteStream(path, { flags: resumes ? 'a' : 'w', flush: true }));
}
