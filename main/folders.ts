import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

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

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

let scratch: string | undefined;
let scratchFiles = 0;

export const scratchFolder = (): string => (scratch ??= makeScratchFolder());

export const scratchFile = (extension: string): string =>
  join(scratchFolder(), `${++scratchFiles}.${extension}`);

/**
 * A folder that only this user can read, and that goes when this process does. It is not in the system's
 * temporary folder, which may be held in memory. What a killed process left behind is removed first.
 */
function makeScratchFolder(): string {
  const parent = folderIn('cache', 'scratch');
  mkdirSync(parent, { recursive: true });
  // Machines of a cluster share home folders, and a process id means something only on its own.
  const host = `-${hostname()}-`;
  for (const name of readdirSync(parent)) {
    if (name.includes(host) && !isRunning(Number.parseInt(name))) removeFolder(join(parent, name));
  }
  const folder = mkdtempSync(join(parent, `${process.pid}${host}`));
  process.once('exit', () => {
    removeFolder(folder);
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
