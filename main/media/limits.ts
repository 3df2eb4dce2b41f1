import { statSync } from 'node:fs';
import { inputOf, MediaError, runFfmpeg } from './ffmpeg.ts';
import type { Probe } from './probe.ts';

const MOST_HOURS = 48;
export const LONGEST_RECORDING_MS = MOST_HOURS * 3_600_000;

export const tooLong = (path: string): MediaError =>
  new MediaError(`${path}: it is longer than ${MOST_HOURS} hours. Cut it into parts.`);

/** A damaged header may claim any length, so it is believed only if there is sound beyond the limit. */
export async function checkLength(path: string, { statedMs }: Probe, signal?: AbortSignal): Promise<void> {
  if (statedMs <= LONGEST_RECORDING_MS) return;
  let bytes = 0;
  await runFfmpeg(
    ['-ss', `${LONGEST_RECORDING_MS}ms`, ...inputOf(path), ...'-t 1 -vn -f u8 pipe:1'.split(' ')],
    { signal, onBytes: ({ length }) => (bytes += length) },
  );
  if (bytes > 0) throw tooLong(path);
}

/** To ffmpeg, a drive that is pulled out looks like a file that ends early, and half a transcript would pass for the whole. */
export async function whileInPlace<T>(path: string, read: () => Promise<T>): Promise<T> {
  const size = (): number => {
    try {
      return statSync(path).size;
    } catch {
      return -1;
    }
  };
  const before = size();
  const check = (): void => {
    if (size() < before)
      throw new MediaError(
        `${path}: the file or its drive went away while it was read. Connect it, and try again.`,
      );
  };
  return read().finally(check);
}
