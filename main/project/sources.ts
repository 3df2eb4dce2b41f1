import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Added } from '../../core/api/views.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { checksumOf } from '../checksum.ts';
import { removeFolder } from '../folders.ts';
import { MediaError } from '../media/ffmpeg.ts';
import { checkReadable } from '../media/probe.ts';
import { findMedia } from '../media/find-media.ts';
import type { Recordings, Source, StoredRecording } from './recordings.ts';
import { makeWhole } from '../write-whole.ts';
import { COPIES_FOLDER, ownFoldersOf } from './folder.ts';

export interface Admission {
  readonly outcome: 'added' | 'relinked' | 'already there' | 'unknown';
  readonly recordingId: number;
}

/** The recordings' own files, which are only ever read. A file is known by its content, wherever it goes. */
export class Sources {
  constructor(
    private readonly folder: string,
    private readonly recordings: Recordings,
  ) {}

  /** Where the file is now: beside the project as before, else at its old path. */
  async locate({ path, relativePath, bytes }: Source): Promise<string | undefined> {
    for (const candidate of new Set([resolve(this.folder, relativePath), path])) {
      if ((await stat(candidate).catch(() => undefined))?.size === bytes) return candidate;
    }
    return undefined;
  }

  /** The file to decode. Its checksum is taken once, and again if it has been touched: times fit only that content. */
  async verified(recording: StoredRecording): Promise<string> {
    // Until it has been read, a file may still be growing, as one that is being copied is.
    const path = (await this.locate(recording)) ?? (recording.durationMs === 0 ? recording.path : undefined);
    if (path === undefined)
      throw new MediaError(`${recording.path}: the file has been moved or changed. Relink it.`);
    checkReadable(path);
    const source = await this.describe(path);
    if (recording.sha256 !== null && source.modifiedMs === recording.modifiedMs && path === recording.path)
      return path;
    const sha256 = await checksumOf(path);
    if (recording.durationMs > 0 && sha256 !== recording.sha256)
      throw new MediaError(`${path}: the file has been changed. Relink the original.`);
    this.recordings.update(recording.id, { ...source, sha256 });
    return path;
  }

  /** Takes in files, and those in folders. `onAdded` is called with each new recording; without it, files only relink. */
  async admitAll(paths: readonly string[], onAdded?: (recordingId: number) => void): Promise<Added> {
    const [admissions, problems]: [Admission[], string[]] = [[], []];
    for (const path of paths) {
      const files = await findMedia(resolve(path), {
        skipped: ownFoldersOf(this.folder),
        onUnreadable: (folder) => problems.push(`${folder}: no permission to read this folder.`),
      });
      if (files.length === 0) problems.push(`${path}: this folder holds no audio or video files.`);
      for (const file of files) {
        try {
          admissions.push(await this.admit(file, onAdded));
        } catch (error) {
          problems.push(error instanceof UserError ? error.message : `${file}: ${reasonOf(error)}.`);
        }
      }
    }
    const having = (outcome: Admission['outcome']): Admission[] =>
      admissions.filter((admission) => admission.outcome === outcome);
    return {
      recordingIds: having('added').map(({ recordingId }) => recordingId),
      relinkedIds: having('relinked').map(({ recordingId }) => recordingId),
      alreadyThere: having('already there').length,
      problems,
    };
  }

  /** Only a file of the same size as a known one is read, so that a shelf of tapes is added at once. */
  async admit(path: string, onAdded?: (recordingId: number) => void): Promise<Admission> {
    checkReadable(path);
    let source = await this.describe(path);
    for (const known of this.recordings.ofSize(source.bytes)) {
      const place = await this.locate(known);
      if (place === path && known.modifiedMs === source.modifiedMs)
        return { outcome: 'already there', recordingId: known.id };
      const isNamesake = known.path.split(/[\\/]/).at(-1) === basename(path);
      // Tapes of one length are all of one size. Those that are in place are compared only if their names agree.
      if (!isNamesake && (known.sha256 === null || place !== undefined)) continue;
      source = { ...source, sha256: source.sha256 ?? (await checksumOf(path)) };
      const knownSum = known.sha256 ?? (place === undefined ? source.sha256 : await checksumOf(place));
      if (knownSum !== source.sha256) continue;
      if (place !== undefined && (await this.describe(place)).modifiedMs === known.modifiedMs)
        return { outcome: 'already there', recordingId: known.id };
      this.recordings.update(known.id, source);
      return { outcome: 'relinked', recordingId: known.id };
    }
    if (!onAdded) return { outcome: 'unknown', recordingId: 0 };
    const recordingId = this.recordings.add(parse(path).name, source);
    onAdded(recordingId);
    return { outcome: 'added', recordingId };
  }

  /** A browser does not tell where a file is, so its bytes are kept in the project. */
  async admitCopy(
    name: string,
    bytes: AsyncIterable<Uint8Array>,
    onAdded?: (recordingId: number) => void,
  ): Promise<Added> {
    await mkdir(join(this.folder, COPIES_FOLDER), { recursive: true, mode: 0o700 });
    const home = await mkdtemp(join(this.folder, COPIES_FOLDER, sep));
    // The project may go to a system that allows fewer characters in a name.
    const path = join(home, name.replace(/[<>:"/\\|?*\p{Cc}]|^\.+$|^$/gu, '_'));
    let added: Added | undefined;
    try {
      await makeWhole(path, (draft) =>
        pipeline(bytes, createWriteStream(draft, { mode: 0o600, flush: true })),
      );
      added = await this.admitAll([path], onAdded);
      if (added.recordingIds.length > 0)
        this.recordings.update(added.recordingIds[0], { name: parse(name.replaceAll('/', '_')).name });
      return { ...added, problems: added.problems.map((problem) => problem.replace(path, () => name)) };
    } catch (error) {
      throw new UserError(`Cannot copy ${name} into the project (${reasonOf(error)}).`);
    } finally {
      if (!added || added.recordingIds.length + added.relinkedIds.length === 0) removeFolder(home);
    }
  }

  /** Removes the project's own copy of a recording's file, if it has one. */
  removeCopy({ relativePath }: Source): void {
    const home = dirname(resolve(this.folder, relativePath));
    if (dirname(home) === join(this.folder, COPIES_FOLDER)) removeFolder(home);
  }

  private async describe(path: string): Promise<Source> {
    const stats = await stat(path);
    const relativePath = relative(this.folder, path).replaceAll(sep, '/');
    return { path, relativePath, bytes: stats.size, modifiedMs: Math.floor(stats.mtimeMs), sha256: null };
  }
}
