import { accessSync, constants, mkdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { reasonOf, UserError } from '../../core/errors.ts';
import { WRITERS, type Format } from '../../core/formats/writers.ts';
import { groupBy } from '../../core/lists.ts';
import type { Transcript } from '../../core/transcript.ts';
import { writeWhole } from '../write-whole.ts';

/** Where the results of some recordings go: into a folder, or without one to standard output. */
export interface Destination {
  readonly paths: readonly string[];
  readonly formats: readonly Format[];
  readonly folder: string | undefined;
}

const stemOf = (path: string): string => parse(path).name;

/** Why the results could not all be told apart, if they could not. */
export function conflictIn({ paths, formats, folder }: Destination): string | undefined {
  if (folder === undefined) {
    if (formats.length > 1) return 'several formats need --out DIR';
    return paths.length > 1 && ['srt', 'vtt'].includes(formats[0])
      ? 'subtitles of several recordings need --out DIR'
      : undefined;
  }
  // Many file systems ignore case and Unicode form.
  const groups = groupBy(paths, (path) => stemOf(path).normalize('NFC').toLowerCase());
  const clash = [...groups.values()].find((group) => new Set(group.map((path) => resolve(path))).size > 1);
  return (
    clash && `${clash.join(' and ')} would be written to the same file; run them with different --out folders`
  );
}

/** Fails now, rather than after an hour's work, if the folder cannot be written to. */
export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to ${folder} (${reasonOf(error)}).`);
  }
}

export function deliver(transcript: Transcript, path: string, { paths, formats, folder }: Destination): void {
  for (const format of formats) {
    const text = WRITERS[format](transcript, stemOf(path));
    if (folder !== undefined) writeWhole(join(folder, `${stemOf(path)}.${format}`), text);
    else process.stdout.write(paths.length > 1 && format === 'txt' ? `==> ${path} <==\n${text}\n` : text);
  }
}
