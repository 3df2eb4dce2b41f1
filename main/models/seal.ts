import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checksumOf } from '../checksum.ts';
import { writeWhole } from '../write-whole.ts';

const SEAL_FILE = '.checksums.json';

export interface SealedFile {
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

const stampOf = (path: string): string => {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs}`;
};

const namesIn = (folder: string): string[] => readdirSync(folder).filter((name) => !name.startsWith('.'));

/** Changes when a file of the folder is written to, added or removed. */
export const stampsOf = (folder: string): string =>
  namesIn(folder)
    .map((name) => `${name} ${stampOf(join(folder, name))}`)
    .join('\n');

export async function describeFiles(folder: string): Promise<SealedFile[]> {
  const files = [];
  for (const name of namesIn(folder)) {
    const path = join(folder, name);
    files.push({ name, bytes: statSync(path).size, sha256: await checksumOf(path) });
  }
  return files;
}

/** Notes what a model's files hold as it is installed. Damaged weights still load, and give wrong words. */
export async function seal(folder: string, known?: readonly SealedFile[]): Promise<void> {
  const files = known ?? (await describeFiles(folder));
  writeWhole(join(folder, SEAL_FILE), JSON.stringify({ stamps: stampsOf(folder), files }));
}

/** Undefined for a folder that was put there by hand. */
export function sealOf(folder: string): { stamps: string; files: SealedFile[] } | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, SEAL_FILE), 'utf8')) as ReturnType<typeof sealOf>;
  } catch {
    return undefined;
  }
}

/** The name of a file that is not as it was installed. Unless `isThorough`, untouched files are not read. */
export async function damagedFileIn(folder: string, isThorough = false): Promise<string | undefined> {
  const sealed = sealOf(folder);
  if (!sealed || (!isThorough && sealed.stamps === stampsOf(folder))) return undefined;
  for (const { name, sha256 } of sealed.files) {
    const path = join(folder, name);
    if (!existsSync(path) || (await checksumOf(path)) !== sha256) return name;
  }
  // It was only copied, and need not be read next time. A shared store may be read-only.
  await seal(folder, sealed.files).catch(() => undefined);
  return undefined;
}
