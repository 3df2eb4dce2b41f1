import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { graphsFolder, removeFolder } from '../folders.ts';
import { digestOf } from '../checksum.ts';
import { stampsOf } from './seal.ts';

const digest = (text: string): string => digestOf(text).slice(0, 12);

const homeOf = (checkpoint: string): string =>
  join(graphsFolder(), `${basename(checkpoint).slice(0, 60)}-${digest(resolve(checkpoint))}`);

const STAMPS_FILE = '.stamps';

/** Damaged weights would load, and give wrong words. */
const isUntouched = (folder: string): boolean =>
  existsSync(join(folder, STAMPS_FILE)) &&
  readFileSync(join(folder, STAMPS_FILE), 'utf8') === stampsOf(folder);

export interface GraphRecipe {
  readonly checkpoint: string;
  /** Which graph, in which precision. */
  readonly variant: string;
  /** Anything that changes when the graphs would. */
  readonly version: string;
  readonly build: (folder: string) => void;
}

/** The folder that holds a checkpoint's graphs. They are built in `scratch` if need be, and replace older ones. */
export function cachedGraphs({ checkpoint, variant, version, build }: GraphRecipe, scratch: string): string {
  const home = homeOf(checkpoint);
  const name = `${variant}.${digest(version)}`;
  const target = join(home, name);
  if (isUntouched(target)) return target;
  const staging = mkdtempSync(join(scratch, 'graphs-'));
  build(staging);
  writeFileSync(join(staging, STAMPS_FILE), stampsOf(staging), { flush: true });
  mkdirSync(home, { recursive: true });
  for (const other of readdirSync(home)) {
    if (other.startsWith(`${variant}.`) && (other !== name || !isUntouched(target)))
      removeFolder(join(home, other));
  }
  try {
    renameSync(staging, target);
  } catch (error) {
    // Another process may have built the same graphs meanwhile.
    if (!existsSync(target)) throw error;
  }
  return target;
}

export function removeGraphs(checkpoint: string): void {
  removeFolder(homeOf(checkpoint));
}
