/** A number that is written as it is counted. Others, such as telephone numbers, are read digit by digit. */
const isQuantity = (digits: string): boolean => /^(?:0|[1-9]\d{0,14})$/.test(digits);

const words = (list: string): string[] => list.normalize('NFC').split(/\s+/);
const eachDigit = (digits: string, names: readonly string[]): string[] =>
  digits.split('').map((digit) => names[Number(digit)]);

type Scale = readonly [size: number, name: string];

/** Takes the largest scale that fits, and spells what lies above and below it. */
function bySteps(value: number, scales: readonly Scale[], small: (value: number) => string[]): string[] {
  const scale = scales.find(([size]) => size <= value);
  if (!scale) return small(value);
  const [size, name] = scale;
  return [
    ...bySteps(Math.floor(value / size), scales, small),
    name,
    ...(value % size ? bySteps(value % size, scales, small) : []),
  ];
}

const ENGLISH =
  words(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`);
const ENGLISH_TENS = words('twenty thirty forty fifty sixty seventy eighty ninety');
const ENGLISH_SCALES: Scale[] = [
  [1e12, 'trillion'],
  [1e9, 'billion'],
  [1e6, 'million'],
  [1000, 'thousand'],
  [100, 'hundred'],
];
const ENGLISH_ORDINALS: Partial<Record<string, string>> = {
  one: 'first',
  two: 'second',
  three: 'third',
  five: 'fifth',
  eight: 'eighth',
  nine: 'ninth',
  twelve: 'twelfth',
};
const CURRENCIES: Partial<Record<string, [string, string]>> = {
  $: ['dollar', 'cent'],
  '€': ['euro', 'cent'],
  '£': ['pound', ''],
};

const english = (value: number): string[] =>
  bySteps(value, ENGLISH_SCALES, (small) =>
    small < 20
      ? [ENGLISH[small]]
      : [ENGLISH_TENS[Math.floor(small / 10) - 2], ...(small % 10 ? [ENGLISH[small % 10]] : [])],
  );

function englishYear(year: number): string[] {
  const rest = year % 100;
  return [
    ...english(Math.floor(year / 100)),
    ...(rest === 0 ? ['hundred'] : rest < 10 ? ['oh', ENGLISH[rest]] : english(rest)),
  ];
}

const ENGLISH_NUMBER =
  /([$€£])?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+)|:(\d\d)\b)?(?:(st|nd|rd|th|'?s)\b| ?(%)| (thousand|million|billion|trillion)\b)?/g;

/** For text in lower case. */
export const spellEnglishNumbers = (text: string): string =>
  text.replace(ENGLISH_NUMBER, (_, ...parts: (string | undefined)[]) => {
    const [sign, written = '', decimals, minutes, ending, percent, scale] = parts;
    const [digits, currency] = [written.replaceAll(',', ''), CURRENCIES[sign ?? '']];
    const isYear =
      /^(?:1[1-9]\d\d|20[1-9]\d)$/.test(written) &&
      !(sign ?? decimals ?? percent ?? scale) &&
      !/[dt]/.test(ending ?? '');
    const said = isYear
      ? englishYear(Number(digits))
      : isQuantity(digits)
        ? english(Number(digits))
        : eachDigit(digits, ENGLISH);
    const final = said[said.length - 1];
    if (ending)
      said[said.length - 1] = /[dt]/.test(ending)
        ? (ENGLISH_ORDINALS[final] ?? `${final.replace(/y$/, 'ie')}th`)
        : `${final.replace(/y$/, 'ie')}s`;
    if (Number(minutes) > 0) said.push(...(Number(minutes) < 10 ? ['oh'] : []), ...english(Number(minutes)));
    const cents = currency && !scale && decimals?.length === 2 ? Number(decimals) : undefined;
    if (decimals && cents === undefined) said.push('point', ...eachDigit(decimals, ENGLISH));
    said.push(
      scale ?? '',
      percent ? 'percent' : '',
      currency ? currency[0] + (digits === '1' && !scale ? '' : 's') : '',
    );
    if (cents) said.push(...english(cents), currency?.[1] ? `${currency[1]}${cents === 1 ? '' : 's'}` : '');
    return ` ${said.join(' ')} `;
  });

/** Every number below a hundred has a word of its own. */
const BENGALI = words(`শূন্য এক দুই তিন চার পাঁচ ছয় সাত আট নয়
  দশ এগারো বারো তেরো চৌদ্দ পনেরো ষোলো সতেরো আঠারো উনিশ
  বিশ একুশ বাইশ তেইশ চব্বিশ পঁচিশ ছাব্বিশ সাতাশ আটাশ উনত্রিশ
  ত্রিশ একত্রিশ বত্রিশ তেত্রিশ চৌত্রিশ পঁয়ত্রিশ ছত্রিশ সাঁইত্রিশ আটত্রিশ উনচল্লিশ
  চল্লিশ একচল্লিশ বিয়াল্লিশ তেতাল্লিশ চুয়াল্লিশ পঁয়তাল্লিশ ছেচল্লিশ সাতচল্লিশ আটচল্লিশ উনপঞ্চাশ
  পঞ্চাশ একান্ন বায়ান্ন তিপ্পান্ন চুয়ান্ন পঞ্চান্ন ছাপ্পান্ন সাতান্ন আটান্ন উনষাট
  ষাট একষট্টি বাষট্টি তেষট্টি চৌষট্টি পঁয়ষট্টি ছেষট্টি সাতষট্টি আটষট্টি উনসত্তর
  সত্তর একাত্তর বাহাত্তর তিয়াত্তর চুয়াত্তর পঁচাত্তর ছিয়াত্তর সাতাত্তর আটাত্তর উনআশি
  আশি একাশি বিরাশি তিরাশি চুরাশি পঁচাশি ছিয়াশি সাতাশি অষ্টাশি উননব্বই
  নব্বই একানব্বই বিরানব্বই তিরানব্বই চুরানব্বই পঁচানব্বই ছিয়ানব্বই সাতানব্বই আটানব্বই নিরানব্বই`);
const BENGALI_SCALES: Scale[] = [
  [1e7, 'কোটি'],
  [1e5, 'লাখ'],
  [1000, 'হাজার'],
  [100, 'শত'],
];
const BENGALI_ORDINALS = new Map(
  words(`1ম:প্রথম 2য়:দ্বিতীয় 3য়:তৃতীয় 4র্থ:চতুর্থ 5ম:পঞ্চম 6ষ্ঠ:ষষ্ঠ 7ম:সপ্তম 8ম:অষ্টম 9ম:নবম 10ম:দশম
    1লা:পয়লা 2রা:দোসরা 3রা:তেসরা 4ঠা:চৌঠা`).map((pair) => pair.split(':') as [string, string]),
);
/** The hundreds are written একশ, একশো, একশত and এক শত alike. */
const HUNDREDS = new RegExp(
  `(?<![\\p{L}\\p{M}])(${BENGALI.slice(1, 20).join('|')}) ?(?:শত|শো|শ)(?![\\p{L}\\p{M}])`,
  'gu',
);

/** For NFC text with Latin digits. An ending that is joined to the digits is joined to the last word. */
export const spellBengaliNumbers = (text: string): string =>
  text
    .replace(
      /(\d+(?:,\d{2,3}(?!\d))*)(?:\.(\d+))?( ?%)?(?:-?(\p{sc=Bengali}+))?/gu,
      (whole, ...parts: (string | undefined)[]) => {
        const [written = '', decimals, percent, ending = ''] = parts;
        const digits = written.replaceAll(',', '');
        const scales = /^1[1-9]\d\d$/.test(written) ? BENGALI_SCALES.slice(-1) : BENGALI_SCALES;
        const said = isQuantity(digits)
          ? bySteps(Number(digits), scales, (small) => [BENGALI[small]])
          : eachDigit(digits, BENGALI);
        if (decimals) said.push('দশমিক', ...eachDigit(decimals, BENGALI));
        if (percent) said.push('শতাংশ');
        // ২১শে is একুশে.
        const joined = (said.join(' ') + ending).replace(/শশে$/, 'শে');
        return ` ${BENGALI_ORDINALS.get(whole) ?? joined} `;
      },
    )
    .replace(HUNDREDS, '$1শো');

const KANJI = '〇一二三四五六七八九'.split('');
const KANJI_SCALES: Scale[] = [
  [1e12, '兆'],
  [1e8, '億'],
  [1e4, '万'],
  [1000, '千'],
  [100, '百'],
  [10, '十'],
];

/** Towards kanji, as the other way would find numbers inside words such as 一緒. */
export const spellJapaneseNumbers = (text: string): string =>
  text
    .replace(/[一二三四五六七八九][〇一二三四五六七八九]{3}(?=年)/g, (year) =>
      year.replace(/./g, (kanji) => String(KANJI.indexOf(kanji))),
    )
    .replace(/(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?/g, (_, written: string, decimals?: string) => {
      const digits = written.replaceAll(',', '');
      const said = isQuantity(digits)
        ? bySteps(Number(digits), KANJI_SCALES, (small) => [KANJI[small]])
        : eachDigit(digits, KANJI);
      return said.join('') + (decimals ? `点${eachDigit(decimals, KANJI).join('')}` : '');
    })
    .replace(/一(?=[十百千])/g, '')
    .replaceAll('零', '〇')
    .replaceAll('%', 'パーセント');
