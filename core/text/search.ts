import { isUnspaced, type TextRange } from './words.ts';
import { inLatinDigits } from './bengali.ts';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー々ｰ\p{sc=Thai}\p{sc=Lao}\p{sc=Myanmar}\p{sc=Khmer}`;
const SIGNS = String.raw`\p{M}\p{Join_Control}ﾞﾟ`;
/** A word, or one letter of a script that has no spaces, so that any run of such letters can be found. */
const TERM = new RegExp(
  String.raw`(?=\p{L}|\p{N})[${UNSPACED}][${SIGNS}]*|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{Co}][${SIGNS}]*)+`,
  'gu',
);
const PLAIN = /^[ -~]*$/;

/** One spelling for all that a reader takes for the same: any case, width, accent, kana or joiner. */
function fold(term: string): string {
  if (PLAIN.test(term)) return term.toLowerCase();
  return inLatinDigits(term)
    .normalize('NFKD')
    .replace(/\u09a4\u09cd\u200d/g, 'ৎ')
    .replace(/\u200c|\u200d|(?<=\p{sc=Latin})\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .toLowerCase();
}

export const searchTerms = (text: string): string[] => (text.match(TERM) ?? []).map(fold);

/** The last word of a query may be unfinished, which also finds Bengali words with their endings. */
export const isPrefix = (term: string): boolean => !isUnspaced(term);

/** Where the terms of a query stand one after another in `text`. */
export function findPhrase(text: string, terms: readonly string[]): TextRange[] {
  const found = [...text.matchAll(TERM)];
  const folded = found.map(([term]) => fold(term));
  const fits = (term: string, place: number, index: number): boolean =>
    place === terms.length - 1 && isPrefix(term)
      ? folded[index + place].startsWith(term)
      : folded[index + place] === term;
  const hits: TextRange[] = [];
  for (let index = 0; terms.length > 0 && index + terms.length <= found.length; index++) {
    if (!terms.every((term, place) => fits(term, place, index))) continue;
    const final = found[index + terms.length - 1];
    hits.push({ from: found[index].index, to: final.index + final[0].length });
    index += terms.length - 1;
  }
  return hits;
}
