import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { findOnPath } from '../setup/system-programs.ts';

/** ffmpeg-static's binary, else the system's. npm leaves that package out where its download fails. */
export function findFfmpeg(): string | undefined {
  try {
    const bundled = createRequire(import.meta.url)('ffmpeg-static') as string | null;
    if (bundled && existsSync(bundled)) return bundled;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
  }
  return findOnPath('ffmpeg');
}
