import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { timed } from '../support/drafts.ts';
import { clickWord, linesIn, saved } from '../support/window.ts';
import { openSample, untilIdle, useBrowser } from '../support/workstation.ts';

const open = useBrowser();
const openStill = () => openSample(open, { clickPlays: false });
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const stored = async (page, backEnd) => (await saved(page), backEnd.draft());

describe('typing', () => {
  test('splits, joins, pastes and replaces, and the words keep their times', async () => {
    const { backEnd, page } = await openStill();
    const [before, lines] = [await backEnd.draft(), await linesIn(page)];
    await clickWord(page, 'Nobody', 2);
    await press(page, 'ArrowLeft', 'Enter');
    expect((await linesIn(page)).slice(3, 5)).toEqual(lines[3].split(/ (?=Nobody)/));
    await press(page, 'Backspace');
    expect(await linesIn(page)).toEqual(lines);

    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      lines.join('\r\n\r\n').replace('winter', 'spring'),
    );
    await press(page, 'Control+a', 'Control+v', 'Control+f');
    await page.getByLabel('Find', { exact: true }).fill('the');
    await page.getByRole('button', { name: 'Whole words' }).click();
    await page.getByText('Results: 4').waitFor();
    await page.getByLabel('Replace with').fill('THE$&');
    await page.getByRole('button', { name: 'Replace all' }).click();
    const after = await stored(page, backEnd);
    expect(timed(after)).toEqual(
      timed(before).map((word) => word.replace('winter', 'spring').replace(/^the /, () => 'THE$& ')),
    );
    expect(after.paragraphs.map(({ speakerId }) => speakerId)).toEqual([1, 2, 1, 2, 1]);

    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('button', { name: 'TXT', exact: true }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Export .txt' }).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toContain('Speaker 2: I started in THE$& spring');
  });

  test('a Japanese conversion is one edit, during playback too, and fires no shortcut', async () => {
    const { backEnd, page } = await openSample(open, { pausesWhileTyping: false });
    const devTools = await page.context().newCDPSession(page);
    const compose = (text) =>
      devTools.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    const lines = await linesIn(page);
    await clickWord(page, 'radio', 2);
    for (const text of ['ら', 'らじ', 'らじお']) await compose(text).then(() => page.waitForTimeout(500));
    await press(page, 'F4', 'Control+2');
    await compose('ラジオ');
    await devTools.send('Input.insertText', { text: 'ラジオ' });
    const { paragraphs } = await stored(page, backEnd);
    expect(paragraphs[0]).toMatchObject({ speakerId: 1, text: lines[0].replace('radio', 'ラジオ') });
    expect(await page.getByRole('button', { name: 'Pause' }).count()).toBe(1);
    await press(page, 'Control+z');
    await expect.poll(() => linesIn(page)).toEqual(lines);
  });

  test('a Bengali keyboard can rewrite its letters, and the caret steps over a conjunct', async () => {
    const { backEnd, page } = await openStill();
    await clickWord(page, 'radio', 2);
    // As Avro does: it types a letter, takes signs back, and types them anew.
    for (const step of ['ম', 'ু', 'ক', 'ত', 'Backspace', '্ত', 'ই', 'Backspace', 'ি'])
      await (step === 'Backspace' ? press(page, step) : page.keyboard.insertText(step));
    await press(page, 'ArrowLeft');
    await page.keyboard.insertText('|');
    expect((await stored(page, backEnd)).paragraphs[0].text).toContain(' মু|ক্তি ');
    await press(page, 'Delete');
    expect((await stored(page, backEnd)).paragraphs[0].text).toContain(' মু| ');
  });
});

test('an earlier state and the machine’s text are shown, and restored', async () => {
  const { backEnd, page } = await openStill();
  const machine = await linesIn(page);
  for (const [old, word] of [
    ['radio', 'railway'],
    ['winter', 'summer'],
  ]) {
    await clickWord(page, old, 2);
    await page.keyboard.type(word);
  }
  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('button', { name: /radio railway/ }).click();
  await expect
    .poll(() => page.locator('.differs').allTextContents())
    .toEqual([expect.stringMatching(/^winter/)]);
  await clickWord(page, 'winter');
  await page.keyboard.type('x');
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  expect((await stored(page, backEnd)).paragraphs.map(({ text }) => text)).toEqual(
    machine.with(0, machine[0].replace('radio', 'railway')),
  );
  await page.getByRole('button', { name: 'The machine’s text' }).click();
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  expect((await stored(page, backEnd)).paragraphs.map(({ text }) => text)).toEqual(machine);
});

