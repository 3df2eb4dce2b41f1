import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeMedia } from '../support/audio.ts';
import { fileWith, newFolder, SAMPLE } from '../support/paths.ts';
import { clickWord, linesIn, saved } from '../support/window.ts';
import { expectAccessible, openSample, untilIdle, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();
const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
const downloaded = async (page, act) => (await Promise.all([page.waitForEvent('download'), act()]))[0];

test('a passage goes off the record, a speaker under a pseudonym, and the export is as its preview', async () => {
  const { page } = await openSample(open, { clickPlays: false });
  await clickWord(page, 'basement');
  await button(page, 'Off the record').click();
  await page.locator('.withheld').first().waitFor();
  await button(page, 'More').nth(1).click();
  await page.getByRole('menuitem', { name: 'Pseudonym…' }).click();
  await page.keyboard.type('Source A\n');
  await button(page, 'Sound and timecode').click();
  await page.getByLabel('Start timecode').fill('00:59:58;00');
  await expectAccessible(page, 'sound and timecode');
  await button(page, 'Apply').click();
  await page.locator('.when', { hasText: /^01:00:03;\d\d$/ }).waitFor();

  await page.keyboard.press('Control+Shift+e');
  await button(page, 'CSV').click();
  await page.getByLabel('Times').selectOption('timecode');
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect.poll(() => preview.textContent()).toMatch(/01:00:03;\d\d,.*,Source A,/);
  await expectAccessible(page, 'export');
  const shown = await preview.textContent();
  const file = await downloaded(page, () => button(page, 'Export .csv').click());
  expect([file.suggestedFilename(), readFileSync(await file.path(), 'utf8')]).toEqual(['sample.csv', shown]);
  expect(shown).not.toContain('basement');

  await clickWord(page, 'winter');
  await button(page, 'Save a clip').click();
  const clip = await downloaded(page, () => page.getByRole('menuitem', { name: 'WAV' }).click());
  expect(clip.suggestedFilename()).toMatch(/^sample 00\.00\.05-00\.00\.1[01]\.wav$/);
});

test('a transcript is imported with its bad rows named, and undone', async () => {
  const { page } = await openSample(open);
  const before = await linesIn(page);
  await button(page, 'Import a transcript').click();
  await page
    .locator('dialog input[type=file]')
    .setInputFiles(fileWith('b.csv', 'start,end,speaker,text\n1,4,Ann,Hello there\n9,8,Bo,Lost\n'));
  await expectAccessible(page, 'import');
  await button(page, 'Import').click();
  await page.getByText('line 3: it ends before it starts').waitFor();
  await expect.poll(() => linesIn(page)).toEqual(['Hello there']);
  await button(page, /^Undo/).click();
  await saved(page);
  await expect.poll(() => linesIn(page)).toEqual(before);
});

test('a call arrives in a watched folder, its channels become the speakers, and the project is exported', async () => {
  const backEnd = await useBackEnd();
  const [inbox, out] = [newFolder(), newFolder()];
  const page = await open(backEnd.address);
  await button(page, 'Watch a folder').click();
  await page.keyboard.type(`${inbox}\n`);
  const graph = "asplit[a][b];[a]volume=0:enable='lt(t,11)'[l];[b]volume=0:enable='gt(t,11)'[r];[l][r]amerge";
  copyFileSync(makeMedia('call.wav', ['-i', SAMPLE, '-filter_complex', graph]), join(inbox, 'call.wav'));
  await button(page, /^call/).first().click();
  await untilIdle(backEnd);
  await button(page, 'Choose the channels').click();
  await page.getByLabel('Channel').selectOption('each');
  await page.getByLabel('Transcribe again, in place').check();
  await button(page, 'Apply').click();
  await expect
    .poll(() => page.locator('.who').allTextContents(), { timeout: 60_000 })
    .toEqual(['Speaker 2', 'Speaker 1']);

  await page.keyboard.press('Control+Shift+h');
  await button(page, 'Export all').click();
  await button(page, 'SRT').click();
  await expectAccessible(page, 'export all');
  await page.getByLabel('Folder', { exact: true }).fill(out);
  await page.keyboard.press('Enter');
  await page.getByText('Exported: 1').waitFor();
  expect(readdirSync(out)).toEqual(['call.docx', 'call.provenance.json', 'call.srt']);
});
