/** The codes that Whisper knows. A checkpoint may know fewer. */
export const LANGUAGE_CODES =
  `af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr
  ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt ro
  ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo yue zh`.split(/\s+/);

/** Languages written without spaces between words. */
const UNSPACED = new Set(['ja', 'zh', 'yue', 'th', 'lo', 'my', 'km', 'bo']);

/** Common names that Unicode's data spells otherwise. */
const OTHER_NAMES = new Map(
  Object.entries({
    bengali: 'bn',
    tagalog: 'tl',
    mandarin: 'zh',
    farsi: 'fa',
    nb: 'no',
  }),
);

const THREE_LETTER_CODES =
  `afr amh ara asm aze bak bel bul ben bod bre bos cat ces cym dan deu ell eng spa est eus fas fin fao fra glg guj hau haw heb hin hrv
  hat hun hye ind isl ita jpn jav kat kaz khm kan kor lat ltz lin lao lit lav mlg mri mkd mal mon mar msa mlt mya nep nld nno nor oci pan pol pus por ron
  rus san snd sin slk slv sna som sqi srp sun swe swa tam tel tgk tha tuk tgl tur tat ukr urd uzb vie yid yor yue zho`.split(
    /\s+/,
  );

/** ISO 639-3's code for one of Whisper's. */
export const threeLetterCode = (language: string | null): string =>
  THREE_LETTER_CODES[LANGUAGE_CODES.indexOf(language ?? '')] ?? 'und';

export const usesSpaces = (language: string): boolean => !UNSPACED.has(language);

export function languageName(code: string, locale = 'en'): string {
  if (code === 'bn' && locale === 'en') return 'Bengali';
  return new Intl.DisplayNames(locale, { type: 'language' }).of(code) ?? code;
}

/** Whisper's code for a language given by code (`bn`, `ben`, `bn-BD`) or by name (`Bengali`, `বাংলা`). */
export function findLanguage(typed: string): string | undefined {
  const wanted = typed.trim().normalize('NFC').toLowerCase();
  const base = /^([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*$/.exec(wanted)?.[1];
  const isNamed = (code: string): boolean =>
    ['en', code].some(
      (language) => new Intl.DisplayNames(language, { type: 'language' }).of(code)?.toLowerCase() === wanted,
    );
  return (
    LANGUAGE_CODES.find((code) => code === base || code === OTHER_NAMES.get(base ?? wanted)) ??
    LANGUAGE_CODES.find(
      (code) => base !== undefined && new Intl.Locale(code).language === new Intl.Locale(base).language,
    ) ??
    LANGUAGE_CODES.find(isNamed)
  );
}
