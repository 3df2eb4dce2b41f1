import { argmax, range } from '../numbers.ts';
import { totalMs } from '../spans.ts';
import { spokenForm } from '../text/words.ts';
import type { HeardWord } from '../transcript.ts';

const LONGEST_CYCLE_TOKENS = 110;
/** A Bengali word takes about ten tokens, and is often said twice: a few repeats of few tokens prove nothing. */
const LOOP_TOKENS = 48;
const LOOP_CYCLES = 4;

/** Whether decoding has fallen into a cycle and should stop. What follows is heard again, so real speech is kept. */
export function endsInLoop(tokens: readonly number[]): boolean {
  for (let period = 1; period <= LONGEST_CYCLE_TOKENS; period++) {
    const from = tokens.length - Math.max(LOOP_TOKENS, LOOP_CYCLES * period);
    if (from < 0) return false;
    let index = tokens.length - 1;
    while (index >= from + period && tokens[index] === tokens[index - period]) index--;
    if (index < from + period) return true;
  }
  return false;
}

const LONGEST_CYCLE_WORDS = 50;
/** Nobody says a word in less time than this. */
const QUICKEST_WORD_MS = 80;
/** Nor a phrase in less than this share of the time that they take for it in the same breath. */
const QUICKEST_SHARE = 0.35;
/** No language has a word that repeats a few letters this often; a decoder stuck inside a word does. */
const STUTTER = /(\P{N}{1,12}?)\1{9,}/u;

/**
 * The repeats that cannot be trusted. A real repeat takes time of its own, and an invented one is squeezed in
 * beside it. Compression ratios, which Whisper goes by, cannot tell the two apart, and fail clean Bengali.
 * A cycle that ran until decoding was stopped is spread over whatever came next, so only its first turn counts,
 * and not even that if there is nothing else.
 */
export function loopedWords(words: readonly HeardWord[], wasStopped: boolean): Set<HeardWord> {
  const forms = words.map((word) => spokenForm(word.text));
  const looped = words.filter((_, index) => STUTTER.test(forms[index]));
  for (let start = 0; start < words.length; start++) {
    for (let period = 1; period <= LONGEST_CYCLE_WORDS && start + period < words.length; period++) {
      let end = start + period;
      while (end < words.length && forms[end] === forms[end - period]) end++;
      // Doubling a word or two is ordinary speech, however quick.
      if (end - start < (period < 3 ? 3 : 2) * period) continue;
      const cycle = words.slice(start, end);
      const copies = range(Math.ceil(cycle.length / period)).map((turn) =>
        cycle.slice(turn * period, (turn + 1) * period),
      );
      const ranToTheStop = wasStopped && end >= words.length - 1;
      looped.push(...(ranToTheStop ? words.slice(start > 0 ? start + period : 0) : squeezed(copies)));
      start = end - period;
      break;
    }
  }
  return new Set(looped);
}

function squeezed(copies: readonly HeardWord[][]): HeardWord[] {
  const paces = copies.map((copy) => totalMs(copy) / copy.length);
  const best = argmax(paces.filter((_, index) => copies[index].length === copies[0].length));
  const limitMs = Math.max(QUICKEST_WORD_MS, QUICKEST_SHARE * paces[best]);
  return copies.filter((_, index) => index !== best && paces[index] < limitMs).flat();
}
