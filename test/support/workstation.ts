import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { tapescript } from './cli.ts';
import { newFolder, SAMPLE, TINY_ID } from './paths.ts';
import { launchBrowser, newHome, openWindow, startBackEnd } from './window.ts';
import AxeBuilder from '@axe-core/playwright';

/** A back end for the length of one test, which transcribes with whisper-tiny. */
export async function useBackEnd(
  { home = newHome(), project = join(newFolder(), 'project'), ...rest } = {},
  preferences = { model: TINY_ID },
) {
  const backEnd = await startBackEnd({ home, project, ...rest });
  onTestFinished(() => backEnd.stop());
  await backEnd.call('setPreferences', preferences);
  return { ...backEnd, home, project };
}

export async function untilIdle(backEnd) {
  const isBusy = async () =>
    (await backEnd.call('library')).jobs.some(({ state }) => state === 'running' || state === 'queued');
  await expect.poll(isBusy, { timeout: 150_000, interval: 100 }).toBe(false);
}

/** One browser for the file. The function returned opens a window, which must end its test without a fault. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());
  return async (address, options?) => {
    const page = await openWindow(browser, address, options);
    onTestFinished(async () => {
      await page.context().close();
      expect(page.faults).toEqual([]);
    });
    return page;
  };
}

let transcribed;

/** A project in which the sample has been transcribed. */
export async function sampleProject() {
  if (!transcribed) {
    transcribed = join(newFolder(), 'project');
    expect(
      (await tapescript(['transcribe', SAMPLE, '--model', TINY_ID, '--project', transcribed])).code,
    ).toBe(0);
  }
  const project = join(newFolder(), 'project');
  cpSync(transcribed, project, { recursive: true });
  return project;
}

/** The sample, open in the editor and ready to play. */
export async function openSample(open, preferences = {}) {
  const backEnd = await useBackEnd({ project: await sampleProject() }, { model: TINY_ID, ...preferences });
  const page = await open(`${backEnd.address}#1`);
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  return { backEnd, page };
}

export async function expectAccessible(page, screen) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(
    violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${screen}: ${id}: ${html} ${failureSummary}`),
    ),
  ).toEqual([]);
}
