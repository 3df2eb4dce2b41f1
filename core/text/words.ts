import { last } from '../lists.ts';
import { usesSpaces } from './languages.ts';

/** A stretch [from, to) of a text, in UTF-16 units. */
export interface TextRange {
  readonly from: number;
  readonly to: number;
}

export const shifted = <T extends TextRange>(range: T, by: number): T => ({
  ...range,
  from: range.from + by,
  to: range.to + by,
});

const LETTER = /[\p{L}\p{N}]/u;
const NOT_SPOKEN = /[^\p{L}\p{N}\p{M}]/gu;
const OPENING = /^[\p{Ps}\p{Pi}¿¡]+$/u;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Myanmar}\p{sc=Khmer}\p{sc=Tibetan}]/u;
const SENTENCE_END = /[.?!…。？！।॥؟۔][\p{Pe}\p{Pf}"']*$/u;
const CLAUSE_END = /[,;:、，،—][\p{Pe}\p{Pf}"']*$/u;
const ABBREVIATION = /^(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|vs|(?:\p{Lu}\.)*[A-HJ-Z])\.$/u;

export const isUnspaced = (text: string): boolean => UNSPACED_SCRIPT.test(text);

const segmenter = new Intl.Segmenter('ja', { granularity: 'word' });

/**
 * The words of `text`, each with its punctuation. Spaces part them, and in scripts written without spaces
 * the dictionary behind `Intl.Segmenter` does. Every character but white space is in exactly one word.
 */
export function splitWords(text: string): TextRange[] {
  const pieces = [...text.matchAll(/\S+/gu)].flatMap(({ 0: run, index: start }) =>
    isUnspaced(run)
      ? [...segmenter.segment(run)].map(({ segment, index }) => ({ piece: segment, from: start + index }))
      : [{ piece: run, from: start }],
  );
  const words: { from: number; to: number }[] = [];
  let opened: number | undefined;
  for (const { piece, from } of pieces) {
    const to = from + piece.length;
    if (LETTER.test(piece)) {
      words.push({ from: opened ?? from, to });
      opened = undefined;
    } else if (opened !== undefined || words.length === 0 || OPENING.test(piece)) opened ??= from;
    else last(words).to = to;
  }
  if (opened !== undefined && words.length > 0) last(words).to = text.trimEnd().length;
  return words;
}

/** What is left of a word for comparing: its letters and digits, in lower case. */
export const spokenForm = (text: string): string => text.replace(NOT_SPOKEN, '').toLowerCase();

/** The part of a word between its opening and closing punctuation. */
export function spokenRange(text: string, { from, to }: TextRange): TextRange {
  const found = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}%])?/su.exec(text.slice(from, to));
  return found ? { from: from + found.index, to: from + found.index + found[0].length } : { from, to };
}

export const endsSentence = (word: string): boolean =>
  SENTENCE_END.test(word) && !ABBREVIATION.test(word.trim());

export const endsClause = (word: string): boolean => CLAUSE_END.test(word);

/** What stands between two passages when they are joined. */
export const separatorOf = (language: string): string => (usesSpaces(language) ? ' ' : '');

/** The same where the language is not known, by the characters at the join. */
export const separatorBetween = (before: string, after: string): string =>
  [before.slice(-2), after.slice(0, 2)].some(
    (edge) => isUnspaced(edge) || /[\u3000-\u303f\u30fc\uff01-\uff60]/.test(edge),
  )
    ? ''
    : ' ';