test('speakers are added, given a selection, merged and regrouped around what was assigned', async () => {
  const { backEnd, page } = await openStill();
  const speakers = async () => (await stored(page, backEnd)).paragraphs.map(({ speakerId }) => speakerId);
  await page.getByRole('button', { name: 'Add a speaker' }).click();
  await clickWord(page, 'Good', 2);
  await press(page, 'Control+3');
  expect(await speakers()).toEqual([3, 1, 2, 1, 2, 1]);
  await page.getByRole('button', { name: 'More' }).nth(1).click();
  await press(page, 'ArrowDown', 'Enter');
  expect(await speakers()).toEqual([3, 1, 1, 1, 1, 1]);
  await clickWord(page, 'winter', 2);
  await page.keyboard.type('summer');
  await page.getByLabel('Number of speakers').fill('2');
  await page.getByRole('button', { name: 'Regroup' }).click();
  await page.getByText('Voices found: 2').waitFor();
  const [own, ...others] = await speakers();
  expect([own, ...others.map((id) => id === others[0])]).toEqual([3, true, false, true, false, true]);
  expect((await linesIn(page))[2]).toContain('summer');
});

test('edges are dragged on the waveform', async () => {
  const { backEnd, page } = await openStill();
  const before = await backEnd.draft();
  const box = await page.getByRole('img', { name: 'Waveform' }).boundingBox();
  async function drag(y, fromMs, toMs) {
    await page.mouse.move(box.x + (box.width * fromMs) / 8000, box.y + y);
    await page.mouse.down();
    await page.mouse.move(box.x + (box.width * toMs) / 8000, box.y + y, { steps: 4 });
    await page.mouse.up();
    return stored(page, backEnd);
  }
  const { endMs } = before.paragraphs[0].words.at(-1);
  expect((await drag(84, endMs, endMs + 200)).paragraphs[0].words.at(-1).endMs).toBeCloseTo(
    endMs + 200,
    -1.5,
  );
  const turn = before.turns.findLast(({ speakerId, startMs }) => speakerId === 1 && startMs < 5000);
  const { paragraphs } = await drag(106, turn.endMs, before.paragraphs[1].words[1].endMs);
  expect(paragraphs.slice(0, 2).map(({ text }) => text)).toEqual([
    expect.stringMatching(/\? I started$/),
    expect.stringMatching(/^in the/),
  ]);
});

test('a passage is transcribed again, and corrections elsewhere stay', async () => {
  const { backEnd, page } = await openStill();
  await clickWord(page, 'radio', 2);
  await page.keyboard.type('railway');
  await clickWord(page, 'basement', 2);
  await page.keyboard.type('nonsense');
  await press(page, 'Control+Shift+x');
  await page.getByRole('button', { name: 'Transcribe', exact: true }).click();
  await expect
    .poll(async () => (await linesIn(page))[3], { timeout: 60_000 })
    .toMatch(/^Most of them .* basement/);
  await untilIdle(backEnd);
  const { paragraphs } = await stored(page, backEnd);
  expect(paragraphs[0].text).toContain('railway');
  expect(paragraphs.map(({ speakerId }) => speakerId)).toEqual([1, 2, 1, 2, 1]);
});

test('a quote is highlighted, noted, checked, copied and found again', async () => {
  const { backEnd, page } = await openStill();
  await clickWord(page, 'happened');
  await press(page, 'Control+b', 'Control+d');
  await page.getByLabel('Note').fill('For the lead');
  await page.getByRole('button', { name: 'Copy with speaker and time' }).click();
  await page.getByText('Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    `“${(await linesIn(page))[2]}” — Speaker 1, sample, 00:00:11`,
  );
  expect((await stored(page, backEnd)).marks.map(({ kind, note }) => `${kind} ${note}`).sort()).toEqual([
    'checked ',
    'quote For the lead',
  ]);

  await press(page, 'Control+Shift+h');
  await page.getByText(/^1\d% checked/).waitFor();
  await press(page, 'Control+Shift+f');
  await page.keyboard.type('NOBODY has list');
  await page.locator('mark', { hasText: 'Nobody has listened' }).waitFor();
  await press(page, 'Enter');
  await expect.poll(() => page.getByRole('timer').textContent()).toMatch(/^0:16/);
  await expect.poll(() => page.evaluate(() => String(getSelection()))).toBe('Nobody');
});
