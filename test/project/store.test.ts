import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ChangeSet } from '@codemirror/state';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { REQUESTS } from '../../core/api/contract.ts';
import { draftOf } from '../../core/editing/draft.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { openSqlite } from '../../main/project/database.ts';
import { Project } from '../../main/project/project.ts';
import { search } from '../../main/project/search.ts';
import { typingIntent } from '../../renderer/editor/intents.ts';
import { DraftSync } from '../../renderer/editor/sync.ts';
import { conversation, expectLaws, rangeIn, replace, textIn } from '../support/drafts.ts';
import { newFolder } from '../support/paths.ts';
import { spokenIn, storeTranscript } from '../support/projects.ts';
import { anySteps, takeStep } from '../support/steps.ts';

const TALK = conversation('When did you start?', 'In the winter, after the flood.', 'Thank you.');

function newProject(folder = newFolder()) {
  const project = new Project(folder);
  onTestFinished(() => project.close());
  return project;
}

test('any edits are stored as made, and each state can be seen, undone and redone', () => {
  const project = newProject();
  const { drafts } = project;
  fc.assert(
    fc.property(anySteps, (steps) => {
      const id = storeTranscript(project, 'talk', TALK);
      const states = [drafts.read(id)];
      for (const step of steps) {
        const next = takeStep(states.at(-1), step);
        drafts.change(id, 'typing', () => next);
        expect(drafts.read(id)).toEqual(next);
        if (drafts.history.list(id, 99).length === states.length) states.push(next);
      }
      const entries = drafts.history.list(id, 99).reverse();
      for (const state of states.slice(0, -1).reverse()) {
        drafts.step(id, 'undo');
        expect(drafts.read(id)).toEqual(state);
      }
      expect(entries.map((entry) => drafts.readAt(id, entry.id))).toEqual(states.slice(1));
      for (const state of states.slice(1)) {
        drafts.step(id, 'redo');
        expect(drafts.read(id)).toEqual(state);
      }
      const found = search(project.database, '東京', Infinity).filter(
        ({ recordingId }) => recordingId === id,
      );
      expect(found).toHaveLength(textIn(states.at(-1)).match(/東[^\p{L}\n]*京/gu)?.length ?? 0);
    }),
    { numRuns: 40 },
  );
});

test('two windows and a job lose no keystroke, whatever the order and whichever answers get lost', async () => {
  const project = newProject();
  const { drafts } = project;
  const move = fc.record({
    who: fc.nat(2),
    turns: fc.nat(6),
    isLost: fc.nat(30).map((number) => number === 7),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(move, { maxLength: 25, size: 'max' }), async (moves) => {
      const id = storeTranscript(project, 'talk', { ...TALK, durationMs: 1e6 });
      let losesAnswer = false;
      async function call(name, body) {
        const request = REQUESTS[name].parse(JSON.parse(JSON.stringify(body)));
        const answer = name === 'edit' ? drafts.accept(request) : drafts.catchUp(request);
        if (!losesAnswer) return answer;
        losesAnswer = false;
        throw new Error('lost');
      }
      const windows = ['start', 'winter'].map((word) => {
        const { draft, ...state } = drafts.catchUp({ recordingId: id, sinceRevision: null });
        return { word, sync: new DraftSync(call, id, draft, state, { onForeign() {}, onStatus() {} }, 0) };
      });
      let appended = 0;
      for (const { who, turns, isLost } of moves) {
        losesAnswer ||= isLost;
        if (who === 2) {
          const [paragraph] = draftOf(conversation('More.')).paragraphs;
          const span = { startMs: 20_000 + 1000 * ++appended, endMs: 20_500 + 1000 * appended };
          drafts.change(id, 'typing', (draft) => ({
            ...draft,
            paragraphs: [
              ...draft.paragraphs,
              { ...paragraph, ...span, words: [{ ...paragraph.words[0], ...span }] },
            ],
          }));
        } else {
          const { word, sync } = windows[who];
          const changes = [
            { from: rangeIn(sync.draft, word).to, to: rangeIn(sync.draft, word).to, insert: 'x' },
          ];
          sync.change(
            'typing',
            typingIntent(
              sync.draft,
              replaceText(sync.draft, changes),
              ChangeSet.of(changes, textIn(sync.draft).length),
            ),
            true,
          );
          windows[who].word += 'x';
        }
        for (let turn = 0; turn < turns; turn++) await Promise.resolve();
      }
      for (const { sync } of [...windows, ...windows]) await (sync.hear(), sync.settle());
      const stored = drafts.read(id);
      expect(textIn(stored)).toBe(
        `When did you ${windows[0].word}?\nIn the ${windows[1].word}, after the flood.\nThank you.${'\nMore.'.repeat(appended)}`,
      );
      for (const { sync } of windows) expect(sync.draft).toEqual(stored);
      expectLaws(stored, stored);
    }),
    { numRuns: 60 },
  );
});

