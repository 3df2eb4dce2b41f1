import {
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { range } from '../../core/numbers.ts';
import { backUp } from '../../main/project/backups.ts';
import { openSqlite } from '../../main/project/database.ts';
import { backupsOf } from '../../main/project/folder.ts';
import { MIGRATIONS } from '../../main/project/migrations.ts';
import { Project } from '../../main/project/project.ts';
import { search } from '../../main/project/search.ts';
import { tapescript } from '../support/cli.ts';
import { replace, textIn } from '../support/drafts.ts';
import { newFolder, SAMPLE, TINY_ID } from '../support/paths.ts';
import { filesIn } from '../support/processes.ts';
import { spokenIn, storeTranscript } from '../support/projects.ts';
import { dropFiles, linesIn } from '../support/window.ts';
import { expectAccessible, untilIdle, useBackEnd, useBrowser } from '../support/workstation.ts';

const open = useBrowser();
const lines = (word) =>
  range(60).map((index) => `The ${word} line ${index} goes on and on, so as to fill some pages of the file.`);
const retype = (project, id, old, insert) =>
  project.drafts.change(id, 'typing', (draft) => replace(draft, old, insert));

/** Three recordings with a backup. After it, each was corrected, and a fourth was added. */
function workedOn() {
  const project = new Project(newFolder());
  for (const name of ['first', 'second', 'third'])
    storeTranscript(project, name, spokenIn('en', ...lines(name)));
  backUp(project.folder);
  storeTranscript(project, 'fourth', spokenIn('en', ...lines('fourth')));
  for (const id of [1, 2, 3]) retype(project, id, 'goes', 'wanders');
  project.database.close();
  return { folder: project.folder, file: join(project.folder, 'project.sqlite') };
}

function ruinPageWith(file, text) {
  const bytes = readFileSync(file);
  const start =
    4096 *
    Math.floor(bytes.indexOf(`${text} goes on and on, so as to fill some pages of the file.[[`) / 4096);
  expect(start).toBeGreaterThan(0);
  writeFileSync(file, bytes.fill(0xff, start, start + 4096));
}

describe('a damaged database', () => {
  test.each([
    ['is overwritten', (file) => writeFileSync(file, Buffer.alloc(statSync(file).size, 7))],
    ['is emptied', (file) => truncateSync(file, 0)],
    ['is gone', (file) => rmSync(file)],
  ])('that %s comes back from its backup, and says so', async (_, harm) => {
    const { folder, file } = workedOn();
    harm(file);
    const { code, stdout, lines } = await tapescript(['search', 'second line 59', '--project', folder]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('second line 59 goes')]);
    expect(lines).toEqual([
      expect.stringMatching(/has been repaired. From the backup of .*: first, second, third\.$/),
    ]);
    expect((await tapescript(['search', 'third', '--project', folder])).lines).toEqual([]);
  });

  test('gives up only the recording that is hit, and never replaces a good backup', () => {
    const { folder, file } = workedOn();
    ruinPageWith(file, 'second line 30');
    const backup = readFileSync(backupsOf(folder)[0]);
    expect(() => backUp(folder)).toThrow(/damaged/);
    expect(readFileSync(backupsOf(folder)[0]).equals(backup)).toBe(true);

    const project = new Project(folder);
    expect(project.repair).toMatchObject({ older: ['second'], lost: [] });
    expect(search(project.database, 'wanders', 9).map(({ recordingName }) => recordingName)).toEqual([
      'first',
      'third',
    ]);
    expect(textIn(project.drafts.read(2))).toBe(lines('second').join('\n'));
    expect(textIn(project.drafts.read(4))).toBe(lines('fourth').join('\n'));
    project.drafts.step(3, 'undo');
    expect(textIn(project.drafts.read(3))).toBe(lines('third').join('\n'));
    expect(readdirSync(join(folder, 'backups')).join()).toContain('damaged-');
    project.close();
  });

  test('names what is in no backup', () => {
    const { folder, file } = workedOn();
    ruinPageWith(file, 'fourth line 30');
    expect(() => backUp(folder)).toThrow(/damaged/);
    const project = new Project(folder);
    expect(project.repair).toEqual({ backupAtMs: null, older: [], lost: ['fourth'] });
    project.close();
  });

  test('is found and repaired under an open window', async () => {
    const { folder, file } = workedOn();
    ruinPageWith(file, 'second line 30');
    const backEnd = await useBackEnd({ project: folder });
    const page = await open(`${backEnd.address}#1`);
    await page.getByText(/has been repaired.*missing from: second\./s).waitFor();
    await expectAccessible(page, 'repaired');
    expect((await linesIn(page))[0]).toContain('wanders');
    expect(textIn(await backEnd.draft(2))).toBe(lines('second').join('\n'));
  });
});

