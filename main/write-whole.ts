import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reasonOf, UserError } from '../core/errors.ts';

/** An interrupted write never leaves half a file in place of a whole one. */
export function writeWhole(path: string, text: string, mode?: number): void {
  const draft = join(dirname(path), `.tapescript-${process.pid}.part`);
  try {
    writeFileSync(draft, text, { flush: true, mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new UserError(`Cannot write ${path} (${reasonOf(error)}).`);
  }
}
