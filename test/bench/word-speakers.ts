import { readFileSync } from 'node:fs';
import { groupBy } from '../../core/lists.ts';
import { argmax, sum } from '../../core/numbers.ts';

/** The share of words whose speaker is that of the reference turn nearest to them, in `stem`.rttm. */
export function wordSpeakers(stem, transcribe) {
  const turns = readFileSync(`${stem}.rttm`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(/\s+/))
    .map((fields) => ({
      start: Number(fields[3]),
      end: Number(fields[3]) + Number(fields[4]),
      speaker: fields[7],
    }));
  const speakerAt = (time) =>
    turns[argmax(turns.map(({ start, end }) => Math.min(time - start, end - time)))].speaker;
  const [{ word_segments: words }] = transcribe([`${stem}.mp3`]);
  const found = [...groupBy(words, (word) => word.speaker).values()];
  // Each speaker found is taken for the reference speaker whom they mostly are, and each of those counts once.
  const best = new Map();
  for (const own of found) {
    const shares = [...groupBy(own, (word) => speakerAt((word.start + word.end) / 2))];
    const [speaker, { length }] = shares[argmax(shares.map(([, shared]) => shared.length))];
    best.set(speaker, Math.max(length, best.get(speaker) ?? 0));
  }
  return `${found.length} speakers, ${((100 * sum(best.values())) / words.length).toFixed(1)}% of ${words.length} words right`;
}
