import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { expectWords, makeMedia, SAMPLE_TEXT } from '../support/audio.ts';
import { timed } from '../support/drafts.ts';
import { startHub } from '../support/hub.ts';
import { SAMPLE, SEGMENTATION, SEGMENTATION_ID, TINY, TINY_ID } from '../support/paths.ts';
import { clickWord, linesIn, newHome, saved } from '../support/window.ts';
import { openSample, untilIdle, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();
const names = (page) => page.locator('.label .who').allTextContents();

test('import, transcribe, play, edit, relabel, undo, crash, reopen: everything is there', async () => {
  const first = await useBackEnd();
  const page = await open(first.address);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Choose files' }).click(),
  ]);
  await chooser.setFiles(SAMPLE);
  await page.getByText('0% checked').waitFor({ timeout: 120_000 });
  await page.getByRole('button', { name: /^sample/ }).click();
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  expectWords((await linesIn(page)).join(' '), SAMPLE_TEXT);
  const machine = await first.draft();

  await clickWord(page, 'basement');
  await expect.poll(() => page.getByRole('timer').textContent(), { timeout: 5000 }).toMatch(/^0:1[678]/);
  await page.keyboard.press('F4');

  await clickWord(page, 'basement', 2);
  await page.keyboard.type('cellar');
  await page.getByLabel('Name of Speaker 2').fill('রহিম');
  await clickWord(page, 'happened');
  await page.keyboard.press('Control+2');
  await page.keyboard.press('Control+End');
  await page.keyboard.type(' A mistake');
  await page.keyboard.press('Control+z');
  await expect.poll(async () => (await linesIn(page)).join()).not.toContain('mistake');
  await saved(page);
  const lines = await linesIn(page);
  await first.stop('SIGKILL');
  await page.getByText('Tapescript has stopped').waitFor();

  const second = await useBackEnd({ home: first.home, project: first.project });
  const reopened = await open(`${second.address}#1`);
  await expect.poll(() => linesIn(reopened)).toEqual(lines);
  expect(await names(reopened)).toEqual(['Speaker 1', 'রহিম', 'রহিম', 'রহিম', 'Speaker 1']);
  expect(timed(await second.draft())).toEqual(
    timed(machine).map((word) => word.replace('basement', 'cellar')),
  );

  await reopened.keyboard.press('Control+y');
  await expect.poll(async () => (await linesIn(reopened)).at(-1)).toContain('A mistake');
  for (let step = 0; step < 4; step++) await reopened.keyboard.press('Control+z');
  await expect.poll(() => second.draft()).toEqual(machine);
});

test('a window carries on when its back end is started again, and sends what was not saved', async () => {
  const { backEnd, page } = await openSample(open, { clickPlays: false });
  process.kill(backEnd.pid, 'SIGSTOP');
  await clickWord(page, 'radio', 2);
  await page.keyboard.type('television');
  await backEnd.stop('SIGKILL');
  await page.getByText('Not saved', { exact: true }).waitFor();
  const again = await backEnd.again();
  onTestFinished(() => again.stop());
  await saved(page);
  expect((await again.draft()).paragraphs[0].text).toMatch(/the television station/i);
});

test('text is corrected while its job runs, and the job goes on after a crash with no word lost or doubled', async () => {
  const times = 24;
  const long = makeMedia('long.flac', [
    '-stream_loop',
    String(times - 1),
    '-i',
    makeMedia('once.wav', ['-i', SAMPLE]),
  ]);
  const backEnd = await useBackEnd({}, { model: TINY_ID, language: 'en', clickPlays: false });
  await backEnd.call('addMedia', { paths: [long] });
  const page = await open(`${backEnd.address}#1`);
  await page.locator('.cm-line', { hasText: 'morning' }).first().waitFor({ timeout: 120_000 });
  await clickWord(page, 'morning', 2);
  await page.keyboard.type('evening');
  await saved(page);
  await backEnd.stop('SIGKILL');

  const again = await backEnd.again();
  onTestFinished(() => again.stop());
  expect((await again.call('library')).jobs).toMatchObject([{ state: 'running' }]);
  await page.getByText('Tapescript has stopped').waitFor({ state: 'hidden' });
  await page.getByText('Not saved', { exact: true }).waitFor({ state: 'hidden' });
  // Typing goes on through the rest of the text and the relabelling at its end.
  let typed = '';
  while ((await again.call('library')).jobs.length > 0) {
    await page.keyboard.type('s', { delay: 40 });
    typed += 's';
  }
  await saved(page);
  const [draft, machine] = [await again.draft(), await again.call('machineDraft', { recordingId: 1 })];
  expect(timed(draft)).toEqual(
    timed(machine).with(1, timed(machine)[1].replace('morning', `evening${typed}`)),
  );
  expect(timed(draft).filter((word) => word.startsWith('basement'))).toHaveLength(times);
  const speakersOfWords = ({ paragraphs }) =>
    paragraphs.flatMap(({ speakerId, words }) => words.map(() => speakerId));
  expect(speakersOfWords(draft)).toEqual(speakersOfWords(machine));
  await expect
    .poll(async () => (await linesIn(page)).slice(0, 5))
    .toEqual(draft.paragraphs.slice(0, 5).map(({ text }) => text));
});

test('a first run asks before it downloads, with the size, and ends in a transcript', async () => {
  const hub = await startHub({ [SEGMENTATION_ID]: { 'onnx/model.onnx': readFileSync(SEGMENTATION) } });
  const backEnd = await useBackEnd({ home: newHome([]), env: hub.env }, {});
  const page = await open(backEnd.address);
  await page.getByText('Try a short sample').click();
  await page.getByText('Waiting for a model').waitFor();
  expect(hub.requests).toEqual([]);

  // This hub has no recogniser, so one comes from a disk.
  await page.getByRole('button', { name: /^Download 1(\.\d)? GB/ }).click();
  await page.getByRole('alert').filter({ hasText: 'access was refused' }).first().waitFor();
  await page.getByRole('button', { name: 'Import from a disk' }).click();
  await page.getByLabel('Path of a file or folder').fill(dirname(SAMPLE));
  await page.keyboard.press('Enter');
  await page.getByText('is not a model').waitFor();
  await page.getByLabel('Path of a file or folder').fill(`"${TINY}"`);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Use an installed model' }).click();
  await page.getByRole('menuitem', { name: TINY_ID }).click();
  await untilIdle(backEnd);
  expectWords((await backEnd.draft()).paragraphs.map(({ text }) => text).join(' '), SAMPLE_TEXT);

  await page.getByRole('button', { name: 'Models', exact: true }).click();
  await page.getByRole('button', { name: `Delete: ${TINY_ID}` }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect
    .poll(async () => (await backEnd.call('models')).filter(({ isInstalled }) => isInstalled))
    .toMatchObject([{ id: SEGMENTATION_ID }]);
});
