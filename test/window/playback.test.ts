import { expect, test } from 'vitest';
import { makeMedia } from '../support/audio.ts';
import { SAMPLE } from '../support/paths.ts';
import { clickWord, pointOf } from '../support/window.ts';
import { openSample, untilIdle, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();

const sound = (page) =>
  page.evaluate(() => ({
    timeMs: 1000 * window.sound.currentTime,
    paused: window.sound.paused,
    rate: window.sound.playbackRate,
    keepsPitch: window.sound.preservesPitch,
  }));
const seeks = (page) => page.evaluate(() => window.seeks);
const until = (read) => expect.poll(read, { timeout: 15_000, interval: 30 });

test('a click plays from its word, and the light follows the sound', async () => {
  const { backEnd, page } = await openSample(open);
  const { text, words } = (await backEnd.draft()).paragraphs[3];
  const wordOf = (wanted) => words.find(({ from, to }) => text.slice(from, to).startsWith(wanted));
  await clickWord(page, 'still');
  expect((await seeks(page)).at(-1)).toBe(wordOf('still').startMs);
  await until(async () => (await sound(page)).timeMs).toBeGreaterThan(wordOf('Nobody').startMs);
  await page.keyboard.press('F4');
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  const { timeMs } = await sound(page);
  const spoken = words.findLast(({ startMs }) => startMs <= Math.round(timeMs));
  const { x, y } = await pointOf(page, text.slice(spoken.from, spoken.to));
  await until(async () => {
    const light = await page.locator('.spoken').boundingBox();
    return light.x < x && x < light.x + light.width && light.y < y && y < light.y + light.height;
  }).toBe(true);

  await page.keyboard.press('F4');
  expect((await seeks(page)).at(-1)).toBeCloseTo(timeMs - 1500, -1);
  await page.keyboard.press('F1');
  expect((await seeks(page)).at(-1)).toBeLessThan(timeMs - 3000);
});

test('speed, loop, silence, pedal and typing steer the sound', async () => {
  const { backEnd, page } = await openSample(open);
  const { paragraphs } = await backEnd.draft();
  await page.getByLabel('Speed').selectOption('3');
  await clickWord(page, 'happened');
  await page.keyboard.press('Control+Shift+l');
  await until(
    async () => (await seeks(page)).filter((timeMs) => timeMs === paragraphs[2].startMs).length,
  ).toBeGreaterThan(2);
  expect(await sound(page)).toMatchObject({ rate: 3, keepsPitch: true });

  await page.getByLabel('Speed').selectOption('1');
  await clickWord(page, 'Good');
  await page.keyboard.type('x');
  expect(await sound(page)).toMatchObject({ paused: true });
  await until(() => sound(page)).toMatchObject({ paused: false });

  await page.keyboard.press('F4');
  await page.keyboard.down('F3');
  expect(await sound(page)).toMatchObject({ paused: false });
  await page.keyboard.up('F3');
  expect(await sound(page)).toMatchObject({ paused: true });
});

test('a video that the browser cannot play gets a copy, on the clock of its late sound', async () => {
  const video = makeMedia('tape.mkv', [
    ...[
      '-f',
      'lavfi',
      '-i',
      'testsrc=size=320x240:rate=25:duration=36',
      '-itsoffset',
      '12',
      '-i',
      makeMedia('sound.wav', ['-i', SAMPLE]),
    ],
    ...['-c:v', 'mpeg2video', '-c:a', 'mp2', '-ar', '48000'],
  ]);
  const backEnd = await useBackEnd();
  await backEnd.call('addMedia', { paths: [video] });
  await untilIdle(backEnd);
  const page = await open(`${backEnd.address}#1`);
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  await page.getByRole('button', { name: 'Skip silence' }).click();
  await page.keyboard.press('F4');
  await until(async () => (await seeks(page)).at(-1)).toBeCloseTo(12_250, -3);
  await clickWord(page, 'happened');
  await page.keyboard.press('F4');
  const picture = () =>
    page.locator('video').evaluate((video) => ({
      width: video.videoWidth,
      aheadS: Math.abs(video.currentTime - window.sound.currentTime).toFixed(1),
    }));
  await until(picture).toEqual({ width: 480, aheadS: '0.0' });
  expect((await sound(page)).timeMs).toBeCloseTo(23_800, -3);
});

test('a shortcut is remapped, and stays so', async () => {
  const { page } = await openSample(open);
  await page.keyboard.press('Control+/');
  await page.getByRole('button', { name: 'Add a key: Play or pause' }).click();
  await page.keyboard.press('Control+j');
  await page.getByText('Ctrl+J was taken from “Skip back”.').waitFor();
  await page.reload();
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  await page.keyboard.press('Control+j');
  expect(await sound(page)).toMatchObject({ paused: false });
});
