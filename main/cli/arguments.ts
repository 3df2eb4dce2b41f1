import { InvalidArgumentError } from 'commander';
import { WRITERS, type Format } from '../../core/formats/writers.ts';
import { findLanguage } from '../../core/text/languages.ts';
import type { SpeakerCount } from '../../core/turns.ts';

export function parseLanguage(typed: string): string {
  const language = ['auto', 'mixed'].find((mode) => mode === typed.toLowerCase()) ?? findLanguage(typed);
  if (!language)
    throw new InvalidArgumentError('Unknown language; give a code or name, such as en, bn or Japanese.');
  return language;
}

export function wholeNumberUpTo(most: number): (typed: string) => number {
  return (typed) => {
    const number = Number(typed);
    if (/^\d+$/.test(typed) && number >= 1 && number <= most) return number;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export function parseSpeakerCount(typed: string): SpeakerCount {
  const [, from, dash, to] = /^(\d*)\s*([-–]?)\s*(\d*)$/.exec(typed.trim()) ?? [];
  const count = { least: Number(from || 1), most: Number(dash ? to || Infinity : from) };
  if ((from || to) && (dash || !to) && count.least >= 1 && count.least <= count.most) return count;
  throw new InvalidArgumentError('Give a number or a range, such as 2, 2-5 or 3-.');
}

export function formatsAmong(allowed = Object.keys(WRITERS) as Format[]): (typed: string) => Format[] {
  return (typed) => {
    const names = new Set(typed.toLowerCase().match(/\w+/g));
    const formats = allowed.filter((format) => names.has(format));
    if (formats.length > 0 && formats.length === names.size) return formats;
    throw new InvalidArgumentError(`Choose from ${allowed.join(', ')}.`);
  };
}
