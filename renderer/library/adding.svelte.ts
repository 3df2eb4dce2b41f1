import type { Added } from '../../core/api/views.ts';
import { messageOf } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { isMediaName } from '../../core/media-names.ts';
import sampleUrl from '../../docs/sample.opus?url';
import { call, desktop, request, upload } from '../api.ts';
import { messages } from '../shell/messages.svelte.ts';
import { t } from '../strings/index.ts';
import { isModelPack } from '../../core/model-pack.ts';
import { installPack } from './models.ts';

/** The file that a browser is copying into the project. */
export const copying = $state<{ name: string | undefined; fraction: number }>({
  name: undefined,
  fraction: 0,
});

function report(results: readonly Added[], onlyRelinks: boolean): void {
  const problems = results.flatMap((result) => result.problems);
  const [relinked, known] = [
    sum(results.map(({ relinkedIds }) => relinkedIds.length)),
    sum(results.map(({ alreadyThere }) => alreadyThere)),
  ];
  if (problems.length > 0) messages.warn(t('Some files could not be added.'), ...problems);
  if (relinked > 0) messages.say(t('Relinked: {count}', { count: relinked }));
  else if (onlyRelinks) messages.warn(t('Nothing there has the content of a missing recording.'));
  else if (known > 0) messages.say(t('Already in the project: {count}', { count: known }));
  else if (results.length === 0) messages.warn(t('There are no audio or video files in that folder.'));
}

async function addPaths(paths: string[], onlyRelinks: boolean): Promise<void> {
  if (paths.length > 0)
    report([await call(onlyRelinks ? 'relinkMedia' : 'addMedia', { paths })], onlyRelinks);
}

async function addFiles(files: readonly File[]): Promise<void> {
  const results: Added[] = [];
  for (const file of files) {
    Object.assign(copying, { name: file.name, fraction: results.length / files.length });
    const failed = (error: unknown): Added => ({
      recordingIds: [],
      relinkedIds: [],
      alreadyThere: 0,
      problems: [`${file.name}: ${messageOf(error)}`],
    });
    results.push(await upload<Added>('media', file).catch(failed));
  }
  copying.name = undefined;
  report(results, false);
}

const inNaturalOrder = (a: { name: string }, b: { name: string }): number =>
  a.name.localeCompare(b.name, 'en', { numeric: true });

async function mediaIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // A reader gives a hundred entries at a time.
  for (let count = -1; count < entries.length;) {
    count = entries.length;
    entries.push(
      ...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))),
    );
  }
  const found = entries.sort(inNaturalOrder).map(async (entry) => {
    if (entry.isDirectory)
      return entry.name.startsWith('.') ? [] : mediaIn(entry as FileSystemDirectoryEntry);
    return isMediaName(entry.name)
      ? [await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))]
      : [];
  });
  return (await Promise.all(found)).flat();
}

export async function addDropped({ items }: DataTransfer): Promise<void> {
  // A drop can be read only until the first await.
  const dropped = [...items].flatMap((item) => {
    const file = item.getAsFile();
    return file ? { file, entry: item.webkitGetAsEntry() } : [];
  });
  const others = [];
  for (const each of dropped) {
    if (await isModelPack(each.file)) {
      Object.assign(copying, { name: each.file.name, fraction: 0 });
      await installPack(each.file).finally(() => (copying.name = undefined));
    } else others.push(each);
  }
  if (others.length === 0) return;
  const bridge = desktop;
  if (bridge)
    return addPaths(
      others.map(({ file }) => bridge.pathOf(file)),
      false,
    );
  const found = others.map(async ({ entry, file }) =>
    entry?.isDirectory ? mediaIn(entry as FileSystemDirectoryEntry) : [file],
  );
  return addFiles((await Promise.all(found)).flat());
}

export async function chooseMedia(what: 'files' | 'folder'): Promise<void> {
  if (desktop) return addPaths(await desktop.choose(what), false);
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: what === 'folder',
  });
  input.onchange = () => {
    const files = [...(input.files ?? [])].filter(({ name }) => what === 'files' || isMediaName(name));
    return addFiles(files.sort(inNaturalOrder));
  };
  input.click();
}

/** In a browser, only a typed path lets a file be used where it lies. */
export function askForPath(): void {
  messages.question = {
    title: t('Add without copying'),
    text: t(
      'A browser copies dropped files into the project. Give a path instead, and the files stay where they are.',
    ),
    field: { label: t('Path of a file or folder'), browses: [] },
    action: 'Add',
    answer: (path) => addPaths([path], false),
  };
}

export function askToRelink(): void {
  messages.question = {
    title: t('Relink missing files'),
    text: t(
      'Files are recognised by their content, whatever they are called now. A folder relinks all that it holds.',
    ),
    field: { label: t('Path of a file or folder'), browses: ['files', 'folder'] },
    action: 'Relink',
    answer: (path) => addPaths([path], true),
  };
}

export async function addSample(): Promise<void> {
  await addFiles([new File([await (await request(sampleUrl)).blob()], `${t('Sample interview')}.opus`)]);
}
