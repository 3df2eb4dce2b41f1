import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  cpSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { randomFrom } from '../../core/numbers.ts';
import { expectWords, makeMedia, SAMPLE_TEXT } from '../support/audio.ts';
import { start, tapescript } from '../support/cli.ts';
import { replace, textIn } from '../support/drafts.ts';
import { survive } from '../support/kills.ts';
import { CLI, newFolder, SAMPLE, TINY, TINY_ID } from '../support/paths.ts';
import { filesIn, hasNamespaces, isLinux, leftovers, processesOf } from '../support/processes.ts';
import { clickWord, linesIn, newHome, saved } from '../support/window.ts';
import { sampleProject, untilIdle, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();
const typing = (old, insert) => (draft) => replace(draft, old, insert);
const longTape = (loops) =>
  makeMedia('long.wav', [
    '-stream_loop',
    String(loops),
    '-i',
    makeMedia('once.wav', ['-i', SAMPLE, '-ar', '8000', '-c:a', 'pcm_mulaw']),
    '-c',
    'copy',
  ]);

describe.skipIf(!isLinux)('a kill', () => {
  test('of back end or engine loses no edit and no word', async () => {
    const { backEndKills, engineKills, edits } = await survive(6, randomFrom(3));
    expect([backEndKills > 0, engineKills > 0, edits > 20]).toEqual([true, true, true]);
  });

  test('while a tape is decoded leaves no process and no audio', async () => {
    const [home, project] = [newHome(), newFolder()];
    const { child } = start(['transcribe', longTape(150), '--model', TINY_ID, '--project', project], {
      TAPESCRIPT_HOME: home,
    });
    await expect.poll(() => filesIn(join(home, 'scratch')).join(), { timeout: 20_000 }).toContain('.f32');
    // Stopped, it cannot end by itself.
    process.kill(processesOf(home).find(({ command }) => command.includes('f32le')).pid, 'SIGSTOP');
    child.kill('SIGKILL');
    await expect.poll(() => leftovers(home, project), { timeout: 5000 }).toEqual([]);
  });
});

describe.skipIf(!hasNamespaces)('a disk', () => {
  /** A small one, which only commands that begin with `inside` see at `folder`. This process sees it at `outside`. */
  async function newDisk() {
    const folder = newFolder();
    const holder = spawn('unshare', [
      '-rm',
      'sh',
      '-c',
      'mount -t tmpfs -o size=8m disk "$0" && echo && read _',
      folder,
    ]);
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, 'data');
    const inside = ['nsenter', '-t', String(holder.pid), '-U', '-m', '--preserve-credentials'];
    return { folder, inside, outside: `/proc/${holder.pid}/root${folder}` };
  }

  test('that fills up loses nothing, and edits and jobs go on when there is room', async () => {
    const { folder, inside, outside } = await newDisk();
    cpSync(await sampleProject(), outside, { recursive: true });
    const backEnd = await useBackEnd({ project: folder, command: [...inside, process.execPath, CLI] });
    const page = await open(`${backEnd.address}#1`);
    await page.getByRole('img', { name: 'Waveform' }).waitFor();
    await backEnd.call('addMedia', { paths: [makeMedia('next.wav', ['-i', SAMPLE])] });
    expect(() => writeFileSync(join(outside, 'filler'), Buffer.alloc(8 << 20))).toThrow(/ENOSPC/);
    const topUp = setInterval(() => {
      try {
        writeFileSync(join(outside, 'filler'), Buffer.alloc(1 << 20), { flag: 'a' });
      } catch {
        // Full, as it should be.
      }
    }, 10);
    onTestFinished(() => clearInterval(topUp));
    await page.getByText(/The queue is waiting.*disk is full/s).waitFor();
    await clickWord(page, 'radio', 2);
    // In one piece, as typing is held from the first failure on.
    await page.keyboard.insertText('television');
    await page.getByText(/not saved yet.*disk is full/s).waitFor();

    clearInterval(topUp);
    rmSync(join(outside, 'filler'));
    await saved(page);
    expect(textIn(await backEnd.draft())).toMatch(/television station/i);
    await untilIdle(backEnd);
    expectWords(textIn(await backEnd.draft(2)), SAMPLE_TEXT);
  });

  test('that is read-only is named as the cause, for a project, an output folder and a home', async () => {
    const { folder, inside, outside } = await newDisk();
    cpSync(await sampleProject(), outside, { recursive: true });
    execFileSync(inside[0], [...inside.slice(1), 'mount', '-o', 'remount,ro,bind', folder]);
    const run =
      (home, ...parameters) =>
      () =>
        execFileSync(inside[0], [...inside.slice(1), process.execPath, CLI, ...parameters], {
          env: { ...process.env, TAPESCRIPT_HOME: home },
          stdio: 'pipe',
        });
    expect(run(newHome(), 'open', folder, '--no-launch')).toThrow(
      /\nerror: (?!Unexpected).*folder is read-only/,
    );
    expect(run(newHome(), 'transcribe', SAMPLE, '--model', TINY_ID, '--out', folder)).toThrow(
      /\nerror: (?!Unexpected).*read-only/,
    );
    expect(run(folder, 'transcribe', SAMPLE, '--model', TINY, '--offline')).toThrow(
      /\nerror: (?!Unexpected).*read-only/,
    );
  });
});

