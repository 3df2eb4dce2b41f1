import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { sum } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { modelsFolder, removeFolder } from '../folders.ts';
import { ONNX_FILE, sourceOf, type ModelSource } from './catalogue.ts';
import { removeGraphs } from './graph-store.ts';

// The hub ignores letter case in ids, and allows no double hyphen in them.
const folderName = (id: string): string => id.toLowerCase().replaceAll('/', '--');
export const idOfFolder = (name: string): string => name.replaceAll('--', '/');
const folderOf = (id: string): string => join(modelsFolder(), folderName(id));
const stagingOf = (id: string): string => join(modelsFolder(), '.downloading', folderName(id));
const failureMarkOf = (id: string): string => join(modelsFolder(), '.unavailable', folderName(id));

export const isInstalled = ({ id }: ModelSource): boolean => existsSync(folderOf(id));

/** A checkpoint's folder, or an ONNX model's file. */
export const pathOf = ({ id, kind }: ModelSource): string =>
  join(folderOf(id), kind === 'onnx' ? ONNX_FILE : '');

/** A model's id and pinned revision, or for one outside the store, the name of its folder or file. */
export function describeModel(path: string): string {
  const source = installedModels().find((model) => pathOf(model.source) === path)?.source;
  return source ? [source.id, source.revision].filter(Boolean).join('@') : basename(path);
}

/** Whether a download of this model has failed. Jobs that can do without it then leave the network alone. */
export const wasUnavailable = ({ id }: ModelSource): boolean => existsSync(failureMarkOf(id));

export async function install(source: ModelSource, reporter: Reporter, signal?: AbortSignal): Promise<void> {
  if (isInstalled(source)) return;
  // Loaded only now: most runs download nothing, and start sooner without it.
  const { downloadModel } = await import('./download.ts');
  const mark = failureMarkOf(source.id);
  try {
    await downloadModel(
      source,
      { staging: stagingOf(source.id), target: folderOf(source.id) },
      reporter,
      signal,
    );
    rmSync(mark, { force: true });
  } catch (error) {
    if (signal?.aborted) throw error;
    mkdirSync(dirname(mark), { recursive: true });
    writeFileSync(mark, '');
    throw error;
  }
}

/** Installs files from a disk, given by their names in the model's folder. */
export async function installCopy({ id }: ModelSource, files: ReadonlyMap<string, string>): Promise<void> {
  const staging = `${stagingOf(id)}.copy`;
  try {
    mkdirSync(staging, { recursive: true });
    for (const [name, path] of files) await copyFile(path, join(staging, name));
    renameSync(staging, folderOf(id));
  } finally {
    removeFolder(staging);
  }
}

export function installedModels(): { source: ModelSource; bytes: number }[] {
  const entries = existsSync(modelsFolder()) ? readdirSync(modelsFolder()) : [];
  return entries.flatMap((name) => {
    const folder = join(modelsFolder(), name);
    const source = sourceOf(idOfFolder(name), existsSync(join(folder, ONNX_FILE)) ? 'onnx' : 'whisper');
    return source
      ? { source, bytes: sum(readdirSync(folder).map((file) => statSync(join(folder, file)).size)) }
      : [];
  });
}

/** Removes a model with its graphs and any unfinished download. False if there was none of these. */
export function remove({ id }: ModelSource): boolean {
  const folders = [folderOf(id), stagingOf(id)].filter(existsSync);
  removeGraphs(folderOf(id));
  folders.forEach(removeFolder);
  return folders.length > 0;
}
