import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Preparation } from '../../core/api/views.ts';
import { messageOf } from '../../core/errors.ts';
import type { OnProgress } from '../../core/progress.ts';
import { removeFolder, scratchFile } from '../folders.ts';
import { withAudioFile } from '../media/audio-file.ts';
import { channelsFor, decodeMedia, type Decoded } from '../media/decode.ts';
import { measurePeaks } from '../media/peaks.ts';
import { copyPicture } from '../media/picture.ts';
import type { Project } from './project.ts';
import { makeWhole } from '../write-whole.ts';
import { CACHE_FOLDER } from './folder.ts';
import type { AudioChoice } from '../../core/channels/tracks.ts';
import { probeMedia } from '../media/probe.ts';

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
  ): Promise<Decoded> {
    await this.work.get(this.pathOf(recordingId, 'sound'))?.finished;
    return this.track(recordingId, 'sound', (report, own) => {
      const both: OnProgress = (fraction) => [report, onProgress].forEach((tell) => tell(fraction));
      return this.decodeWithCopy(recordingId, audioPath, both, signal ? AbortSignal.any([signal, own]) : own);
    });
  }

  /** The path of the sound, once it is there. */
  async soundOf(recordingId: number): Promise<string> {
    await this.work.get(this.pathOf(recordingId, 'sound'))?.finished;
    const audioPath = scratchFile('f32');
    if (!this.has(recordingId, 'sound'))
      await this.decode(recordingId, audioPath, () => undefined).finally(() =>
        rmSync(audioPath, { force: true }),
      );
    return this.pathOf(recordingId, 'sound');
  }

  /** One choice drives player, waveform and recogniser. Gives whether it differs from the one before. */
  async chooseAudio(recordingId: number, audio: AudioChoice): Promise<boolean> {
    const { recordings, sources } = this.project;
    const recording = recordings.get(recordingId);
    if (audio.track === recording.audio.track && audio.channel === recording.audio.channel) return false;
    const path = await sources.verified(recording);
    channelsFor(path, await probeMedia(path), audio);
    await this.remove(recordingId);
    recordings.update(recordingId, { audio, reading: null });
    return true;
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
  ): Promise<Decoded> {
    const { recordings, sources } = this.project;
    const recording = recordings.get(recordingId);
    const path = await sources.verified(recording);
    const options = { onProgress, signal, choice: recording.audio };
    if (this.has(recordingId, 'sound')) return decodeMedia(path, audioPath, options);
    const result = await this.writeWhole(recordingId, 'sound', async (soundCopy) => {
      const decoded = await decodeMedia(path, audioPath, { ...options, soundCopy });
      const { durationMs, damage, reading } = decoded;
      const peaks = await withAudioFile(audioPath, (audio) => measurePeaks(audio, durationMs));
      writeFileSync(this.pathOf(recordingId, 'peaks'), peaks, { flush: true, mode: 0o600 });
      // A timecode that a person has set or cleared stays so.
      const timecode =
        recordings.get(recordingId).timecode ?? (recording.durationMs === 0 ? reading.probe.timecode : null);
      recordings.update(recordingId, {
        durationMs,
        damage,
        reading,
        timecode,
        hasPicture: reading.probe.hasPicture,
      });
      return decoded;
    });
    this.project.tell({ kind: 'library' });
    return result;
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
  private writeWhole<T>(recordingId: number, copy: Copy, write: (target: string) => Promise<T>): Promise<T> {
    mkdirSync(this.folderOf(recordingId), { recursive: true, mode: 0o700 });
    return makeWhole(this.pathOf(recordingId, copy), (draft) => {
      // ffmpeg keeps the permissions of a file that is there.
      writeFileSync(draft, '', { mode: 0o600 });
      return write(draft);
    });
  }
}
