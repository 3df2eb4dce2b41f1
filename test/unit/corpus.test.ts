import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withNumbersSpelt } from '../../core/corpus/cleaning.ts';
import { checkTurnFile } from '../../core/corpus/loop-rules.ts';
import { readManifest } from '../../core/corpus/manifest.ts';
import { applyPatch, patchBetween } from '../../core/corpus/patches.ts';
import { statisticsOf } from '../../core/corpus/statistics.ts';
import { reportAsHtml } from '../../core/reports/report.ts';
import { typedText } from '../support/drafts.ts';
import '../support/seed.ts';

test('a patch counts code points of the upstream text, and is refused where it does not fit', () => {
  expect(
    applyPatch('𠮷野家で😀食べる', [
      [0, 1, '吉'],
      [4, 5, ''],
      [7, 8, 'ました'],
    ]),
  ).toBe('吉野家で食べました');
  expect(applyPatch('abc', [[2, 4, '']])).toBeUndefined();
  expect(
    applyPatch('abc', [
      [0, 2, ''],
      [1, 3, ''],
    ]),
  ).toBeUndefined();
});

test('a patch between any two texts leads from one to the other', () => {
  fc.assert(fc.property(typedText, typedText, (a, b) => applyPatch(a, patchBetween(a, b)) === b));
});

test("each breach of Bengali-Loop's rules is named by its line", () => {
  const head = 'start_time,end_time,speaker_id\n00:00:00,00:00:05,1\n';
  expect(checkTurnFile(`${head}00:00:05,00:00:09,2\n00:00:10,00:00:12,1\n`)).toEqual([]);
  expect(
    checkTurnFile(`${head}00:00:04,00:00:09,2\n00:00:10,00:00:12,4\n0:13,0:14,1\n00:00:20,00:00:15,1\n`),
  ).toEqual(
    [/^line 3: it overlaps line 2/, /^line 4: .* should be number 3/, /^line 5: .*HH:MM:SS/, /^line 6: /].map(
      (fault) => expect.stringMatching(fault),
    ),
  );
});

test('a manifest reads alike as JSON Lines and as any table', () => {
  const clean = readManifest('m.jsonl', '{"audio_filepath":"a/x.wav","duration":1.5,"text":"one, two"}\n');
  expect(clean).toEqual([{ id: 'x', audio: 'a/x.wav', seconds: 1.5, text: 'one, two' }]);
  expect(
    readManifest('m.csv', 'My corpus\r\n\r\nFile;Duration;Transcript\r\na/x.wav;1,5;one, two\r\n'),
  ).toEqual(clean);
  expect(readManifest('m.tsv', 'path\tsentence\tduration\na/x.wav\tone, two\t1.5\n')).toEqual(clean);
  expect(() => readManifest('m.jsonl', '{"id":"a"}\n\n{"id":"a"}')).toThrow(
    'line 3: the id a is on line 1 too',
  );
});

test('digits are spelt only in Bengali', () => {
  expect(['আমার কাছে ২৫টি বই আছে, মোট ৩।', 'I have 25 books.'].map(withNumbersSpelt)).toEqual([
    'আমার কাছে পঁচিশটি বই আছে, মোট তিন।'.normalize('NFC'),
    'I have 25 books.',
  ]);
});

test("the statistics are the paper's tables, and a source's name stays text", () => {
  const recordings = [
    { text: 'A b, a.', seconds: 600, source: '<b>One' },
    { text: 'c', seconds: 3000, source: '<b>One' },
    { text: 'c d', seconds: 7200, source: 'Two' },
  ];
  const turns = [1, 2, 1].map((speakerId) => ({ speakerId, startMs: 0, endMs: 1 }));
  const report = statisticsOf('', recordings, [{ split: 'test', seconds: 5400, turns }]);
  const [summary, sources, lengths, splits] = report.tables.map(({ rows }) => rows.slice(1));
  expect(summary.map(([, value]) => value).join(' ')).toBe('3 3.0 60.0 50.0 10.0 120.0 6 11 4 2 2');
  expect(sources[0]).toEqual(['<b>One', '2', '66.7']);
  expect(lengths.map(([, count]) => count).join('')).toBe('101001');
  expect(splits).toEqual([['test', '1', '1.5', '3', '2.0']]);
  expect(reportAsHtml(report)).not.toMatch(/<b>|NaN/);
  expect(reportAsHtml(report).match(/<svg/g)).toHaveLength(6);
});
