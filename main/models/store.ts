import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sum } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { modelsFolder, removeFolder } from '../folders.ts';
import { ONNX_FILE, type ModelSource } from './catalogue.ts';
import { removeGraphs } from './graph-store.ts';

// The hub ignores letter case in ids, and allows no double hyphen in them.
const folderName = (id: string): string => id.toLowerCase().replaceAll('/', '--');
const folderOf = (id: string): string => join(modelsFolder(), folderName(id));
const stagingOf = (id: string): string => join(modelsFolder(), '.downloading', folderName(id));
const failureMarkOf = (id: string): string => join(modelsFolder(), '.unavailable', folderName(id));

export const isInstalled = ({ id }: ModelSource): boolean => existsSync(folderOf(id));

/** A checkpoint's folder, or an ONNX model's file. */
export const pathOf = ({ id, kind }: ModelSource): string =>
  join(folderOf(id), kind === 'onnx' ? ONNX_FILE : '');

/** Whether a download of this model has failed. Jobs that can do without it then leave the network alone. */
export const wasUnavailable = ({ id }: ModelSource): boolean => existsSync(failureMarkOf(id));

export async function install(source: ModelSource, reporter: Reporter): Promise<void> {
  if (isInstalled(source)) return;
  // Loaded only now: most runs download nothing, and start sooner without it.
  const { downloadModel } = await import('./download.ts');
  const mark = failureMarkOf(source.id);
  try {
    await downloadModel(source, { staging: stagingOf(source.id), target: folderOf(source.id) }, reporter);
    rmSync(mark, { force: true });
  } catch (error) {
    mkdirSync(dirname(mark), { recursive: true });
    writeFileSync(mark, '');
    throw error;
  }
}

export function installedModels(): { id: string; bytes: number }[] {
  const entries = existsSync(modelsFolder()) ? readdirSync(modelsFolder()) : [];
  return entries
    .filter((name) => name.includes('--'))
    .map((name) => {
      const folder = join(modelsFolder(), name);
      const bytes = sum(readdirSync(folder).map((file) => statSync(join(folder, file)).size));
      return { id: name.replaceAll('--', '/'), bytes };
    });
}

/** Removes a model with its graphs and any unfinished download. False if there was none of these. */
export function remove({ id }: ModelSource): boolean {
  const folders = [folderOf(id), stagingOf(id)].filter(existsSync);
  removeGraphs(folderOf(id));
  folders.forEach(removeFolder);
  return folders.length > 0;
}
