import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getConfig, validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Supervisor } from '../../main/desktop/supervisor.ts';
import { textIn } from '../support/drafts.ts';
import { CLI, newFolder, ROOT, SAMPLE, TINY_ID } from '../support/paths.ts';
import { newHome } from '../support/window.ts';
import { untilIdle } from '../support/workstation.ts';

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

test('what the installers ship transcribes by itself, with nothing on the PATH', async () => {
  const stage = newFolder();
  execFileSync(process.execPath, ['--import', 'tsx', 'main/setup/stage.ts', stage], {
    cwd: ROOT,
    stdio: 'pipe',
  });
  const { supervisor } = supervise({
    node: join(stage, 'resources/back-end/bin/node'),
    cli: join(stage, 'resources/back-end/cli.js'),
  });
  vi.stubEnv('PATH', '');
  expect((await fetch(await supervisor.start())).status).toBe(200);
  await supervisor.call('setPreferences', { model: TINY_ID });
  await supervisor.call('addMedia', { paths: [SAMPLE] });
  await untilIdle({ call: (name) => supervisor.call(name, {}) });
  expect(textIn((await supervisor.call('draft', { recordingId: 1, sinceRevision: null })).draft)).toMatch(
    /^Good morning/,
  );
  const exported = await supervisor.call('exportProject', {
    path: newFolder(),
    formats: ['pdf', 'docx', 'srt'],
    options: {},
  });
  expect(exported).toMatchObject({ done: 1, failures: [] });
});

test('electron-builder accepts its configuration', async () => {
  const config = await getConfig(ROOT, null, null);
  const validate = (candidate) => validateConfiguration(candidate, { isEnabled: false, add() {} });
  await validate(config);
  expect(config.electronFuses.runAsNode).toBe(false);
  await expect(validate({ ...config, electronFuses: { runAsNod: false } })).rejects.toThrow(/electronFuses/);
});
