import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { ifKilled } from './children.ts';
import { UserError } from '../core/errors.ts';

const system = envPaths('tapescript', { suffix: '' });

function folderIn(kind: 'data' | 'cache', name: string): string {
  const home = process.env.TAPESCRIPT_HOME;
  return resolve(home === undefined || home === '' ? system[kind] : home, name);
}

export const modelsFolder = (): string => folderIn('data', 'models');
export const preferencesFile = (): string => folderIn('data', 'preferences.json');
/** Not under Documents, which many systems copy to a cloud. */
export const defaultProjectFolder = (): string => folderIn('data', 'projects/My recordings');
export const runtimeFolder = (): string => folderIn('data', 'runtime');
export const deviceFile = (): string => folderIn('cache', 'device.json');
export const graphsFolder = (): string => folderIn('cache', 'graphs');

/** For this user alone. Node reports a read-only disk as a missing folder here, so its reason is not passed on. */
export function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    throw new UserError(`Cannot make the folder ${folder}: its place is read-only, full or no folder.`);
  }
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

let scratch: string | undefined;
let scratchFiles = 0;

export const scratchFolder = (): string => (scratch ??= makeScratchFolder());

export const scratchFile = (extension: string): string =>
  join(scratchFolder(), `${++scratchFiles}.${extension}`);

/** Machines of a cluster share home folders, and a process id means something only on its own. */
const hostMark = (): string => `-${hostname()}-`;

/** Removes the audio that a power cut has left behind. */
export function removeOldScratch(): void {
  const parent = folderIn('cache', 'scratch');
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    if (name.includes(hostMark()) && !isRunning(Number.parseInt(name))) removeFolder(join(parent, name));
  }
}

/**
 * A folder that only this user can read, and that goes when this process does. It is not in the system's
 * temporary folder, which may be held in memory.
 */
function makeScratchFolder(): string {
  const parent = folderIn('cache', 'scratch');
  removeOldScratch();
  makeFolder(parent);
  const folder = mkdtempSync(join(parent, `${process.pid}${hostMark()}`));
  const callOff = ifKilled('rm', '-rf', '--', folder);
  process.once('exit', () => {
    removeFolder(folder);
    callOff();
  });
  return folder;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
