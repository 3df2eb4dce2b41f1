import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { linesOf } from '../../core/editing/lines.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { findFfmpeg } from '../../main/media/ffmpeg.ts';
import { openSqlite } from '../../main/project/database.ts';
import { newFolder, SAMPLE, TINY_ID } from './paths.ts';
import { leftovers, processesOf } from './processes.ts';
import { newHome, startBackEnd } from './window.ts';

const textOf = (draft) => linesOf(draft).join(' ');
const wordsOf = (draft) =>
  draft.paragraphs.flatMap(({ text, words }) =>
    words.map(({ from, to, startMs }) => `${text.slice(from, to)} ${startMs}`),
  );
const typing = (insert) => (draft) => replaceText(draft, [{ from: 0, to: 0, insert }]);

async function until(isSo, patienceMs) {
  for (const endMs = Date.now() + patienceMs; Date.now() < endMs; await setTimeout(30))
    if (await isSo()) return;
}

/**
 * Kills the back end or its engine at random moments, while a job runs and its text and another's are typed into.
 * Throws if an acknowledged edit is lost, the database is hurt, a finished text is not that of an unbroken job, or
 * anything is left behind.
 */
export async function survive(kills, random) {
  const [home, project, tape] = [newHome(), join(newFolder(), 'project'), join(newFolder(), 'tape.flac')];
  execFileSync(findFfmpeg(), ['-v', 'error', '-stream_loop', '7', '-i', SAMPLE, tape]);
  let backEnd = await startBackEnd({ home, project });
  const jobs = async () => (await backEnd.call('library')).jobs;
  const finish = () => until(async () => (await jobs()).length === 0, 120_000);
  const add = async (path) => (await backEnd.call('addMedia', { paths: [path] })).recordingIds[0];
  const tally = { backEndKills: 0, engineKills: 0, duringJobs: 0, edits: 0, jobsFinished: 0 };
  try {
    await backEnd.call('setPreferences', { model: TINY_ID, language: 'en' });
    const notesId = await add(SAMPLE);
    await finish();
    const startedMs = Date.now();
    let tapeId = await add(tape);
    await finish();
    const jobMs = Date.now() - startedMs;
    const unbroken = wordsOf(await backEnd.draft(tapeId));
    assert.ok(unbroken.length > 400);
    const acknowledged = new Map([[notesId, []]]);
    let serial = 0;

    async function checkTape() {
      const heard = wordsOf(await backEnd.draft(tapeId)).filter((word) => !/^w\d+x /.test(word));
      const spelt = (words) => words.map((word) => word.split(' ')[0]);
      assert.deepEqual(spelt(heard), spelt(unbroken));
      // A word that is typed before the first takes some of its time.
      assert.deepEqual(heard.slice(1), unbroken.slice(1));
    }

    for (let kill = 0; kill < kills; kill++) {
      if ((await jobs()).length === 0) {
        await checkTape();
        tally.jobsFinished += Number(kill > 0);
        await backEnd.call('deleteRecording', { recordingId: tapeId });
        acknowledged.delete(tapeId);
        acknowledged.set((tapeId = await add(tape)), []);
      }
      let isTyping = true;
      const typist = (async () => {
        while (isTyping) {
          const [id, word] = [random() < 0.5 ? notesId : tapeId, `w${++serial}x`];
          if (
            (await backEnd.draft(id)).paragraphs.length > 0 &&
            (await backEnd.edit(id, typing(`${word} `)))
          ) {
            acknowledged.get(id).push(word);
            tally.edits++;
          }
          await setTimeout(40 * random());
        }
      })().catch((error) => assert.ok(error instanceof TypeError, error));
      await setTimeout(jobMs * random());
      tally.duringJobs += (await jobs()).length;
      const engine = processesOf(home).find(({ command }) => command.includes('engine.js'));
      if (engine && random() < 0.4) {
        process.kill(engine.pid, 'SIGKILL');
        tally.engineKills++;
        await until(async () => (await jobs()).every(({ state }) => state !== 'running'), 20_000);
        isTyping = false;
        await typist;
        await backEnd.call('steerJobs', { jobIds: (await jobs()).map(({ id }) => id), action: 'resume' });
      } else {
        await backEnd.stop('SIGKILL');
        tally.backEndKills++;
        await typist;
        await until(() => leftovers(home, project).length === 0, 3000);
        assert.deepEqual(leftovers(home, project), []);
        backEnd = await startBackEnd({ home, project });
      }
      const sqlite = openSqlite(join(project, 'project.sqlite'));
      assert.equal(sqlite.pragma('integrity_check', { simple: true }), 'ok');
      assert.deepEqual(sqlite.pragma('foreign_key_check'), []);
      sqlite.close();
      assert.equal((await backEnd.call('library')).repair, null);
      for (const [id, words] of acknowledged) {
        const stored = textOf(await backEnd.draft(id)).match(/w\d+x/g) ?? [];
        const once = new Set(stored);
        assert.equal(once.size, stored.length);
        assert.deepEqual(
          words.filter((word) => !once.has(word)),
          [],
        );
      }
      // The notes would otherwise grow into one paragraph of thousands of words.
      if (acknowledged.get(notesId).length > 200) {
        await backEnd.edit(notesId, (draft) =>
          replaceText(draft, [{ from: 0, to: textOf(draft).indexOf('Good'), insert: '' }]),
        );
        acknowledged.set(notesId, []);
      }
    }
    await finish();
    await checkTape();
    tally.jobsFinished++;
    return tally;
  } finally {
    await backEnd.stop();
  }
}
