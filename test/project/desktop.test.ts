import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyFiles, getFileMatchers } from 'app-builder-lib/out/fileMatcher.js';
import { getConfig, validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Supervisor } from '../../main/desktop/supervisor.ts';
import { backupsOf } from '../../main/project/folder.ts';
import { tapescript } from '../support/cli.ts';
import { CLI, newFolder, ROOT, SAMPLE, SEGMENTATION_ID, TINY_ID } from '../support/paths.ts';
import { linesIn, newHome } from '../support/window.ts';
import { useBrowser } from '../support/workstation.ts';

const open = useBrowser();

function supervise(setup = {}) {
  vi.stubEnv('TAPESCRIPT_HOME', newHome());
  const onLost = vi.fn();
  const supervisor = new Supervisor({ node: process.execPath, cli: CLI, onLost, ...setup });
  onTestFinished(() => supervisor.stop().finally(vi.unstubAllEnvs));
  return { supervisor, onLost };
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('a back end that dies comes back at its address, until it has died too often', async () => {
  const { supervisor, onLost } = supervise();
  const project = join(newFolder(), '-a project');
  const address = await supervisor.start(project);
  for (let death = 1; death <= 3; death++) {
    const { pid } = supervisor;
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => supervisor.pid).not.toBe(pid);
    await expect
      .poll(() => supervisor.call('library', {}), { timeout: 20_000 })
      .toMatchObject({ folder: project });
    expect((await fetch(address)).status).toBe(200);
  }
  process.kill(supervisor.pid, 'SIGKILL');
  await expect.poll(() => onLost.mock.calls).toEqual([['It stopped (SIGKILL).']]);
});

test('a back end that cannot start says why, and one that is stopped stays so', async () => {
  const { supervisor, onLost } = supervise();
  const file = join(newFolder(), 'file');
  writeFileSync(file, '');
  await expect(supervisor.start(file)).rejects.toThrow(/is a file, and a project is a folder/);
  await supervisor.start();
  await supervisor.stop();
  expect([isRunning(supervisor.pid), onLost.mock.calls]).toEqual([false, []]);
});

test('a back end ends when its shell is killed', async () => {
  const script = `import { Supervisor } from './main/desktop/supervisor.ts';
    const supervisor = new Supervisor({ node: process.execPath, cli: process.argv[1] });
    console.log(String(await supervisor.start()));`;
  const shell = spawn(
    process.execPath,
    ['--import', 'tsx', '--input-type', 'module', '--eval', script, CLI],
    { cwd: ROOT, env: { ...process.env, TAPESCRIPT_HOME: newHome() } },
  );
  const address = String((await once(shell.stdout, 'data'))[0]);
  const answers = () =>
    fetch(address).then(
      ({ ok }) => ok,
      () => false,
    );
  expect(await answers()).toBe(true);
  shell.kill('SIGKILL');
  await expect.poll(answers, { timeout: 10_000 }).toBe(false);
});

/** The resources folder of an installed app, copied from the staging by electron-builder's own rules. */
async function shipped(pack) {
  const [clone, resources] = [newFolder(), newFolder()];
  execFileSync(process.execPath, ['--import', 'tsx', 'main/setup/stage.ts', join(clone, 'dist/stage')], {
    cwd: ROOT,
    env: { ...process.env, TAPESCRIPT_MODELS: pack },
    stdio: 'pipe',
  });
  const options = {
    macroExpander: String,
    customBuildOptions: {},
    globalOutDir: join(clone, 'dist/installers'),
    defaultSrc: clone,
  };
  await copyFiles(
    getFileMatchers(await getConfig(ROOT, null, null), 'extraResources', resources, options),
    null,
  );
  return join(resources, 'back-end');
}

test('what the installers ship, with models inside, works with nothing on the PATH', async () => {
  const pack = join(newFolder(), 'models.tar');
  await tapescript(['models', 'pack', TINY_ID, SEGMENTATION_ID, '--out', pack]);
  const folder = await shipped(pack);
  const { supervisor } = supervise({ node: join(folder, 'bin/node'), cli: join(folder, 'cli.js') });
  vi.stubEnv('TAPESCRIPT_HOME', newFolder());
  vi.stubEnv('PATH', '');
  const page = await open(String(await supervisor.start()));
  await supervisor.call('setPreferences', { model: TINY_ID });
  await supervisor.call('addMedia', { paths: [SAMPLE] });
  await page.getByText('0% checked').waitFor({ timeout: 120_000 });
  await page.getByRole('button', { name: /^sample/ }).click();
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  expect((await linesIn(page))[0]).toMatch(/^Good morning/);
  const exported = await supervisor.call('exportProject', {
    path: newFolder(),
    formats: ['pdf', 'docx', 'srt'],
    options: {},
  });
  expect(exported).toMatchObject({ done: 1, failures: [] });
  await expect
    .poll(() => backupsOf(join(process.env.TAPESCRIPT_HOME, 'projects/My recordings')), { timeout: 10_000 })
    .toHaveLength(1);

  const licences = execFileSync(join(folder, 'tapescript'), ['licences'], { encoding: 'utf8' });
  const packages = readdirSync(join(folder, 'node_modules'));
  for (const name of [
    'ffmpeg',
    'Node.js',
    'Electron',
    'openai/whisper-small',
    'svelte',
    '@fontsource-variable/inter',
    ...packages,
  ])
    expect(licences).toContain(`\n${name}`);
});

test('electron-builder accepts its configuration', async () => {
  const config = await getConfig(ROOT, null, null);
  const validate = (candidate) => validateConfiguration(candidate, { isEnabled: false, add() {} });
  await validate(config);
  expect(config.electronFuses.runAsNode).toBe(false);
  await expect(validate({ ...config, electronFuses: { runAsNod: false } })).rejects.toThrow(/electronFuses/);
});
