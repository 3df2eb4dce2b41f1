import { firstWhere } from '../numbers.ts';
import { crop, extent, middleMs, subtract, union, type Span } from '../spans.ts';
import { isUnspaced, shifted } from '../text/words.ts';
import { defaultName } from '../transcript.ts';
import type { Draft, DraftParagraph } from './draft.ts';
import { marksOf } from './marks.ts';
import { cutParagraph } from './passages.ts';

/** A draft as others may see it. */
export interface Disclosure {
  readonly draft: Draft;
  /** What no exported sound may hold. */
  readonly silenced: readonly Span[];
  /** Puts the pseudonyms into a recording's or a file's name. */
  readonly disguise: (name: string) => string;
}

/** No format can hold these, and each is one unit long, so that a space in its place moves no word. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/gu;

export const printable = (text: string): string => text.replace(UNPRINTABLE, ' ');

/** Every export goes through here. With `anonymous`, speakers who have no pseudonym go by their number. */
export function disclose(draft: Draft, anonymous: boolean): Disclosure {
  const marks = union(marksOf(draft.marks, 'off-record'));
  const isWithheld = (word: Span): boolean =>
    (marks.at(firstWhere(marks.length, (index) => marks[index].endMs >= middleMs(word)))?.startMs ??
      Infinity) <= middleMs(word);
  // A paragraph is cut in two there, so that what is left does not read as one statement.
  const pieces = draft.paragraphs.flatMap((paragraph) => cutParagraph(paragraph, isWithheld));
  const silenced = union([...marks, ...pieces.flatMap(({ piece, key }) => (key ? piece.words : []))]);
  const said = pieces.flatMap(({ piece, key }) => (key ? [] : piece));
  const turns = subtract(draft.turns, silenced).sort((a, b) => a.startMs - b.startMs);

  const aliases = draft.speakers.map(({ id, name, pseudonym }) => ({
    name,
    alias: pseudonym || (anonymous ? defaultName(id) : name),
  }));
  const names = namesToHide(aliases, said);
  const pattern = (flags: string): RegExp =>
    new RegExp([...names.keys()].map(asWord).join('|') || '(?!)', flags);
  const [inText, inName] = [pattern('gu'), pattern('giu')];
  const aliasOf = (found: string): string => {
    const wanted = found.replace(/[\s_.-]+/g, ' ').toLowerCase();
    return [...names].find(([name]) => name.replace(/[\s_.-]+/g, ' ').toLowerCase() === wanted)?.[1] ?? '…';
  };
  const heard = new Set([...said, ...turns].map(({ speakerId }) => speakerId));
  return {
    draft: {
      ...draft,
      paragraphs: said.map((paragraph) =>
        replaced({ ...paragraph, text: printable(paragraph.text) }, inText, aliasOf),
      ),
      speakers: draft.speakers
        .map((speaker, index) => ({ ...speaker, name: printable(aliases[index].alias), pseudonym: '' }))
        .filter(({ id }) => heard.has(id)),
      turns,
      marks: draft.marks
        .filter((mark) => mark.kind === 'checked' || crop(silenced, mark).length === 0)
        .map((mark) => ({ ...mark, note: mark.note.replace(inText, aliasOf) })),
    },
    silenced,
    disguise: (name) => printable(name).replace(inName, aliasOf),
  };
}

/** Each hidden name, and its parts, longest first. A part such as "Will" stays if the text also has it as a common word. */
function namesToHide(
  aliases: readonly { name: string; alias: string }[],
  paragraphs: readonly DraftParagraph[],
): Map<string, string> {
  const hidden = aliases.filter(({ name, alias }) => name && name !== alias);
  const isCommon = (part: string): boolean => {
    const lower = new RegExp(asWord(part.toLowerCase()), 'u');
    return part !== part.toLowerCase() && paragraphs.some(({ text }) => lower.test(text));
  };
  const entries = hidden.flatMap(({ name, alias }) => {
    const parts = name
      .split(/[\s・]+/)
      .filter((part) => /^[\p{L}\p{M}'’-]+$/u.test(part) && part.length >= (isUnspaced(part) ? 2 : 3));
    const forms = [
      name,
      ...(isUnspaced(name) ? [name.replace(/\s/g, '')] : []),
      ...parts.filter((part) => !isCommon(part)),
    ];
    return forms.map((form) => [form.normalize('NFC'), printable(alias)] as const);
  });
  return new Map(entries.sort(([a], [b]) => b.length - a.length));
}

/** Bengali joins its endings to a name, and Japanese has no edges of words at all. */
function asWord(name: string): string {
  const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '[\\s_.-]+');
  if (isUnspaced(name)) return literal;
  return `(?<![\\p{L}\\p{M}])${literal}${/\p{sc=Bengali}/u.test(name) ? '' : '(?![\\p{L}\\p{M}])'}`;
}

/** The words that a match touches become one. */
function replaced(
  paragraph: DraftParagraph,
  pattern: RegExp,
  replace: (found: string) => string,
): DraftParagraph {
  let { text, words } = paragraph;
  for (const { 0: found, index } of [...text.matchAll(pattern)].reverse()) {
    const [insert, end] = [replace(found), index + found.length];
    const growth = insert.length - found.length;
    const touched = words.filter(({ from, to }) => from < end && to > index);
    const merged = { ...touched[0], ...extent(touched), to: touched[touched.length - 1].to + growth };
    text = text.slice(0, index) + insert + text.slice(end);
    words = words.flatMap((word) =>
      word.to <= index ? word : word.from >= end ? shifted(word, growth) : word === touched[0] ? merged : [],
    );
  }
  return { ...paragraph, text, words };
}
