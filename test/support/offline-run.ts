// A whole first day on a machine that has never been online: tsx test/support/offline-run.ts PACK
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, SAMPLE } from './paths.ts';
import { clickWord, dropFiles, launchBrowser, openWindow, saved, startBackEnd } from './window.ts';

const backEnd = await startBackEnd({ home: newFolder(), project: join(newFolder(), 'project') });
const browser = await launchBrowser();
try {
  const page = await openWindow(browser, backEnd.address);
  page.setDefaultTimeout(90_000);
  await page.getByText('Models are needed').waitFor();
  await dropFiles(page, process.argv[2], SAMPLE);
  await page.getByText('0% checked').waitFor();
  await page.getByRole('button', { name: /^sample/ }).click();
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  await clickWord(page, 'basement', 2);
  await page.keyboard.type('cellar');
  await saved(page);
  await page.keyboard.press('Control+Shift+f');
  await page.keyboard.type('the cell');
  await page.locator('dialog mark', { hasText: 'cellar' }).waitFor();
  const path = newFolder();
  await backEnd.call('exportProject', { path, formats: ['txt', 'pdf', 'docx', 'html'], options: {} });
  await backEnd.call('devices');
  console.log(readFileSync(join(path, 'sample.txt'), 'utf8'), page.faults);
} finally {
  await Promise.all([browser.close(), backEnd.stop()]);
}
