import { expect, test } from 'vitest';
import { Project } from '../../main/project/project.ts';
import { makeMedia } from '../support/audio.ts';
import { SAMPLE } from '../support/paths.ts';
import { spokenIn, storeTranscript } from '../support/projects.ts';
import { linesIn, newHome, saved } from '../support/window.ts';
import { expectAccessible, sampleProject, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();

/** The sample, and a recording whose file is missing, with something of everything to review. */
async function projectWith(name, ...lines) {
  const project = new Project(await sampleProject());
  const transcript = spokenIn('bn', ...lines);
  transcript.paragraphs[0].words[0].probability = 0.2;
  storeTranscript(project, name, {
    ...transcript,
    durationMs: 20_000,
    doubts: [{ kind: 'no-text', text: '', startMs: 12_000, endMs: 14_000 }],
  });
  project.close();
  return project.folder;
}

test.each([
  ['en', 'light'],
  ['bn', 'dark'],
  ['ja', 'light'],
])('axe finds no fault on any screen in %s, %s', async (locale, theme) => {
  const welcome = await open((await useBackEnd({ home: newHome([]) }, { locale, theme })).address);
  await welcome.locator('.welcome').waitFor();
  await expectAccessible(welcome, 'welcome');

  const backEnd = await useBackEnd(
    { project: await projectWith('সাক্ষাৎকার', 'আপনি কবে শুরু করেন?', 'यह गलत है।') },
    { locale, theme },
  );
  await backEnd.call('addMedia', { paths: [makeMedia('waits.wav', ['-i', SAMPLE])] });
  const page = await open(backEnd.address);
  await page.locator('#needed').waitFor();
  expect(await page.locator('html').getAttribute('lang')).toBe(locale);
  await expectAccessible(page, 'library');
  for (const index of [0, 1, 2, 3]) {
    await page.locator('header > button').nth(index).click();
    if (index === 0) await page.keyboard.type('tape').then(() => page.locator('mark').first().waitFor());
    await expectAccessible(page, `dialog ${index}`);
    await page.keyboard.press('Escape');
  }
  await page.locator('header > button').nth(3).click();
  await page.locator('dialog .link').last().click();
  await page.locator('summary', { hasText: 'ffmpeg' }).click();
  await page.getByText('General Public License').waitFor();
  await expectAccessible(page, 'licences');
  await page.keyboard.press('Escape');

  await page.goto(`${backEnd.address}#1`);
  await page.locator('canvas').first().waitFor();
  for (const key of ['Control+f', 'Control+i', 'Control+d', 'Control+e']) await page.keyboard.press(key);
  await expectAccessible(page, 'editor');
  for (const key of ['Escape', 'Control+b']) await page.keyboard.press(key);
  await expectAccessible(page, 'quotes');
  await page.locator('#tab-History').click();
  await page.locator('#panel button.entry').nth(1).click();
  await page.locator('.banner').waitFor();
  await expectAccessible(page, 'history');

  await page.goto(`${backEnd.address}#2`);
  await page.locator('.waiting .failure').waitFor();
  await page.keyboard.press('Alt+ArrowDown');
  await expectAccessible(page, 'review');
});

test('the review queue is worked through by keyboard', async () => {
  const backEnd = await useBackEnd({ project: await projectWith('tape', 'আপনি কবে শুরু করেন?', 'यह गलत है।') });
  const page = await open(`${backEnd.address}#2`);
  await page.getByRole('tab', { name: 'Review 3' }).waitFor();
  await page.keyboard.press('Alt+ArrowDown');
  await page.keyboard.press('Alt+Enter');
  await page.keyboard.insertText('গত বছর।');
  await page.getByRole('tab', { name: 'Review 1' }).waitFor();
  await page.keyboard.press('Alt+ArrowDown');
  await page.getByRole('button', { name: 'Type it yourself' }).press('Enter');
  await page.keyboard.insertText('ধন্যবাদ।');
  await page.getByRole('button', { name: 'Unsure speaker 1', exact: true }).waitFor();
  await page.keyboard.press('Control+1');
  await page.getByText('Nothing is left to review').waitFor();
  await saved(page);
  expect((await backEnd.draft(2)).paragraphs.map(({ text, startMs }) => `${startMs} ${text}`)).toEqual([
    '500 আপনি কবে শুরু করেন?',
    '2700 গত বছর।',
    '12000 ধন্যবাদ।',
  ]);
});

test('markup in a transcript, a name, a note or a file name is text', async () => {
  const markup = '<img src=x onerror=alert(1)><b>{name}$&';
  const backEnd = await useBackEnd({ project: await projectWith(markup, `See ${markup}`) });
  await backEnd.call('addMedia', {
    paths: [makeMedia(`${markup}.wav`, ['-f', 'lavfi', '-i', 'anullsrc', '-t', '1'])],
  });
  const page = await open(`${backEnd.address}#2`);
  const expectOnlyText = async (count) => {
    await expect.poll(() => page.getByText(markup).count()).toBeGreaterThanOrEqual(count);
    expect(await page.locator('img[src=x], b').count()).toBe(0);
  };
  await page.getByLabel('Name of Speaker 1').fill(markup);
  expect(await linesIn(page)).toEqual([`See ${markup}`]);
  await page.keyboard.press('Control+b');
  await page.getByLabel('Note').fill(markup);
  await expectOnlyText(5);
  await page.getByRole('tab', { name: 'History' }).click();
  await expectOnlyText(5);
  await page.keyboard.press('Control+Shift+h');
  await expectOnlyText(3);
  await page.keyboard.press('Control+Shift+f');
  await page.keyboard.type('see');
  await expectOnlyText(6);
});
