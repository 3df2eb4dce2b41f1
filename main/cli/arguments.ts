import { InvalidArgumentError } from 'commander';
import { CHANNEL_RULES, type AudioChoice } from '../../core/channels/tracks.ts';
import { FORMAT_NAMES, type Format } from '../../core/formats/catalogue.ts';
import { parseTime } from '../../core/formats/clock.ts';
import type { Span } from '../../core/spans.ts';
import { findLanguage } from '../../core/text/languages.ts';
import type { SpeakerCount } from '../../core/turns.ts';

export function parseLanguage(typed: string): string {
  const language = ['auto', 'mixed'].find((mode) => mode === typed.toLowerCase()) ?? findLanguage(typed);
  if (!language)
    throw new InvalidArgumentError('Unknown language; give a code or name, such as en, bn or Japanese.');
  return language;
}

export function wholeNumberUpTo(most: number, least = 1): (typed: string) => number {
  return (typed) => {
    const number = Number(typed);
    if (/^\d+$/.test(typed) && number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function parseSpeakerCount(typed: string): SpeakerCount {
  const [, from, dash, to] = /^(\d*)\s*([-–]?)\s*(\d*)$/.exec(typed.trim()) ?? [];
  const count = { least: Number(from || 1), most: Number(dash ? to || Infinity : from) };
  if ((from || to) && (dash || !to) && count.least >= 1 && count.least <= count.most) return count;
  throw new InvalidArgumentError('Give a number or a range, such as 2, 2-5 or 3-.');
}

export function formatsAmong(allowed: readonly Format[] = FORMAT_NAMES): (typed: string) => Format[] {
  return (typed) => {
    const names = new Set(
      typed
        .toLowerCase()
        .replace('markdown', 'md')
        .match(/[\w-]+/g),
    );
    const formats = allowed.filter((format) => names.has(format));
    if (formats.length > 0 && formats.length === names.size) return formats;
    throw new InvalidArgumentError(`Choose from ${allowed.join(', ')}.`);
  };
}

export function parseChannel(typed: string): AudioChoice['channel'] {
  const name = typed.toLowerCase().replace('center', 'centre');
  const channel =
    CHANNEL_RULES.find((rule) => rule === name) ??
    (['left', 'right'].indexOf(name) + 1 || Number(/^\d+$/.exec(name)));
  if (!channel) throw new InvalidArgumentError(`Give a number, left, right, ${CHANNEL_RULES.join(', ')}.`);
  return channel;
}

export function parseSpan(typed: string): Span {
  const [startMs, endMs, ...rest] = typed.split(/[-–]/).map(parseTime);
  if (startMs !== undefined && endMs !== undefined && startMs < endMs && rest.length === 0)
    return { startMs, endMs };
  throw new InvalidArgumentError('Give a start and a later end, such as 12:30-13:05.5.');
}

/** For an option that may be given several times. */
export const collecting =
  <T>(parse: (typed: string) => T) =>
  (typed: string, earlier: T[] = []): T[] => [...earlier, parse(typed)];
