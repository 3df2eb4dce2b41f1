import { expect, test } from 'vitest';
import { makeMedia, SAMPLE_TURNS } from '../support/audio.ts';
import { SAMPLE } from '../support/paths.ts';
import { linesIn, saved } from '../support/window.ts';
import { expectAccessible, untilIdle, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();

test('a transcript is attached, checked, and learnt from', async () => {
  const backEnd = await useBackEnd();
  await backEnd.call('addMedia', { paths: [makeMedia('talk.wav', ['-stream_loop', '2', '-i', SAMPLE])] });
  const page = await open(`${backEnd.address}#1`);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const said = SAMPLE_TURNS.map(
    ({ speaker, text }) => `${speaker}: ${text.replace('basement', 'baysmunt')}\n`,
  ).join('');
  await button('Import a transcript').click();
  await page
    .locator('dialog input[type=file]')
    .setInputFiles({ name: 'typed.txt', mimeType: 'text/plain', buffer: Buffer.from(said.repeat(3)) });
  await button('Import').click();
  await page.getByText('a job will find them').waitFor();
  await untilIdle(backEnd);
  await expect.poll(async () => (await linesIn(page)).join()).toContain('baysmunt');
  expect((await backEnd.draft()).speakers.map(({ name }) => name)).toEqual(['ljspeech', 'john']);

  await page.locator('.cm-content').focus();
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Control+d');
  await saved(page);
  await page.keyboard.press('Control+Shift+h');
  await button('Learn from my corrections').click();
  await page.getByText(/Checked: 1:0\d/).waitFor();
  await button('Start learning').click();
  const verdict = page.getByText('Errors in passages that it did not learn from');
  await verdict.waitFor({ timeout: 150_000 });
  await expectAccessible(page, 'learning');
  const { result } = await backEnd.call('learning');
  const isKept = (await backEnd.call('models')).some(({ id }) => id === 'local/learnt-1');
  expect([isKept, await button('Use it for new recordings').count()]).toEqual(
    result.after < result.before ? [true, 1] : [false, 0],
  );
});