test('a drive that goes away in mid-job fails it, and no half is kept for the whole', async () => {
  const backEnd = await useBackEnd();
  const path = longTape(150);
  await backEnd.call('addMedia', { paths: [path] });
  await expect
    .poll(() => filesIn(join(backEnd.home, 'scratch')).join(), { timeout: 20_000, interval: 10 })
    .toContain('.f32');
  truncateSync(path, 0);
  rmSync(path);
  await untilIdle(backEnd);
  expect(await backEnd.call('library')).toMatchObject({
    jobs: [{ state: 'failed', reason: expect.stringContaining('went away while it was read') }],
    recordings: [{ durationMs: 0, hasText: false, isMissing: true }],
  });
  expect(filesIn(join(backEnd.project, 'playback-cache'))).toEqual([]);
});

test('damaged graphs are built anew, and a damaged model is named and can be replaced', async () => {
  const home = newFolder();
  const run = (...parameters) => tapescript(parameters, { TAPESCRIPT_HOME: home });
  const transcribe = () => run('transcribe', SAMPLE, '--model', TINY_ID, '--no-diarize', '--offline');
  const spoil = (path) => {
    const file = openSync(path, 'r+');
    writeSync(file, Buffer.alloc(statSync(path).size >> 2, 0x3c), 0, undefined, statSync(path).size >> 1);
    closeSync(file);
  };
  await run('models', 'import', join(TINY, '..'));
  const { stdout } = await transcribe();
  expect(stdout).toContain('basement');
  filesIn(join(home, 'graphs'))
    .filter((path) => path.endsWith('.weights'))
    .forEach(spoil);
  expect(await transcribe()).toMatchObject({ code: 0, stdout });

  spoil(join(home, 'models/openai--whisper-tiny/model.safetensors'));
  expect(await transcribe()).toMatchObject({
    code: 1,
    stdout: '',
    lines: [expect.stringContaining(`${TINY_ID} is damaged`)],
  });
  expect((await run('doctor')).stdout).toMatch(/Damaged +openai\/whisper-tiny/);
  expect((await run('models', 'pack', '--out', home)).lines.join()).toMatch(/does not match its checksum/);
  expect(readdirSync(home).join()).not.toMatch(/tar|part/);
  await run('models', 'import', TINY);
  expect(await transcribe()).toMatchObject({ code: 0, stdout });
});

test('two windows and a command change one recording at once, and each sees it all', async () => {
  const backEnd = await useBackEnd({ project: await sampleProject() }, { clickPlays: false });
  const pages = [await open(`${backEnd.address}#1`), await open(`${backEnd.address}#1`)];
  const type = async (page, word, text) => {
    await page.getByRole('img', { name: 'Waveform' }).waitFor();
    await clickWord(page, word, 2);
    await page.keyboard.type(text, { delay: 40 });
    await saved(page);
  };
  await Promise.all([
    type(pages[0], 'radio', 'wireless and television'),
    type(pages[1], 'basement', 'cellar of the old house'),
    tapescript(['set', 'sample', '--project', backEnd.project, '--name', '2=Rahim']),
    backEnd.edit(1, typing('exactly', 'just')),
  ]);
  for (const page of pages) {
    await expect
      .poll(async () => (await linesIn(page)).join(' '))
      .toMatch(/wireless and television.*cellar of the old house/);
    await page.locator('.label .who', { hasText: 'Rahim' }).first().waitFor();
  }
  const refused = await tapescript(['delete', 'sample', '--project', backEnd.project]);
  expect([refused.code, refused.lines.join()]).toEqual([1, expect.stringContaining('already open')]);
});

test('a recording beyond the limit is refused before it is decoded', async () => {
  const path = makeMedia('days.wav', [
    '-f',
    'lavfi',
    '-i',
    'anullsrc=r=100:cl=mono',
    '-t',
    '180000',
    '-c:a',
    'pcm_u8',
  ]);
  const { code, lines } = await tapescript(['transcribe', path, '--model', TINY_ID]);
  expect([code, lines]).toEqual([1, [`error: ${path}: it is longer than 48 hours. Cut it into parts.`]]);
});
