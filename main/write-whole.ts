import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { reasonOf, UserError } from '../core/errors.ts';
import { ifKilled } from './children.ts';

export type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

export const isDraft = (name: string): boolean => /^\.tapescript-.*\.part$/.test(name);

const drafts = new Set<string>();
process.once('exit', () => drafts.forEach((draft) => rmSync(draft, { force: true })));

function draftBeside(path: string): string {
  const draft = join(dirname(path), `.tapescript-${crypto.randomUUID()}.part`);
  drafts.add(draft);
  return draft;
}

function discard(draft: string): void {
  rmSync(draft, { force: true });
  drafts.delete(draft);
}

const failure = (path: string, error: unknown): UserError =>
  error instanceof UserError ? error : new UserError(`Cannot write ${path} (${reasonOf(error)}).`);

/** An interrupted write never leaves half a file in place of a whole one. */
export function writeWhole(path: string, text: string, mode?: number): void {
  const draft = draftBeside(path);
  try {
    writeFileSync(draft, text, { flush: true, mode });
    renameSync(draft, path);
  } catch (error) {
    throw failure(path, error);
  } finally {
    discard(draft);
  }
}

async function throughDraft<T>(path: string, draft: string, make: (draft: string) => Promise<T>): Promise<T> {
  try {
    const result = await make(draft);
    renameSync(draft, path);
    return result;
  } catch (error) {
    throw failure(path, error);
  } finally {
    discard(draft);
  }
}

/** The same for a large file that `make` writes under another name. Not even a kill leaves a part of it. */
export function makeWhole<T>(path: string, make: (draft: string) => Promise<T>): Promise<T> {
  const draft = draftBeside(path);
  return throughDraft(path, draft, make).finally(ifKilled('rm', '-f', '--', draft));
}

export const streamWhole = (path: string, content: Content): Promise<void> =>
  throughDraft(path, draftBeside(path), (draft) => writeFile(draft, content, { flush: true }));
