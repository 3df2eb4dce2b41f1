import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import { modelsFolder } from '../folders.ts';
import { importModels } from './import.ts';

/** Beside the bundle, in an installer that was built with models. */
export const SHIPPED_PACK = 'models.tar';

/** Once for each user, so that a model which they remove stays removed. */
export async function installShippedModels(reporter: Reporter): Promise<void> {
  const pack = fileURLToPath(new URL(`./${SHIPPED_PACK}`, import.meta.url));
  if (!existsSync(pack)) return;
  const mark = join(modelsFolder(), `.shipped-${statSync(pack).size}`);
  if (existsSync(mark)) return;
  try {
    await importModels(pack);
    writeFileSync(mark, '');
  } catch (error) {
    reporter.notice(messageOf(error));
  }
}