describe('deleting a recording', () => {
  const holders = (folder, needles) =>
    filesIn(folder).flatMap((path) =>
      needles
        .filter((needle) => readFileSync(path).includes(needle))
        .map((needle) => `${path}: ${needle.slice(0, 20)}`),
    );

  test('leaves no byte of its text, history, index, prints, sound or backups, and nothing was ever logged or shared', async () => {
    const backEnd = await useBackEnd({ project: workedOn().folder }, { model: TINY_ID });
    const { project, home } = backEnd;
    await dropFiles(
      await open(backEnd.address).then((page) =>
        page
          .getByText('fourth')
          .waitFor()
          .then(() => page),
      ),
      SAMPLE,
    );
    await expect.poll(async () => (await backEnd.call('library')).recordings.length).toBe(5);
    await untilIdle(backEnd);
    await backEnd.edit(5, (draft) => replace(draft, 'basement', 'xylophonist 秘密 গোপন'));
    await backEnd.edit(5, (draft) => replace(draft, 'xylophonist', 'quartermaster'));
    await backEnd.call('renameRecording', { recordingId: 5, name: 'Whistleblower' });
    backUp(project);
    const sqlite = openSqlite(join(project, 'project.sqlite'));
    const voices = JSON.parse(
      sqlite.prepare("SELECT value FROM findings WHERE name = 'voices'").pluck().get(),
    );
    sqlite.close();
    const needles = [
      // The index keeps only the ends of words that begin alike.
      ...[
        'asement',
        'ylophonist',
        'uartermaster',
        '秘',
        'গোপন',
        'Whistleblower',
        voices.prints[0].$floats.slice(0, 24),
      ],
      ...[SAMPLE, join(project, 'playback-cache/5/sound.webm')].map((path) =>
        readFileSync(path).subarray(5000, 5040),
      ),
    ];
    for (const needle of needles) expect(holders(project, [needle])).not.toEqual([]);
    if (process.platform !== 'win32')
      expect(filesIn(project).filter((path) => statSync(path).mode & 0o77)).toEqual([]);

    await backEnd.call('deleteRecording', { recordingId: 5 });
    expect(holders(project, needles)).toEqual([]);
    await expect.poll(() => backupsOf(project), { timeout: 10_000 }).toHaveLength(1);
    expect(await backEnd.call('search', { query: 'wanders', limit: 9 })).toHaveLength(3);
    await backEnd.stop();
    expect(holders(project, needles)).toEqual([]);
    expect(await backEnd.errors).toBe('');
    rmSync(join(home, 'models'), { recursive: true });
    expect(
      holders(
        home,
        needles.filter(({ length }) => length > 6),
      ),
    ).toEqual([]);
  });

  test('by a command does the same, and one that was cut short is finished at the next opening', async () => {
    const { folder } = workedOn();
    expect((await tapescript(['delete', 'second', '--project', folder])).code).toBe(0);
    expect(holders(folder, ['econd'])).toEqual([]);
    expect(backupsOf(folder)).toHaveLength(1);

    const project = new Project(folder);
    writeFileSync(join(folder, '.erasing'), '');
    project.recordings.delete(3);
    project.database.close();
    expect(holders(folder, ['third'])).not.toEqual([]);
    new Project(folder).close();
    expect(holders(folder, ['third'])).toEqual([]);
  });
});

test.each(MIGRATIONS.map((_, index) => index + 1))('a project stored in format %i opens whole', (version) => {
  const stored = fileURLToPath(new URL(`../fixtures/project-${version}`, import.meta.url));
  const folder = newFolder();
  cpSync(stored, folder, { recursive: true });
  chmodSync(join(folder, 'project.sqlite'), 0o644);
  const project = new Project(folder);
  const expected = JSON.parse(readFileSync(join(stored, 'expected.json'), 'utf8'));
  expect(project.recordings.list()).toMatchObject(expected.recordings);
  expect(project.jobs.list()).toMatchObject(expected.jobs);
  expect(project.drafts.read(1)).toMatchObject(expected.draft);
  expect(project.findings(1).get('voices').prints[0]).toBeInstanceOf(Float32Array);
  expect(search(project.database, '東京', 9)).toHaveLength(1);
  for (let step = 0; step < expected.steps; step++) project.drafts.step(1, 'undo');
  expect(textIn(project.drafts.read(1))).toBe(expected.machineText);
  if (process.platform !== 'win32') expect(statSync(join(folder, 'project.sqlite')).mode & 0o77).toBe(0);
  project.close();
});
