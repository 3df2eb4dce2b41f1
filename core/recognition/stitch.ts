import { argmax, firstWhere } from '../numbers.ts';
import { extent, middleMs, type Span } from '../spans.ts';
import { spokenForm } from '../text/words.ts';
import type { HeardWord } from '../transcript.ts';
import type { Chunk } from './chunks.ts';

/** Two windows time the same word at most this far apart. */
const SAME_WORD_MS = 300;

/** Joins the words of consecutive chunks. Where two chunks overlap, each word is taken from only one. */
export function stitch(heard: readonly { chunk: Chunk; words: readonly HeardWord[] }[]): HeardWord[] {
  const joined: HeardWord[] = [];
  let heardUntilMs = 0;
  for (const { chunk, words } of heard) {
    const { startMs, endMs } = extent(chunk);
    if (startMs < heardUntilMs) {
      const tail = joined.splice(firstWhere(joined.length, (index) => joined[index].endMs > startMs));
      joined.push(...changeOver(tail, words, { startMs, endMs: heardUntilMs }));
    } else {
      joined.push(...words);
    }
    heardUntilMs = Math.max(heardUntilMs, endMs);
  }
  return joined;
}

/** Changes windows at a word that both heard, far from their edges. Failing that, halfway through,
 * or where the later window's words begin. */
function changeOver(earlier: readonly HeardWord[], later: readonly HeardWord[], overlap: Span): HeardWord[] {
  const seamMs = middleMs(overlap);
  const agreements = earlier.flatMap((word, inEarlier) =>
    later.flatMap((other, inLater) => {
      const apartMs = Math.abs(middleMs(word) - middleMs(other));
      if (apartMs > SAME_WORD_MS || spokenForm(word.text) !== spokenForm(other.text)) return [];
      // Closeness in time counts most: it tells apart the copies of a word that was said twice.
      return [{ inEarlier, inLater, merit: -Math.abs(middleMs(word) - seamMs) - 10 * apartMs }];
    }),
  );
  if (agreements.length > 0) {
    const { inEarlier, inLater } = agreements[argmax(agreements.map(({ merit }) => merit))];
    return [...earlier.slice(0, inEarlier + 1), ...later.slice(inLater + 1)];
  }
  const changeMs = Math.max(seamMs, later.at(0)?.startMs ?? Infinity);
  const kept = earlier.filter((word) => middleMs(word) < changeMs);
  const keptUntilMs = kept.at(-1)?.endMs ?? 0;
  return [...kept, ...later.filter((word) => middleMs(word) >= keptUntilMs)];
}
