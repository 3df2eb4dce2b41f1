import type { Checkpoint } from './graphs.ts';

const FORBIDDEN = -1e9;
/** An English word that the model is sure of still gets through; Bengali spelt in Latin letters does not. */
const LATIN_PENALTY = -6;
/** Devanagari is respelt afterwards, so it may stand in where the model cannot do better. */
const DEVANAGARI_PENALTY = -2;

// These match UTF-8, one character to a byte, because nearly every Bengali token is a part of a letter.
/** ASCII, Devanagari, Bengali, and general punctuation with its joiners. */
const WHOLE = String.raw`[\0-\x7f]|\xe0[\xa4-\xa7][\x80-\xbf]|\xe2\x80[\x80-\xbf]`;
const BEGINNINGS = ['\xe0', '\xe0\xa4', '\xe0\xa5', '\xe0\xa6', '\xe0\xa7', '\xe2', '\xe2\x80'];
const BEGUN = BEGINNINGS.join('|');
const ALLOWED = new RegExp(`^(?:${WHOLE})*(?:${BEGUN})?$`);
const UNFINISHED = new RegExp(`(?:${BEGUN})$`);

const unfinishedIn = (bytes: string): string => UNFINISHED.exec(bytes)?.[0] ?? '';

export interface PenaltyTable {
  readonly penalties: Float32Array;
  readonly transitions: Int32Array;
}

export type Script = 'any' | 'bengali';

/**
 * What to add to each token's log probability at the next step. A window must not be empty, and Bengali must
 * keep to one script: left alone, stock Whisper drifts between half a dozen.
 */
export class TokenPenalties {
  private readonly known = new Map<string, Float32Array>();
  private readonly tables = new Map<Script, PenaltyTable>();

  constructor(private readonly checkpoint: Checkpoint) {}

  after(tokens: readonly number[], script: Script): Float32Array {
    return this.inState(
      script,
      tokens.length === 0,
      script === 'any' ? '' : unfinishedIn(this.spell(tokens.slice(-2))),
    );
  }

  /** The same for a graph to follow, [states, vocabulary] each. A text begins in state 0. */
  table(script: Script): PenaltyTable {
    const known = this.tables.get(script);
    if (known) return known;
    const size = this.checkpoint.config.vocabularySize;
    const states = ['', '', ...(script === 'any' ? [] : BEGINNINGS)];
    const table = {
      penalties: new Float32Array(states.length * size),
      transitions: new Int32Array(states.length * size).fill(1),
    };
    states.forEach((unfinished, state) => {
      table.penalties.set(this.inState(script, state === 0, unfinished), state * size);
      for (let token = 0; token < size && script !== 'any'; token++)
        table.transitions[state * size + token] = states.indexOf(
          unfinishedIn(unfinished + this.spell([token])),
          1,
        );
    });
    this.tables.set(script, table);
    return table;
  }

  private inState(script: Script, isFirst: boolean, unfinished: string): Float32Array {
    const key = [isFirst, script, unfinished].join();
    let penalties = this.known.get(key);
    if (!penalties) {
      penalties = new Float32Array(this.checkpoint.config.vocabularySize);
      if (script !== 'any')
        penalties = penalties.map((_, token) => scriptPenalty(unfinished + this.spell([token])));
      if (isFirst || unfinished) penalties[this.checkpoint.vocabulary.endOfText] = FORBIDDEN;
      this.known.set(key, penalties);
    }
    return penalties;
  }

  private spell(tokens: readonly number[]): string {
    return tokens.map((token) => this.checkpoint.vocabulary.bytesOf(token).toString('latin1')).join('');
  }
}

function scriptPenalty(bytes: string): number {
  if (!ALLOWED.test(bytes)) return FORBIDDEN;
  if (/[a-z]/i.test(bytes)) return LATIN_PENALTY;

  return bytes.includes('\xe0\xa4') ? DEVANAGARI_PENALTY : 0;
}
