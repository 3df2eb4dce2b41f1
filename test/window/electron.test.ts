import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { fileWith, newFolder, ROOT, SAMPLE, TINY_ID } from '../support/paths.ts';
import { clickWord, newHome, saved } from '../support/window.ts';

// Loading Electron's package would try to download its binary.
const note = join(ROOT, 'node_modules/electron/path.txt');
const fromSource = existsSync(note) ? join(note, '../dist', readFileSync(note, 'utf8')) : undefined;
const packaged = [
  'linux-unpacked/tapescript',
  'win-unpacked/Tapescript.exe',
  ...['mac', 'mac-arm64'].map((folder) => `${folder}/Tapescript.app/Contents/MacOS/Tapescript`),
]
  .map((path) => join(ROOT, 'dist/installers', path))
  .find(existsSync);
const hasScreen = process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);

test.for([
  ['from the source', fromSource, [ROOT]],
  ['as packaged', packaged, []],
])(
  'the Electron window, %s, transcribes, is typed into, and reaches only its back end',
  async ([, program, parameters], { skip }) => {
    skip(
      !(program && hasScreen) && !process.env.REQUIRE_ELECTRON,
      'there is no Electron binary, or no screen',
    );
    const home = newHome();
    fileWith('preferences.json', JSON.stringify({ model: TINY_ID, locale: 'en' }), home);
    // The fuses forbid Node's inspector, by which Playwright would launch it.
    const app = spawn(
      program,
      [...parameters, SAMPLE, '--remote-debugging-port=0', `--user-data-dir=${newFolder()}`],
      {
        env: { ...process.env, TAPESCRIPT_HOME: home, TAPESCRIPT_NODE: process.execPath },
      },
    );
    onTestFinished(() => void app.kill('SIGKILL'));
    const address = await new Promise((resolve, reject) => {
      createInterface(app.stderr).on(
        'line',
        (line) => line.includes('ws://') && resolve(/ws:\S+/.exec(line)[0]),
      );
      app.once('exit', (code) => reject(new Error(`Electron ended with ${code}`)));
    });
    const browser = await chromium.connectOverCDP(address);
    const pages = () => browser.contexts().flatMap((context) => context.pages());
    await expect.poll(pages, { timeout: 60_000 }).toHaveLength(1);
    const [page] = pages();
    await page.getByText('0% checked').waitFor({ timeout: 120_000 });
    await page.getByRole('button', { name: /^sample/ }).click();
    await page.getByRole('img', { name: 'Waveform' }).waitFor();
    await clickWord(page, 'basement', 2);
    await page.keyboard.type('cellar');
    await saved(page);
    expect(
      await page.evaluate(() => [
        typeof window.tapescript.pathOf,
        typeof window.require,
        window.open('about:blank'),
      ]),
    ).toEqual(['function', 'undefined', null]);

    const backEnd = page.url();
    app.kill('SIGKILL');
    await expect
      .poll(
        () =>
          fetch(backEnd).then(
            () => true,
            () => false,
          ),
        { timeout: 10_000 },
      )
      .toBe(false);
  },
);
