import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sum } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { modelsFolder, removeFolder } from '../folders.ts';
import { ONNX_FILE, sourceOf, type ModelSource } from './catalogue.ts';
import { removeGraphs } from './graph-store.ts';
import { isFolder } from '../media/find-media.ts';
import { damagedFileIn, seal, type SealedFile } from './seal.ts';

// The hub ignores letter case in ids, and allows no double hyphen in them.
const folderName = (id: string): string => id.toLowerCase().replaceAll('/', '--');
export const idOfFolder = (name: string): string => name.replaceAll('--', '/');
export const folderOf = (id: string): string => join(modelsFolder(), folderName(id));
const stagingOf = (id: string): string => join(modelsFolder(), '.downloading', folderName(id));
const failureMarkOf = (id: string): string => join(modelsFolder(), '.unavailable', folderName(id));

export const isInstalled = ({ id }: ModelSource): boolean => existsSync(folderOf(id));

export const isSound = async (id: string, isThorough = false): Promise<boolean> =>
  existsSync(folderOf(id)) && (await damagedFileIn(folderOf(id), isThorough)) === undefined;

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

/** Downloads a model, unless it is there and sound. */
export async function install(source: ModelSource, reporter: Reporter, signal?: AbortSignal): Promise<void> {
  if (await isSound(source.id, true)) return;
  removeFolder(folderOf(source.id));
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

/** `fill` writes the model's files into a folder, and may say what they hold. The model appears only when whole. */
export async function installFrom(
  id: string,
  fill: (folder: string) => Promise<readonly SealedFile[] | undefined>,
): Promise<void> {
  const staging = `${stagingOf(id)}.copy`;
  removeFolder(staging);
  try {
    mkdirSync(staging, { recursive: true });
    await seal(staging, await fill(staging));
    removeFolder(folderOf(id));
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
    return source && isFolder(folder)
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
