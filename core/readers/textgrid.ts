import { UserError } from '../errors.ts';
import { LATEST_MS } from '../formats/clock.ts';
import type { Complain, Contents } from './passages.ts';
import { passagesOfTiers, type Tier } from './tiers.ts';

/** Praat reads only the texts, numbers and flags, so the long and the short form are one. The rest is passed over. */
const TOKEN = /"(?:[^"]+|"")*"?|![^\n]*|\[[^\]\n]*\]|[^\s"=[]+/g;
const NUMBER = /^[-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

export function readTextGrid(text: string, complain: Complain, wanted: readonly string[]): Contents {
  if (!/^\s*File type\s*=\s*"ooTextFile[^"]*"\s+(?:Object class\s*=\s*)?"TextGrid"/i.test(text))
    throw new UserError('line 1: it does not begin as a TextGrid does; save it from Praat as a text file');
  const tokens = text.matchAll(TOKEN);
  let [offset, counted, line] = [0, 0, 1];
  const lineNow = (): number => {
    line += text.slice(counted, offset).split(/\r\n?|\n/).length - 1;
    counted = offset;
    return line;
  };
  const nextValue = (): string | undefined => {
    for (let found = tokens.next().value; found; found = tokens.next().value) {
      offset = found.index;
      if (/^["<]/.test(found[0]) || NUMBER.test(found[0])) return found[0];
    }
    return undefined;
  };
  const next = (kind: 'a text' | 'a number' | 'a flag'): string => {
    const token = nextValue();
    const isKind =
      kind === 'a number'
        ? NUMBER.test(token ?? '')
        : (kind === 'a text' ? /^".*"$/s : /^</).test(token ?? '');
    if (token !== undefined && isKind) return token;
    throw new UserError(
      `line ${lineNow()}: ${token === undefined ? 'the file breaks off here' : `${kind} should stand here, not ${token.slice(0, 30).replace(/\s+/g, ' ')}`}`,
    );
  };
  const label = (): string => next('a text').slice(1, -1).replaceAll('""', '"');
  const number = (): number => Number(next('a number').replace(',', '.'));
  const time = (): number => Math.min(Math.max(Math.round(1000 * number()), 0), LATEST_MS);

  const [, , , durationMs] = [label(), label(), time(), time()];
  const tiers: Tier[] = [];
  for (let left = next('a flag') === '<exists>' ? number() : 0; left > 0; left--) {
    const [kind, name] = [label(), label(), time(), time()];
    const intervals = [];
    for (let count = number(); count > 0; count--) {
      const [startMs, endMs, said] = [time(), kind === 'IntervalTier' ? time() : NaN, label()];
      if (said.trim() && endMs < startMs)
        complain(lineNow(), 'this interval ends before it starts, so it is left out');
      else if (said.trim() && endMs >= startMs)
        intervals.push({ startMs, endMs: Math.max(endMs, startMs + 1), text: said });
    }
    if (kind === 'IntervalTier') tiers.push({ name, intervals });
  }
  if (nextValue() !== undefined)
    throw new UserError(`line ${lineNow()}: there are more intervals or tiers than the file's sizes say`);
  return { passages: passagesOfTiers(tiers, wanted, complain), durationMs };
}
