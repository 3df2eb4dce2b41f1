// Times the workstation in Chromium: npm run bench:window
import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { quantile, range } from '../../core/numbers.ts';
import { findFfmpeg } from '../../main/media/ffmpeg.ts';
import { Project } from '../../main/project/project.ts';
import { CLI, newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';
import { storeTranscript } from '../support/projects.ts';
import { launchBrowser, newHome, openWindow, saved, startBackEnd } from '../support/window.ts';
import { HOUR_MS, madeUpTranscript, random, VOCABULARIES } from './made-up.ts';
import { FORMAT_NAMES } from '../../core/formats/catalogue.ts';
import { promisify } from 'node:util';
import './scratch.ts';
import { statSync } from 'node:fs';
import { backUp } from '../../main/project/backups.ts';
import { backupsOf } from '../../main/project/folder.ts';

const RUNS = 5;
const TYPED =
  'and then we went back down to the river to look for the boats that had been left there '.repeat(3);

const summary = (values) =>
  Object.fromEntries(
    Object.entries({ median: 0.5, p95: 0.95, worst: 1 }).map(([name, at]) => [
      name,
      +quantile(values, at).toFixed(1),
    ]),
  );

async function repeat(measure, runs = RUNS) {
  const values = [];
  for (const run of range(runs)) values.push(await measure(run));
  return summary(values);
}

async function timed(work) {
  const startedMs = performance.now();
  await work();
  return performance.now() - startedMs;
}

/** From each event's time stamp to the end of the next frame's rendering, and to the store's answer. */
const watchEvents = (page, type) =>
  page.evaluate(`{
    window.latencies = { painted: [], stored: [] };
    window.onEvent?.abort();
    window.onEvent = new AbortController();
    const { signal } = onEvent;
    const waiting = [];
    addEventListener('${type}', ({ timeStamp }) => {
      waiting.push(timeStamp);
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => latencies.painted.push(performance.now() - timeStamp);
        port2.postMessage(0);
      });
    }, { capture: true, signal });
    const status = document.querySelector('[data-saved]');
    const observer = new MutationObserver(() => {
      if (status.dataset.saved === 'true') latencies.stored.push(...waiting.splice(0).map((at) => performance.now() - at));
    });
    observer.observe(status, { attributeFilter: ['data-saved'] });
    signal.onabort = () => observer.disconnect();
  }`);

async function latenciesOf(page, type, act) {
  await watchEvents(page, type);
  await act();
  await saved(page);
  await page.waitForTimeout(300);
  const { painted, stored } = await page.evaluate('latencies');
  return { painted: summary(painted), stored: summary(stored) };
}

/** At a fast typist's uneven pace, so that keys fall anywhere between two frames. */
const typing = (page) =>
  latenciesOf(page, 'keydown', async () => {
    for (const key of TYPED)
      await page.keyboard.press(key).then(() => page.waitForTimeout(50 + 90 * random()));
  });

const framesWhilePlaying = (page) =>
  page.evaluate(`new Promise((resolve) => {
    const times = [];
    const frame = (time) => {
      if (times.push(time) > 1 && time - times[0] > 20000) {
        const gaps = times.slice(1).map((each, index) => each - times[index]);
        resolve({ perSecond: +(1000 * gaps.length / (time - times[0])).toFixed(1), late: gaps.filter((gap) => gap > 25).length });
      } else requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  })`);

async function measureEditor(browser, backEnd, recordingId, durationMs, jobMedia) {
  const page = await openWindow(browser, backEnd.address);
  await page.getByRole('heading', { name: /^Recordings/ }).waitFor();
  const opening = await repeat(async () => {
    await page.evaluate(`location.hash = ''`);
    await page.waitForTimeout(1000);
    return page.evaluate(`new Promise((resolve) => {
      const startedMs = performance.now();
      location.hash = '${recordingId}';
      const look = () => document.querySelector('.cm-line') && document.querySelector('canvas') ? setTimeout(() => resolve(performance.now() - startedMs)) : requestAnimationFrame(look);
      look();
    })`);
  });
  const overview = await page.getByRole('slider').boundingBox();
  await page.mouse.click(overview.x + overview.width / 3, overview.y + 5);
  for (const key of ['Control+Shift+Enter', 'ArrowLeft']) await page.keyboard.press(key);
  await page.waitForTimeout(1000);
  const keystroke = await typing(page);

  await page.keyboard.press('F4');
  const frames = await framesWhilePlaying(page);
  await page.keyboard.press('F4');

  const rename = await latenciesOf(page, 'input', () =>
    page.getByLabel('Name of Speaker 2').pressSequentially('Rahima Khatun', { delay: 200 }),
  );
  const merges = [];
  while (merges.length < RUNS) {
    await page.getByRole('button', { name: 'More' }).first().click();
    merges.push(
      await latenciesOf(page, 'click', () =>
        page
          .getByRole('menuitem', { name: /^Merge/ })
          .first()
          .click(),
      ),
    );
    await page.getByRole('button', { name: /^Undo/ }).click();
    await page.waitForTimeout(1000);
  }
  const merge = Object.fromEntries(
    ['painted', 'stored'].map((name) => [name, summary(merges.map((each) => each[name].worst))]),
  );

  const comparing = await timed(async () => {
    await page.getByRole('button', { name: 'Compare' }).click();
    await page.getByRole('list', { name: 'Differences' }).locator('mark').first().waitFor();
  });
  await page.keyboard.press('Escape');

  const [jobRecordingId] = (await backEnd.call('addMedia', { paths: [jobMedia] })).recordingIds;
  while ((await backEnd.draft(jobRecordingId)).paragraphs.length === 0) await page.waitForTimeout(1000);
  await page.keyboard.press('Control+i');
  const keystrokeDuringJob = await typing(page);
  if ((await backEnd.call('library')).jobs.at(0)?.state !== 'running')
    throw new Error('The job ended too soon');
  await backEnd.call('steerJobs', {
    jobIds: (await backEnd.call('library')).jobs.map(({ id }) => id),
    action: 'dismiss',
  });
  if (page.faults.length > 0) throw new Error(page.faults.join('\n'));
  await page.context().close();
  return {
    minutes: durationMs / 60_000,
    opening,
    keystroke,
    frames,
    rename,
    merge,
    comparing,
    keystrokeDuringJob,
  };
}

function looped(durationMs) {
  const path = join(newFolder(), 'looped.mka');
  execFileSync(findFfmpeg(), [
    '-v',
    'error',
    '-stream_loop',
    '-1',
    '-i',
    once,
    '-t',
    String(durationMs / 1000),
    '-c',
    'copy',
    path,
  ]);
  return path;
}

const once = join(newFolder(), 'once.wav');
execFileSync(findFfmpeg(), ['-v', 'error', '-i', SAMPLE, '-ar', '16000', '-c:a', 'pcm_mulaw', once]);

/** From the command to the list of recordings, in a browser that is already running. */
async function measureLaunch(browser, project) {
  const [home, page] = [newHome(), await browser.newPage()];
  let backEnd;
  const launchMs = await timed(async () => {
    backEnd = await startBackEnd({ home, project });
    await page.goto(backEnd.address, { waitUntil: 'commit' });
    await page.waitForFunction(() => document.querySelector('#recordings'));
  });
  await Promise.all([page.close(), backEnd.stop()]);
  return launchMs;
}

/** The editor on one minute and on ten hours, in a project of 2,000 recordings and a thousand hours. All times are in milliseconds. */
async function measureAll(report) {
  const project = new Project(newFolder());
  project.database.write(() =>
    range(1998).forEach((index) =>
      storeTranscript(
        project,
        `tape ${index}`,
        madeUpTranscript(HOUR_MS / 2, ['en', 'en', 'bn', 'ja'][index % 4]),
      ),
    ),
  );
  const lengthsMs = [60_000, 10 * HOUR_MS];
  const ids = [];
  for (const durationMs of lengthsMs) {
    const { recordingId } = await project.sources.admit(looped(durationMs), () => undefined);
    ids.push(recordingId);
  }
  report({
    backUpMs: Math.round(await timed(() => backUp(project.folder))),
    mb: statSync(backupsOf(project.folder)[0]).size / 1e6,
  });
  const browser = await launchBrowser();
  report({ launch: await repeat(() => measureLaunch(browser, project.folder)) });
  const backEnd = await startBackEnd({ home: newHome(), project: project.folder });
  try {
    await backEnd.call('setPreferences', { model: TINY_ID, language: 'en' });
    for (const [index, recordingId] of ids.entries()) {
      const preparingMs = await timed(async () => {
        while ((await backEnd.call('prepare', { recordingId, copy: 'sound' })).state !== 'ready')
          await new Promise((resolve) => setTimeout(resolve, 100));
      });
      storeTranscript(project, 'long', madeUpTranscript(lengthsMs[index]), recordingId);
      report({
        preparingMs: Math.round(preparingMs),
        ...(await measureEditor(browser, backEnd, recordingId, lengthsMs[index], looped(HOUR_MS))),
      });
    }

    const exportsMs = {};
    for (const format of FORMAT_NAMES) {
      const parameters = [
        'export',
        project.recordings.get(ids[1]).path,
        '--project',
        project.folder,
        '--format',
        format,
        '--out',
        newFolder(),
      ];
      exportsMs[format] = Math.round(
        await timed(() => promisify(execFile)(process.execPath, [CLI, ...parameters])),
      );
    }
    report({ exportsMs });

    const queries = Object.entries(VOCABULARIES).flatMap(([language, words]) => {
      const phrase = (...ranks) => ranks.map((rank) => words[rank]).join(language === 'ja' ? '' : ' ');
      return [
        [...words[0]][0],
        [...words[9]].slice(0, 3).join(''),
        ...[0, 30, 3000, 49_000].map((rank) => words[rank]),
        phrase(0, 1),
        phrase(0, 2, 1, 0),
        phrase(0, 40_000, 1),
      ];
    });
    const searchesMs = [];
    for (const query of queries)
      searchesMs.push(await timed(() => backEnd.call('search', { query, limit: 50 })));
    report({
      queries: queries.length,
      search: summary(searchesMs),
      slowest: queries[searchesMs.indexOf(Math.max(...searchesMs))],
      library: await repeat(() => timed(() => backEnd.call('library'))),
      eraseMs: await timed(() => backEnd.call('deleteRecording', { recordingId: 1 })),
    });
  } finally {
    await Promise.all([browser.close(), backEnd.stop()]);
    project.close();
  }
}

await measureAll((figures) => console.dir(figures, { depth: 3, breakLength: 120 }));
