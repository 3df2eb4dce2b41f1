import { clockTime } from '../../core/formats/clock.ts';
import { languageName } from '../../core/text/languages.ts';
import { app } from '../shell/app.svelte.ts';
import { COMPARE_WORDS } from './compare.ts';
import { EDITOR_WORDS } from './editor.ts';
import { KEY_WORDS } from './keys.ts';
import { LEARNING_WORDS } from './learning.ts';
import { LIBRARY_WORDS } from './library.ts';
import { SAFETY_WORDS } from './safety.ts';
import { TRANSFER_WORDS } from './transfer.ts';
import { REMARKS, type Remark } from '../../core/channels/mix.ts';

/** Each English text, with its Bengali and its Japanese. The translations are model-made. */
const WORDS = {
  ...LIBRARY_WORDS,
  ...EDITOR_WORDS,
  ...KEY_WORDS,
  ...TRANSFER_WORDS,
  ...COMPARE_WORDS,
  ...LEARNING_WORDS,
  ...SAFETY_WORDS,
} satisfies Record<string, string[]>;

export type Words = keyof typeof WORDS;

export const LOCALE_NAMES = { en: 'English', bn: 'বাংলা', ja: '日本語' };
type Locale = keyof typeof LOCALE_NAMES;

const systemLocale = (navigator.languages
  .map((tag) => tag.slice(0, 2))
  .find((code) => code in LOCALE_NAMES) ?? 'en') as Locale;

export const locale = (): Locale =>
  app.isReady && app.preferences.locale !== 'system' ? app.preferences.locale : systemLocale;

export const isWords = (text: string): text is Words => Object.hasOwn(WORDS, text);

const formats = new Map<string, Intl.NumberFormat>();

/** Making a format takes far longer than using one. */
function formatted(value: number, options: Intl.NumberFormatOptions = {}): string {
  const key = locale() + JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat(locale(), options);
  formats.set(key, format);
  return format.format(value);
}

/** The text in the interface's language, with `{name}` filled in. */
export function t(words: Words, values: Record<string, string | number> = {}): string {
  const text = { en: words, bn: WORDS[words][0], ja: WORDS[words][1] }[locale()];
  return text.replace(/\{(\w+)\}/g, (_, name: string) =>
    typeof values[name] === 'number' ? formatted(values[name]) : values[name],
  );
}

export const count = (value: number): string => formatted(value);

/** Rounded down, so that 100% means all. */
export const percent = (share: number): string =>
  formatted(Math.floor(100 * share + 1e-6) / 100, { style: 'percent' });

export const rate = (inPercent: number): string =>
  formatted(inPercent / 100, { style: 'percent', minimumFractionDigits: 1 });

export const size = (bytes: number): string =>
  bytes >= 1e9
    ? `${formatted(bytes / 1e9, { maximumFractionDigits: 1 })} GB`
    : `${formatted(Math.ceil(bytes / 1e6))} MB`;

/** `1:02:03`, or `2:03` within the first hour. */
export const clock = (timeMs: number): string => clockTime(timeMs).replace(/^00:0?|^0/, '');

export const timeLeft = (leftMs: number): string => t('{time} left', { time: duration(leftMs) });

export function duration(leftMs: number): string {
  const [unit, value] =
    leftMs < 55_000
      ? ['second', 5 * Math.ceil(leftMs / 5000)]
      : leftMs < 7_200_000
        ? ['minute', Math.round(leftMs / 60_000)]
        : ['hour', Math.round(leftMs / 3_600_000)];
  return formatted(value, { style: 'unit', unit, unitDisplay: 'short' });
}

export const remarkText = ({ kind, which }: Remark): string => t(REMARKS[kind], { which });

export const nameOfLanguage = (code: string): string => languageName(code, locale());

export const nameOfSpeaker = ({ id, name }: { id: number; name: string }): string =>
  name || t('Speaker {number}', { number: id });
