import { firstWhere } from '../numbers.ts';
import { splitWords } from '../text/words.ts';
import type { Edit } from './edit.ts';

const LONGEST = 120;

/** The words or the name that an edit took out and put in, short enough for a list. */
export function gistOf({ paragraphs, speakers, marks }: Edit): { removed: string; added: string } {
  const [old, now] = (['before', 'after'] as const).map((side) => {
    const texts = paragraphs.slice(0, 3).flatMap((change) => change[side]?.text ?? []);
    const names = speakers.flatMap((change) => change[side]?.name ?? []);
    const notes = marks.flatMap((change) => change[side]?.note ?? []);
    const text = [texts, names, notes].find((list) => list.length > 0)?.join(' ') ?? '';
    return {
      text,
      words: splitWords(text).map((word) => ({ ...word, text: text.slice(word.from, word.to) })),
    };
  });
  const shortest = Math.min(old.words.length, now.words.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old.words[head].text === now.words[head].text) head++;
  while (head + tail < shortest && old.words.at(-1 - tail)?.text === now.words.at(-1 - tail)?.text) tail++;
  const [removed, added] = [old, now].map(({ text, words }) => {
    const changed = words.slice(head, words.length - tail);
    const count = firstWhere(changed.length, (index) => changed[index].to - changed[0].from > LONGEST);
    return (
      (count > 0 ? text.slice(changed[0].from, changed[count - 1].to) : '') +
      (count < changed.length ? '…' : '')
    );
  });
  return { removed, added };
}
