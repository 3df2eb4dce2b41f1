import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { fileWith, newFolder, ROOT, SAMPLE, TEST_HOME, TINY_ID } from '../support/paths.ts';
import { useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();
/** Each whole install compiles SQLite, which takes minutes. */
const isFull = Boolean(process.env.FULL_INSTALL);
const SQLITE = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';

// Without what npm tells its scripts, this one included.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(?:registry|nodedir))/.test(name)),
);
const npm = (cwd, ...parameters) => execFileSync('npm', parameters, { cwd, env, stdio: 'pipe' });

async function expectInstalls(source) {
  const folder = join(fileWith('package.json', '{}'), '..');
  npm(folder, 'install', '--no-audit', '--prefer-offline', ...(isFull ? [] : ['--ignore-scripts']), source);
  if (!isFull) cpSync(join(ROOT, SQLITE), join(folder, SQLITE));
  const [command, project] = [join(folder, 'node_modules/.bin/tapescript'), newFolder()];
  const said = execFileSync(command, ['transcribe', SAMPLE, '--model', TINY_ID, '--project', project], {
    env: { ...env, TAPESCRIPT_HOME: TEST_HOME },
    stdio: 'pipe',
  });
  expect(String(said)).toContain('basement');
  const backEnd = await useBackEnd({ project, command: [command] });
  const page = await open(`${backEnd.address}#1`);
  await page.getByText('winter').waitFor();
  expect(
    await backEnd.call('exportProject', { path: newFolder(), formats: ['pdf'], options: {} }),
  ).toMatchObject({ done: 1 });
}

test(
  'the package installs elsewhere, transcribes and opens the workstation',
  { timeout: 900_000 },
  async () => {
    const folder = newFolder();
    npm(ROOT, 'pack', '--pack-destination', folder);
    await expectInstalls(join(folder, readdirSync(folder)[0]));
  },
);

test.runIf(isFull)('so does the last commit, from its git address', { timeout: 900_000 }, () =>
  expectInstalls(`git+${pathToFileURL(ROOT)}`),
);
