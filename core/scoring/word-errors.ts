import { munkres } from 'munkres';
import { groupBy, splitRuns } from '../lists.ts';
import { quantile, randomFrom, range, sum } from '../numbers.ts';
import { align, type Errors } from './edit-distance.ts';
import { normalise, wordsIn, type Rules } from './normalise.ts';

export interface Said {
  readonly speaker: string | undefined;
  readonly text: string;
}

export interface TextPair {
  readonly id: string;
  /** In order of time. */
  readonly reference: readonly Said[];
  readonly hypothesis: readonly Said[];
}

export const errorsIn = ({ substitutions, deletions, insertions }: Errors): number =>
  substitutions + deletions + insertions;

export const pooled = (parts: readonly Errors[]): Errors => ({
  length: sum(parts.map(({ length }) => length)),
  substitutions: sum(parts.map(({ substitutions }) => substitutions)),
  deletions: sum(parts.map(({ deletions }) => deletions)),
  insertions: sum(parts.map(({ insertions }) => insertions)),
});

/** In percent. Where there is nothing to compare with, any error is all wrong. */
export const rateOf = (errors: number, length: number): number =>
  length > 0 ? (100 * errors) / length : errors > 0 ? 100 : 0;

const percentOf = (errors: Errors): number => rateOf(errorsIn(errors), errors.length);

const RESAMPLES = 1000;
const FEWEST_FILES = 10;
const BLOCK = { words: 100, characters: 500 };

/** The middle 95% of resampled rates. The seed is fixed, so that one input gives one report. */
function interval(units: readonly Errors[]): [number, number] | null {
  if (units.length < 2) return null;
  const [errors, lengths] = [units.map(errorsIn), units.map(({ length }) => length)];
  const random = randomFrom(1);
  const rates = range(RESAMPLES).map(() => {
    let [wrong, all] = [0, 0];
    for (let draw = units.length; draw > 0; draw--) {
      const pick = Math.floor(random() * units.length);
      wrong += errors[pick];
      all += lengths[pick];
    }
    return rateOf(wrong, all);
  });
  return [quantile(rates, 0.025), quantile(rates, 0.975)];
}

/** The words of each speaker, paired in the way that gives the fewest errors. Undefined unless both sides name speakers. */
function attributedErrors(
  { reference, hypothesis }: TextPair,
  wordsOf: (said: readonly Said[]) => string[],
): number | undefined {
  const isNamed = (side: readonly Said[]): boolean => side.some(({ speaker }) => speaker !== undefined);
  if (!isNamed(reference) || (!isNamed(hypothesis) && hypothesis.length > 0)) return undefined;
  const [truths, guesses] = [reference, hypothesis].map((side) =>
    [...groupBy(side, ({ speaker }) => speaker).values()].map(wordsOf),
  );
  const places = range(Math.max(truths.length, guesses.length));
  const costs = places.map((row) =>
    places.map((column) => errorsIn(pooled(align(truths.at(row) ?? [], guesses.at(column) ?? [])))),
  );
  return sum(munkres(costs).map(([row, column]) => costs[row][column]));
}

export interface TextScore {
  readonly wer: number;
  readonly cer: number;
  /** Speaker-attributed: each speaker's words in a row, with the best pairing of speakers. */
  readonly cpWer: number | null;
  readonly words: Errors;
  readonly characters: Errors;
}

export interface PooledTextScore extends TextScore {
  readonly werInterval: [number, number] | null;
  readonly cerInterval: [number, number] | null;
  /** What is resampled for the intervals: with few files, stretches of about a hundred words. */
  readonly resampled: 'files' | 'stretches';
  readonly files: readonly (TextScore & { readonly id: string })[];
}

/** Characters are code points, and a space between two words is one. */
export function scoreTexts(pairs: readonly TextPair[], rules: Rules): PooledTextScore {
  const textOf = (said: readonly Said[]): string => normalise(said.map(({ text }) => text).join(' '), rules);
  const scored = pairs.map((pair) => {
    const [truth, guess] = [textOf(pair.reference), textOf(pair.hypothesis)];
    return {
      id: pair.id,
      words: align(wordsIn(truth, rules), wordsIn(guess, rules)),
      characters: align(truth, guess),
      attributed: attributedErrors(pair, (said) => wordsIn(textOf(said), rules)),
    };
  });
  const scoreOf = (some: typeof scored): TextScore => {
    const [words, characters] = (['words', 'characters'] as const).map((unit) =>
      pooled(some.flatMap((file) => file[unit])),
    );
    const attributed = some.flatMap((file) => file.attributed ?? []);
    const cpWer = attributed.length === some.length ? rateOf(sum(attributed), words.length) : null;
    return { wer: percentOf(words), cer: percentOf(characters), cpWer, words, characters };
  };
  const byFiles = pairs.length >= FEWEST_FILES;
  const [werInterval, cerInterval] = (['words', 'characters'] as const).map((unit) =>
    interval(
      scored.flatMap((file) =>
        (byFiles ? [file[unit]] : splitRuns(file[unit], (_, run) => pooled(run).length >= BLOCK[unit])).map(
          pooled,
        ),
      ),
    ),
  );
  const files = scored.map((file) => ({ id: file.id, ...scoreOf([file]) }));
  return { ...scoreOf(scored), werInterval, cerInterval, resampled: byFiles ? 'files' : 'stretches', files };
}
