import { inLatinDigits } from '../text/bengali.ts';
import { usesSpaces } from '../text/languages.ts';
import { spellBengaliNumbers, spellEnglishNumbers, spellJapaneseNumbers } from '../text/number-words.ts';
import { splitWords } from '../text/words.ts';

/** One step, with the words that state it in every report. */
type Step = readonly [name: string, apply: (text: string) => string];

const TITLES: Record<string, string> = {
  mr: 'mister',
  mrs: 'missus',
  dr: 'doctor',
  prof: 'professor',
  jr: 'junior',
  sr: 'senior',
  capt: 'captain',
  lt: 'lieutenant',
  sgt: 'sergeant',
  rev: 'reverend',
};
const TITLE = new RegExp(`(?<![\\p{L}'])(?:${Object.keys(TITLES).join('|')})(?![\\p{L}'])`, 'gu');

const NFKC: Step = ['NFKC', (text) => text.normalize('NFKC')];
const LOWER_CASE: Step = ['lower case', (text) => text.toLowerCase()];
const NO_NOTES: Step = [
  'notes in square or angle brackets removed',
  (text) => text.replace(/\[[^[\]]*\]|<[^<>]*>/g, ' '),
];
const NO_PUNCTUATION: Step = [
  'punctuation removed, but for apostrophes inside words',
  (text) =>
    text
      .replace(/[’ʼ]/g, "'")
      .replace(/\p{Cf}/gu, '')
      .replace(/[^\p{L}\p{M}\p{N}']|(?<![\p{L}\p{M}])'|'(?!\p{L})/gu, ' '),
];

const RULES: Partial<Record<string, readonly Step[]>> = {
  en: [
    NFKC,
    LOWER_CASE,
    NO_NOTES,
    ['numbers, years, ordinals, money and percentages as words', spellEnglishNumbers],
    [
      'titles such as Mr spelt out, and & as and',
      (text) => text.replace(TITLE, (title) => TITLES[title]).replaceAll('&', ' and '),
    ],
    NO_PUNCTUATION,
  ],
  bn: [
    [
      'joiners removed, with the old spelling of khanda ta kept as ৎ',
      (text) => text.replaceAll('ত্\u200d', 'ৎ').replace(/\p{Cf}/gu, ''),
    ],
    ['NFC', (text) => text.normalize('NFC')],
    NO_NOTES,
    [
      'digits as Bengali words, with lakh, crore and years, and one spelling of the hundreds',
      (text) => spellBengaliNumbers(inLatinDigits(text)),
    ],
    [
      'code-mixed words in lower case, and parted from their Bengali endings',
      (text) =>
        text
          .toLowerCase()
          .replace(/(?<=\p{sc=Latin})(?=\p{sc=Bengali})|(?<=\p{sc=Bengali})(?=\p{sc=Latin})/gu, ' '),
    ],
    [
      'punctuation removed, the danda too',
      (text) => text.replace(/['’ʼ]/g, '').replace(/[^\p{L}\p{M}\p{Nd}]/gu, ' '),
    ],
  ],
  ja: [
    NFKC,
    LOWER_CASE,
    [
      'notes in round, square or angle brackets removed',
      (text) => text.replace(/\([^()]*\)|\[[^[\]]*\]|【[^【】]*】|<[^<>]*>/g, ''),
    ],
    ['numerals as kanji', spellJapaneseNumbers],
    [
      'quotation brackets, punctuation and spaces removed',
      (text) => text.replace(/[^\p{L}\p{M}\p{N}]/gu, ''),
    ],
  ],
};

const GENERAL = [NFKC, LOWER_CASE, NO_NOTES, NO_PUNCTUATION];

/** The language whose rules apply, or null for the text as it is. */
export type Rules = string | null;

const stepsFor = (rules: Rules): readonly Step[] => (rules === null ? [] : (RULES[rules] ?? GENERAL));

export const normalisationSteps = (rules: Rules): string[] => [
  ...stepsFor(rules).map(([name]) => name),
  'white space made even',
];

export const normalise = (text: string, rules: Rules): string =>
  stepsFor(rules)
    .reduce((soFar, [, apply]) => apply(soFar), text)
    .replace(/\s+/g, ' ')
    .trim();

/** The dictionary's time grows with the square of an unbroken text. */
const SEGMENTED_AT_ONCE = /.{1,300}(?:[はをがのにで。、]|$)|.{1,300}/gsu;

/** The words of a normalised text. Where a language has no spaces, they are those of ICU's dictionary. */
export const wordsIn = (text: string, rules: Rules): string[] =>
  usesSpaces(rules ?? '')
    ? text.split(' ').filter(Boolean)
    : (text.match(SEGMENTED_AT_ONCE) ?? []).flatMap((part) =>
        splitWords(part).map(({ from, to }) => part.slice(from, to)),
      );

export const JAPANESE_CAVEAT =
  "This is not the dictionary-based scorer behind asr-ja-bench's published figures: other spellings of a word count as errors, so the two cannot be compared.";
