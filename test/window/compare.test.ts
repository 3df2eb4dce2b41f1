import { expect, test } from 'vitest';
import { SAMPLE_TURNS } from '../support/audio.ts';
import { clickWord, linesIn, saved } from '../support/window.ts';
import { expectAccessible, openSample, useBrowser } from '../support/workstation.ts';

const open = useBrowser();

test("the corrected text is compared with the machine's and an annotator's, and either side is taken", async () => {
  const { page, backEnd } = await openSample(open, { clickPlays: false });
  await clickWord(page, 'basement', 2);
  await page.keyboard.type('cellar');
  await page.getByRole('button', { name: 'Compare' }).click();
  const marks = page.getByRole('list', { name: 'Differences' }).locator('mark');
  await expect
    .poll(() => marks.allTextContents())
    .toEqual([/^cellar/, /^basement/].map((word) => expect.stringMatching(word)));
  await page.getByText('1 changed, 0 lost, 0 added').waitFor();
  await expectAccessible(page, 'compare');

  await page.keyboard.press('ArrowDown');
  await page.waitForFunction(() => !window.sound.paused);
  const text = async () => (await linesIn(page)).join(' ');
  await page.keyboard.press('ArrowRight');
  await expect.poll(text).toContain('basement');
  await page.keyboard.press('ArrowLeft');
  await expect.poll(text).toContain('cellar');

  const turns = SAMPLE_TURNS.map(
    ({ startMs, endMs, speaker }, index) =>
      `${startMs / 1000},${endMs / 1000},${index === 1 ? '<b>Guest' : speaker}\n`,
  );
  const file = {
    name: 'second.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from(`start_time,end_time,speaker_id\n${turns.join('')}`),
  };
  await page.locator('dialog input[type=file]').setInputFiles(file);
  await page.getByRole('button', { name: '<b>Guest' }).first().click();
  await page.keyboard.press('Escape');
  await saved(page);
  await expect.poll(async () => (await backEnd.draft()).speakers.length).toBe(3);
});
