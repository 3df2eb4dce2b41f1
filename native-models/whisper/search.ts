import { range } from '../../core/numbers.ts';
import type { Decoding, Feed, Prediction } from './decoding.ts';

export interface SearchRules {
  readonly beams: number;
  readonly endOfText: number;
  /** The decoder's positions, which the prompt and the text share. */
  readonly positions: number;
  readonly penaltiesAfter: (tokens: readonly number[]) => Float32Array | undefined;
  /** Whether to give up on a sequence before its end, as on one that has started to loop. */
  readonly abandons: (tokens: readonly number[]) => boolean;
}

/** One reading of a window. The lists run in step, and end with the end token if it was reached. */
export interface Sequence {
  readonly tokens: readonly number[];
  readonly logProbabilities: readonly number[];
  /** Where the alignment heads looked while each token was chosen. */
  readonly attention: readonly Float32Array[];
  readonly score: number;
}

interface Beam extends Sequence {
  /** The cache indices of the prompt and of the tokens fed so far. */
  readonly context: readonly number[];
}

export function promptFeed(prompt: readonly number[], penalties?: Float32Array): Feed {
  const tokens = prompt.map((token, index) => ({ token, context: range(index), penalties }));
  return { cacheIndex: 0, isPrompt: true, tokens };
}

/**
 * Beam search from a prompt; with one beam it is greedy. All beams share one cache and
 * differ only in which entries they see, so nothing is copied when they branch.
 */
export function* search(prompted: readonly Prediction[], rules: SearchRules): Decoding<Sequence> {
  let cacheIndex = prompted.length;
  let beams: Beam[] = [
    { tokens: [], logProbabilities: [], attention: [], score: 0, context: range(cacheIndex) },
  ];
  let predictions = prompted.slice(-1);
  const finished: Sequence[] = [];
  for (;;) {
    const options = beams
      .flatMap((beam, index) =>
        predictions[index].choices.map((_, rank) => extend(beam, predictions[index], rank)),
      )
      .sort((a, b) => b.score - a.score);
    beams = [];
    for (const beam of options) {
      if (beams.length === rules.beams || finished.length === rules.beams) break;

      const isOver =
        beam.tokens.at(-1) === rules.endOfText ||
        beam.context.length >= rules.positions ||
        rules.abandons(beam.tokens);
      (isOver ? finished : beams).push(beam);
    }
    if (beams.length === 0 || finished.length === rules.beams) break;

    // Every window of a batch takes the same number of tokens, so missing beams are filled with copies.
    const fed = range(rules.beams).map((index) => beams[index % beams.length]);
    predictions = yield {
      cacheIndex,
      tokens: fed.map(({ tokens, context }) => ({
        token: tokens[tokens.length - 1],
        context,
        penalties: rules.penaltiesAfter(tokens),
      })),
    };
    beams = beams.map((beam, index) => ({ ...beam, context: [...beam.context, cacheIndex + index] }));
    cacheIndex += rules.beams;
  }
  // A loop is very probable token for token, so it must not win over a sequence that ended.
  const ended = finished.filter(({ tokens }) => tokens.at(-1) === rules.endOfText);
  return (ended.length > 0 ? ended : finished).reduce((best, other) =>
    other.score / other.tokens.length > best.score / best.tokens.length ? other : best,
  );
}

function extend(
  beam: Beam,
  { choices, merits, logProbabilities, attention }: Prediction,
  rank: number,
): Beam {
  return {
    tokens: [...beam.tokens, choices[rank]],
    logProbabilities: [...beam.logProbabilities, logProbabilities[rank]],
    attention: [...beam.attention, attention],
    context: beam.context,
    score: beam.score + merits[rank],
  };
}
