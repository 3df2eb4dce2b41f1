import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { byStart } from '../../core/spans.ts';
import { spokenForm } from '../../core/text/words.ts';

/** The word tiers of a UTF-8 TextGrid. Its long and short forms hold the same strings and numbers in the same order. */
function readWords(path) {
  const values = readFileSync(path, 'utf8').match(/"(?:[^"]|"")*"|(?<=\s)-?[\d.]+(?=\s)/g);
  return values
    .flatMap((value, at) => {
      if (value !== '"IntervalTier"' || !/word/i.test(values[at + 1])) return [];
      return Array.from({ length: Number(values[at + 4]) }, (_, index) =>
        values.slice(at + 5 + 3 * index, at + 8 + 3 * index),
      );
    })
    .map(([start, end, text]) => ({ startMs: 1000 * start, endMs: 1000 * end, form: spokenForm(text) }))
    .filter((word) => word.form)
    .sort(byStart);
}

/** The pairs of a longest common subsequence. */
function matchWords(heard, reference) {
  let above = Array(reference.length + 1).fill([]);
  for (const word of heard) {
    const row = [[]];
    reference.forEach((other, index) => {
      const skipping = row[index].length > above[index + 1].length ? row[index] : above[index + 1];
      row.push(
        word.form === other.form && above[index].length >= skipping.length
          ? [...above[index], [word, other]]
          : skipping,
      );
    });
    above = row;
  }
  return above.at(-1);
}

/** How far the starts and ends of rightly recognised words lie from those in the TextGrid beside each WAV. */
export function wordEdges(folder, transcribe) {
  const paths = readdirSync(folder)
    .filter((name) => name.endsWith('.wav'))
    .map((name) => join(folder, name));
  const errorsMs = transcribe(paths, '--no-diarize').flatMap((transcript, index) => {
    const heard = transcript.word_segments.map(({ word, start, end }) => ({
      startMs: 1000 * start,
      endMs: 1000 * end,
      form: spokenForm(word),
    }));
    const pairs = matchWords(heard, readWords(paths[index].replace(/wav$/, 'TextGrid')));
    return pairs.flatMap(([word, other]) =>
      ['startMs', 'endMs'].map((edge) => Math.abs(word[edge] - other[edge])),
    );
  });
  const within = (limitMs) =>
    ((100 * errorsMs.filter((errorMs) => errorMs <= limitMs).length) / errorsMs.length).toFixed(1);
  return `${within(200)}% of ${errorsMs.length} within 200 ms, ${within(100)}% within 100 ms`;
}
