import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findOnPath, missingProgram, tryToInstall } from '../../main/setup/system-programs.ts';
import { findChromium } from './chromium.ts';
import { CLI, SEGMENTATION_ID, TEST_HOME, TINY_ID } from './paths.ts';

export default function setUp() {
  if (!findChromium()) tryToInstall('chromium');
  if (!findChromium()) throw missingProgram('chromium');
  if (process.platform === 'linux' && !findOnPath('strace')) tryToInstall('strace');
  if (process.platform === 'linux' && !findOnPath('ip')) tryToInstall('iproute2');
  const env = { ...process.env, TAPESCRIPT_HOME: TEST_HOME };
  execFileSync(process.execPath, [CLI, 'models', 'pull', TINY_ID, SEGMENTATION_ID], {
    env,
    stdio: 'inherit',
  });
  const scratch = (process.env.TEST_SCRATCH = mkdtempSync(join(tmpdir(), 'tapescript-test-')));
  return () => rmSync(scratch, { recursive: true, force: true });
}
