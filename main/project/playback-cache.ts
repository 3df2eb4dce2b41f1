import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Preparation } from '../../core/api/views.ts';
import { messageOf } from '../../core/errors.ts';
import type { OnProgress } from '../../core/progress.ts';
import { removeFolder, scratchFile } from '../folders.ts';
import { withAudioFile } from '../media/audio-file.ts';
import { decodeMedia } from '../media/decode.ts';
import { measurePeaks } from '../media/peaks.ts';
import { copyPicture } from '../media/picture.ts';
import type { Project } from './project.ts';
import { CACHE_FOLDER } from './sources.ts';

export const CACHED_FILES = { sound: 'sound.webm', peaks: 'peaks.bin', picture: 'picture.webm' };

type Copy = 'sound' | 'picture';

interface Work {
  readonly recordingId: number;
  readonly stop: AbortController;
  readonly finished: Promise<unknown>;
  fraction: number;
}

/** What the window plays and draws. All of it can be made again from the recording's file. */
export class PlaybackCache {
  /** By the path of the copy that is being made. */
  private readonly work = new Map<string, Work>();
  private readonly failures = new Map<string, string>();

  constructor(private readonly project: Project) {}

  pathOf(recordingId: number, file: keyof typeof CACHED_FILES): string {
    return join(this.folderOf(recordingId), CACHED_FILES[file]);
  }

  /** Starts on a copy if need be, and says how far it is. A failure is told once, and the next call tries again. */
  prepare(recordingId: number, copy: Copy): Preparation {
    const path = this.pathOf(recordingId, copy);
    if (this.has(recordingId, copy)) return { state: 'ready' };
    const reason = this.failures.get(path);
    if (reason !== undefined) {
      this.failures.delete(path);
      return { state: 'failed', reason };
    }
    if (!this.work.has(path)) {
      const audioPath = scratchFile('f32');
      this.track<unknown>(recordingId, copy, (onProgress, signal) =>
        copy === 'sound'
          ? this.decodeWithCopy(recordingId, audioPath, onProgress, signal)
          : this.makePicture(recordingId, onProgress, signal),
      )
        .catch((error: unknown) => this.failures.set(path, messageOf(error)))
        .finally(() => rmSync(audioPath, { force: true }));
    }
    return { state: 'preparing', fraction: this.work.get(path)?.fraction ?? 0 };
  }

  /** Decodes a recording for analysis. The same decode gives the sound and peaks, so all three share one clock. */
  async decode(
    recordingId: number,
    audioPath: string,
    onProgress: OnProgress,
    signal?: AbortSignal,
  ): Promise<number> {
    await this.work.get(this.pathOf(recordingId, 'sound'))?.finished;
    return this.track(recordingId, 'sound', (report, own) => {
      const both: OnProgress = (fraction) => [report, onProgress].forEach((tell) => tell(fraction));
      return this.decodeWithCopy(recordingId, audioPath, both, signal ? AbortSignal.any([signal, own]) : own);
    });
  }

  /** Stops the work on one recording, or on all. */
  async stop(recordingId?: number): Promise<void> {
    const stopped = [...this.work.values()].filter(
      (work) => work.recordingId === (recordingId ?? work.recordingId),
    );
    for (const { stop } of stopped) stop.abort();
    await Promise.all(stopped.map(({ finished }) => finished));
  }

  async remove(recordingId: number): Promise<void> {
    await this.stop(recordingId);
    removeFolder(this.folderOf(recordingId));
  }

  has(recordingId: number, copy: Copy): boolean {
    return (
      existsSync(this.pathOf(recordingId, copy)) &&
      (copy === 'picture' || existsSync(this.pathOf(recordingId, 'peaks')))
    );
  }

  private folderOf(recordingId: number): string {
    return join(this.project.folder, CACHE_FOLDER, String(recordingId));
  }

  private track<T>(
    recordingId: number,
    copy: Copy,
    make: (onProgress: OnProgress, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const [path, stop] = [this.pathOf(recordingId, copy), new AbortController()];
    const result = make((fraction) => (work.fraction = fraction), stop.signal).finally(() =>
      this.work.delete(path),
    );
    const work = { recordingId, stop, fraction: 0, finished: result.catch(() => undefined) };
    this.work.set(path, work);
    return result;
  }

  private async decodeWithCopy(
    recordingId: number,
    audioPath: string,
    onProgress: OnProgress,
    signal: AbortSignal,
  ): Promise<number> {
    const { recordings, sources } = this.project;
    const path = await sources.verified(recordings.get(recordingId));
    if (this.has(recordingId, 'sound'))
      return (await decodeMedia(path, audioPath, { onProgress, signal })).durationMs;
    const { durationMs } = await this.writeWhole(recordingId, 'sound', async (soundCopy) => {
      const decoded = await decodeMedia(path, audioPath, { onProgress, signal, soundCopy });
      writeFileSync(this.pathOf(recordingId, 'peaks'), await withAudioFile(audioPath, measurePeaks), {
        flush: true,
      });
      recordings.update(recordingId, { ...decoded, damage: decoded.damage ?? null });
      return decoded;
    });
    this.project.tell({ kind: 'library' });
    return durationMs;
  }

  private async makePicture(recordingId: number, onProgress: OnProgress, signal: AbortSignal): Promise<void> {
    const recording = this.project.recordings.get(recordingId);
    const path = await this.project.sources.verified(recording);
    const onWritten = (timeMs: number): void => onProgress(timeMs / recording.durationMs);
    await this.writeWhole(recordingId, 'picture', (target) =>
      copyPicture(path, target, { onWritten, signal }),
    );
  }

  /** A copy appears only when it is whole. */
  private async writeWhole<T>(
    recordingId: number,
    copy: Copy,
    write: (target: string) => Promise<T>,
  ): Promise<T> {
    const part = `${this.pathOf(recordingId, copy)}.part`;
    mkdirSync(this.folderOf(recordingId), { recursive: true, mode: 0o700 });
    // The ffmpeg of a back end that was killed may still be writing to the old one.
    rmSync(part, { force: true });
    try {
      const result = await write(part);
      renameSync(part, this.pathOf(recordingId, copy));
      return result;
    } finally {
      rmSync(part, { force: true });
    }
  }
}
