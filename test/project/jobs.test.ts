import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeSpeaker } from '../../core/editing/speakers.ts';
import { Project } from '../../main/project/project.ts';
import { makeMedia } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { textIn, timed } from '../support/drafts.ts';
import { newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';
import { sampleProject, untilIdle, useBackEnd } from '../support/workstation.ts';

const states = async (backEnd) =>
  (await backEnd.call('library')).jobs.map(({ recordingId, state }) => `${recordingId} ${state}`);

test('a folder is queued, steered and transcribed, and a bad file stops no other', async () => {
  const shelf = newFolder();
  mkdirSync(join(shelf, 'box 2'));
  writeFileSync(join(shelf, 'a broken.mp3'), 'not audio');
  for (const name of ['notes.txt', '._b #1.OPUS']) writeFileSync(join(shelf, name), 'x');
  copyFileSync(SAMPLE, join(shelf, 'b #1.OPUS'));
  copyFileSync(makeMedia('half.wav', ['-i', SAMPLE, '-t', '11']), join(shelf, 'box 2', '取材.wav'));
  const backEnd = await useBackEnd();
  const steer = (action, ...jobIds) => backEnd.call('steerJobs', { action, jobIds });
  const added = await backEnd.call('addMedia', { paths: [shelf, join(shelf, 'gone.wav')] });
  expect(added).toMatchObject({
    recordingIds: [1, 2, 3],
    problems: [expect.stringMatching(/gone.wav: no such file/)],
  });

  await expect
    .poll(() => states(backEnd), { timeout: 30_000, interval: 10 })
    .toEqual(['1 failed', '2 running', '3 queued']);
  await steer('pause', 2, 3);
  await backEnd.call('moveJob', { jobId: 3, beforeJobId: 2 });
  await steer('resume', 2, 3);
  expect(await states(backEnd)).toEqual(['1 failed', '3 running', '2 queued']);
  await steer('cancel', 3);
  await untilIdle(backEnd);
  expect(await states(backEnd)).toEqual(['1 failed', '3 cancelled']);

  copyFileSync(makeMedia('mended.mp3', ['-i', SAMPLE, '-t', '5']), join(shelf, 'a broken.mp3'));
  await steer('resume', 1, 3);
  await untilIdle(backEnd);
  expect(await states(backEnd)).toEqual([]);
  for (const id of [1, 2, 3]) expect(textIn(await backEnd.draft(id))).toMatch(/^Good morning/);
  expect(await backEnd.call('addMedia', { paths: [shelf] })).toMatchObject({
    recordingIds: [],
    alreadyThere: 3,
  });

  await backEnd.call('deleteRecording', { recordingId: 2 });
  expect(readdirSync(join(backEnd.project, 'playback-cache')).sort()).toEqual(['1', '3']);
  expect(existsSync(join(shelf, 'b #1.OPUS'))).toBe(true);
});

test('a resumed job hears only the chunks that are left, and gives the text of an unbroken one', async () => {
  const long = makeMedia('long.flac', ['-stream_loop', '15', '-i', makeMedia('once.wav', ['-i', SAMPLE])]);
  const backEnd = await useBackEnd({}, { model: TINY_ID, language: 'en' });
  await backEnd.call('addMedia', { paths: [long] });
  await expect
    .poll(async () => textIn(await backEnd.draft()), { timeout: 100_000, interval: 20 })
    .not.toBe('');
  await backEnd.stop('SIGKILL');

  // A changed checkpoint shows in the result only if its chunk is not heard again.
  const project = new Project(backEnd.project);
  const findings = project.findings(1);
  expect(findings.has(`chunk ${findings.get('plan').length - 1}`)).toBe(false);
  const chunk = findings.get('chunk 0');
  findings.set('chunk 0', { ...chunk, words: chunk.words.with(0, { ...chunk.words[0], text: ' Kept' }) });
  project.close();

  const run = async (...options) =>
    JSON.parse(
      (
        await tapescript([
          'transcribe',
          long,
          '--model',
          TINY_ID,
          '--language',
          'en',
          '--format',
          'json',
          ...options,
        ])
      ).stdout,
    );
  expect(await run('--project', backEnd.project)).toEqual({ ...(await run()), origin: undefined });
  const again = await useBackEnd({ project: backEnd.project });
  expect(await states(again)).toEqual([]);
  expect(timed(await again.call('machineDraft', { recordingId: 1 }))[0]).toMatch(/^Kept /);
});

test('a project moves with its media, and moved media is relinked by content', async () => {
  const [desk, stick, elsewhere] = [newFolder(), join(newFolder(), 'stick'), newFolder()];
  const media = makeMedia('tape.wav', ['-i', SAMPLE]);
  copyFileSync(media, join(desk, 'tape.wav'));
  await tapescript([
    'transcribe',
    join(desk, 'tape.wav'),
    '--model',
    TINY_ID,
    '--project',
    join(desk, 'project'),
  ]);
  cpSync(desk, stick, { recursive: true });
  rmSync(desk, { recursive: true });
  rmSync(join(stick, 'project/playback-cache'), { recursive: true });

  const backEnd = await useBackEnd({ project: join(stick, 'project') });
  const recording = async () => (await backEnd.call('library')).recordings[0];
  expect(await recording()).toMatchObject({ isMissing: false, path: join(stick, 'tape.wav') });
  const prepared = () => backEnd.call('prepare', { recordingId: 1, copy: 'sound' });

  renameSync(join(stick, 'tape.wav'), join(elsewhere, 'renamed.wav'));
  copyFileSync(
    makeMedia('same size.wav', ['-i', SAMPLE, '-af', 'volume=0.5']),
    join(elsewhere, 'a decoy.wav'),
  );
  expect(await recording()).toMatchObject({ isMissing: true });
  await expect.poll(prepared).toMatchObject({ state: 'failed', reason: expect.stringContaining('Relink') });
  expect(await backEnd.call('relinkMedia', { paths: [elsewhere] })).toMatchObject({
    recordingIds: [],
    relinkedIds: [1],
  });
  expect(await recording()).toMatchObject({ isMissing: false, path: join(elsewhere, 'renamed.wav') });
  await expect.poll(prepared, { timeout: 20_000 }).toEqual({ state: 'ready' });
});

test('a voice that has a name is suggested in another recording, and a stranger gets none', async () => {
  const project = new Project(await sampleProject());
  project.drafts.change(1, 'speaker', (draft) => changeSpeaker(draft, 2, { name: 'John' }));
  project.close();
  const backEnd = await useBackEnd({ project: project.folder });
  await backEnd.call('addMedia', {
    paths: [makeMedia('later.mp3', ['-ss', '5', '-i', SAMPLE, '-ar', '22050'])],
  });
  await untilIdle(backEnd);
  expect((await backEnd.draft(2)).speakers).toHaveLength(2);
  expect(await backEnd.call('suggestNames', { recordingId: 2 })).toEqual([
    { speakerId: 1, name: 'John', recordingName: 'sample' },
  ]);
});

test('the command line imports into a project and searches it', async () => {
  const project = await sampleProject();
  const other = makeMedia('other.wav', ['-i', SAMPLE, '-t', '2']);
  expect(await tapescript(['import', SAMPLE, other, 'gone.wav', '--project', project])).toMatchObject({
    code: 1,
    lines: [
      expect.stringMatching(/^error: .*gone.wav: no such file/),
      '1 added, 0 relinked, 1 already there.',
    ],
  });
  expect((await tapescript(['search', 'the', 'BASEMENT', '--project', project])).stdout).toMatch(
    /^sample\t00:00:15\.\d{3}\tSpeaker 2\tMost of them .*\n$/,
  );
  expect(await tapescript(['search', 'x', '--project', newFolder()])).toMatchObject({
    code: 1,
    lines: [expect.stringContaining('is not a project')],
  });
  expect(await tapescript(['trancsribe'])).toMatchObject({
    code: 2,
    lines: [expect.stringContaining("unknown command 'trancsribe'")],
  });
});
