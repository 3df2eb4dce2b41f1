import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { findChromium } from './chromium.ts';
import { CLI, newFolder, SEGMENTATION, TINY } from './paths.ts';
import { editBetween } from '../../core/editing/edit.ts';
import { CLOSED_NETWORK } from '../../main/desktop/switches.ts';

/** A user's folder of their own, which has the given models and no preferences. */
export function newHome(models = [TINY, dirname(SEGMENTATION)]) {
  const home = newFolder();
  mkdirSync(join(home, 'models'));
  for (const model of models) symlinkSync(model, join(home, 'models', basename(model)), 'junction');
  return home;
}

/** The built back end, as `tapescript open --no-launch` runs it. */
export async function startBackEnd({ home, project, env = {}, port = 0, command = [process.execPath, CLI] }) {
  const child = spawn(
    command[0],
    [...command.slice(1), 'open', project, '--no-launch', '--port', String(port)],
    {
      env: { ...process.env, TAPESCRIPT_HOME: home, ...env },
    },
  );
  const closed = once(child, 'close');
  const errors = text(child.stderr);
  const [address] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    closed.then(async () => Promise.reject(new Error(await errors))),
  ]);
  const url = new URL(address);
  const token = url.searchParams.get('token');
  const stop = (signal = 'SIGTERM') => child.kill(signal) && closed;
  async function call(name, body = {}) {
    const response = await fetch(`${url.origin}/api/${name}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }
  return {
    address,
    token,
    port: Number(url.port),
    pid: child.pid,
    errors,
    call,
    stop,
    draft: async (recordingId = 1) => (await call('draft', { recordingId, sinceRevision: null })).draft,
    /** Stores an edit as a window would. Null if the draft had moved on. */
    async edit(recordingId, change) {
      const { draft, revision } = await call('draft', { recordingId, sinceRevision: null });
      const edit = editBetween(draft, change(draft));
      return call('edit', {
        recordingId,
        baseRevision: revision,
        windowId: 1,
        editId: 1,
        kind: 'typing',
        joinsLast: false,
        edit,
      });
    },
    /** As the desktop shell does after a crash. */
    again: () => startBackEnd({ home, project, port: url.port, env: { ...env, TAPESCRIPT_TOKEN: token } }),
  };
}

export const launchBrowser = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: [
      '--font-render-hinting=none',
      ...Object.entries(CLOSED_NETWORK).map(([name, value]) => `--${name}=${value}`),
    ],
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });

/** The player's element is not on the page. This keeps it as `window.sound`, with the times that it is sent to. */
function watchSound() {
  window.Audio = new Proxy(Audio, {
    construct(Element) {
      return (window.sound = new Element());
    },
  });
  const time = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, 'currentTime');
  window.seeks = [];
  Object.defineProperty(HTMLAudioElement.prototype, 'currentTime', {
    ...time,
    set(seconds) {
      window.seeks.push(Math.round(1000 * seconds));
      time.set.call(this, seconds);
    },
  });
}

/** `faults` gathers what the page throws, what its policy blocks, and any request beyond the back end. */
export async function openWindow(browser, address, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 850 },
    locale: 'en-GB',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => faults.push(error.stack || error.message));
  page.on(
    'console',
    (message) =>
      message.type() === 'error' &&
      !message.text().startsWith('Failed to load resource') &&
      faults.push(message.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== new URL(address).origin && faults.push(request.url()),
  );
  await page.addInitScript(watchSound);
  await page.goto(address);
  return Object.assign(page, { faults });
}

export const linesIn = (page) => page.locator('.cm-line').allTextContents();

export const saved = (page) => page.waitForSelector('[data-saved=true]');

/** The middle of some words on the screen. */
export const pointOf = (page, words) =>
  page.evaluate((words) => {
    const walker = document.createTreeWalker(document.querySelector('.cm-content'), NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    let offset = nodes
      .map((node) => node.data)
      .join('')
      .indexOf(words);
    if (offset < 0) throw new Error(`"${words}" is not on the screen`);
    offset += Math.floor(words.length / 2);
    const node = nodes.find(({ length }) => offset < length || ((offset -= length), false));
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    return { x: x + width / 3, y: y + height / 2 };
  }, words);

export async function clickWord(page, word, clickCount = 1) {
  const { x, y } = await pointOf(page, word);
  await page.mouse.click(x, y, { clickCount });
}

/** As from a file manager. */
export async function dropFiles(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}
