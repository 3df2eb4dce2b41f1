import { splitWords, spokenRange } from '../text/words.ts';

/**
 * A word and the tokens that spell it, without those of its punctuation, which take up pauses.
 * The bounds are fractions where one token holds parts of two words, as it often does in Japanese.
 */
export interface SpelledWord {
  readonly text: string;
  readonly fromToken: number;
  readonly toToken: number;
}

/** Broken characters, control codes, and the invisible spaces that captions carry. Joiners stay: Bengali spells with them. */
const NOT_TEXT = /[\uFFFD\uFEFF\u200B]|[^\P{Cc}\s]/gu;

/** Joins the bytes of tokens into NFC words. Bytes that make up no character are left out. */
export function spellWords(tokens: readonly Uint8Array[]): SpelledWord[] {
  const decoder = new TextDecoder();
  let text = '';
  /** For each UTF-16 unit of the text, the place among the tokens where it begins. */
  const places = [0];
  tokens.forEach((bytes, index) => {
    const completed = decoder.decode(bytes, { stream: true }).replace(NOT_TEXT, '');
    const from = places[text.length];
    for (let unit = 1; unit <= completed.length; unit++)
      places.push(from + ((index + 1 - from) * unit) / completed.length);
    text += completed;
  });
  return splitWords(text).map((word) => {
    const spoken = spokenRange(text, word);
    const hasSpace = /\s/.test(text.charAt(word.from - 1));
    return {
      text: (hasSpace ? ' ' : '') + text.slice(word.from, word.to).replace(/\s+/g, ' ').normalize('NFC'),
      fromToken: places[hasSpace && spoken.from === word.from ? spoken.from - 1 : spoken.from],
      toToken: places[spoken.to],
    };
  });
}
