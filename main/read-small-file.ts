import { readFileSync, statSync } from 'node:fs';
import { UserError } from '../core/errors.ts';
import { MOST_TRANSCRIPT_BYTES } from '../core/formats/catalogue.ts';

export function readSmallFile(path: string): Uint8Array {
  try {
    if (statSync(path).size <= MOST_TRANSCRIPT_BYTES) return readFileSync(path);
  } catch (error) {
    const reasons: Partial<Record<string, string>> = {
      EACCES: 'no permission to read this file',
      EISDIR: 'this is a folder',
    };
    throw new UserError(
      `${path}: ${reasons[(error as NodeJS.ErrnoException).code ?? ''] ?? 'no such file'}.`,
    );
  }
  throw new UserError(
    `${path}: it is larger than ${MOST_TRANSCRIPT_BYTES / 1e6} MB, which no transcript is.`,
  );
}