describe('search', () => {
  const project = new Project(newFolder());
  const english = storeTranscript(
    project,
    'en',
    spokenIn('en', 'The Café was "open" (late), AND we didn’t mind.', 'Cafeteria or NEAR it.'),
  );
  storeTranscript(project, 'bn', spokenIn('bn', 'কাল মুক্তিযুদ্ধের কথা হবে।', 'কিল কুল ভ\u09df ১৯৭১ র\u200d্যাব'));
  storeTranscript(project, 'ja', spokenIn('ja', '東京で取材しました。', 'ＮＨＫのラジオです。京都へ。'));
  const found = (query) =>
    search(project.database, query, 99).map(({ text, from, to }) => text.slice(from, to));

  test.each([
    ['CAFE', ['Café', 'Cafeteria']],
    ['was open', ['was "open']],
    ['"open" (late', ['open" (late']],
    ["didn't", ['didn’t']],
    ['AND', ['AND']],
    ['NEAR(a b) OR * " -', []],
    ['open was', []],
    ['কাল', ['কাল']],
    ['মুক্তিযুদ্ধ', ['মুক্তিযুদ্ধের']],
    ['ভয\u09bc', ['ভ\u09df']],
    ['1971', ['১৯৭১']],
    ['র্যাব', ['র\u200d্যাব']],
    ['東京', ['東京']],
    ['京', ['京', '京']],
    ['材し', ['材し']],
    ['nhkの', ['ＮＨＫの']],
    ['ﾗｼﾞｵ', ['ラジオ']],
    ['らじお', ['ラジオ']],
  ])('%s', (query, texts) => expect(found(query)).toEqual(texts));

  test('follows edits and deletion, and gives the moment', () => {
    project.drafts.change(english, 'typing', (draft) => replace(draft, 'mind', 'object'));
    expect(found('mind')).toEqual([]);
    expect(search(project.database, 'object', 9)).toMatchObject([
      { recordingName: 'en', speakerId: 1, startMs: 3700 },
    ]);
    project.recordings.delete(english);
    expect(project.database.all(`SELECT 1 FROM search WHERE search MATCH 'object'`)).toEqual([]);
  });
});

test('a project is its owner’s alone, and is refused if newer, foreign or damaged', () => {
  const folder = join(newFolder(), 'project');
  const file = join(folder, 'project.sqlite');
  new Project(folder).close();
  if (process.platform !== 'win32')
    expect([folder, file].map((path) => statSync(path).mode & 0o77)).toEqual([0, 0]);
  const set = (pragma) => openSqlite(file).exec(`PRAGMA ${pragma}`).close();
  set('user_version = 999');
  expect(() => new Project(folder)).toThrow(/saved by a newer Tapescript/);
  set('application_id = 0');
  expect(() => new Project(folder)).toThrow(/is not a Tapescript project/);
  writeFileSync(file, 'not a database at all');
  rmSync(join(folder, 'backups'), { recursive: true, force: true });
  expect(() => new Project(folder)).toThrow(/is damaged, and there is no backup/);
});
