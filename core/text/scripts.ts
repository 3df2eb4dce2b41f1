/** Writing systems that Unicode counts as several scripts, or as part of one. */
const SCRIPTS_OF: Partial<Record<string, string[]>> = {
  Jpan: ['Hani', 'Hira', 'Kana'],
  Kore: ['Hang', 'Hani'],
  Hans: ['Hani'],
  Hant: ['Hani'],
};

const LATIN = /\p{sc=Latin}/gu;
const LETTERS = /[\p{L}\p{M}]/gu;

const patterns = new Map<string, RegExp>();

function foreignLetter(language: string, allowsLatin: boolean): RegExp {
  const key = `${language} ${String(allowsLatin)}`;
  let pattern = patterns.get(key);
  if (!pattern) {
    const script = new Intl.Locale(language).maximize().script ?? 'Latn';
    const own = [...(SCRIPTS_OF[script] ?? [script]), 'Common', ...(allowsLatin ? ['Latn'] : [])];
    pattern = new RegExp(`\ufffd|(?![${own.map((name) => `\\p{scx=${name}}`).join('')}])\\p{L}`, 'u');
    patterns.set(key, pattern);
  }
  return pattern;
}

/**
 * A test for words of `passage` with letters that its language does not use, or undefined if there are none.
 * A few Latin words are code-mixing; a passage that is mostly Latin was translated or romanised.
 */
export function foreignLetterTest(
  language: string,
  passage: string,
): ((word: string) => boolean) | undefined {
  if (!language || !foreignLetter(language, false).test(passage)) return undefined;
  const count = (letters: RegExp): number => passage.match(letters)?.length ?? 0;
  const pattern = foreignLetter(language, count(LATIN) < 0.6 * count(LETTERS));
  return (word) => pattern.test(word);
}

/** Only as far as the script of a text's beginning tells. */
export function languageOfScript(whole: string): 'bn' | 'ja' | undefined {
  const text = whole.slice(0, 20_000);
  const share = (letters: RegExp): number => (text.match(letters)?.length ?? 0) / text.length;
  return share(/\p{sc=Bengali}/gu) > 0.3
    ? 'bn'
    : share(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu) > 0.1
      ? 'ja'
      : undefined;
}
