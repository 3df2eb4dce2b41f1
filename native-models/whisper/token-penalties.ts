import type { Checkpoint } from './graphs.ts';

const FORBIDDEN = -1e9;
/** An English word that the model is sure of still gets through; Bengali spelt in Latin letters does not. */
const LATIN_PENALTY = -6;
/** Devanagari is respelt afterwards, so it may stand in where the model cannot do better. */
const DEVANAGARI_PENALTY = -2;

// These match UTF-8, one character to a byte, because nearly every Bengali token is a part of a letter.
/** ASCII, Devanagari, Bengali, and general punctuation with its joiners. */
const WHOLE = String.raw`[\0-\x7f]|\xe0[\xa4-\xa7][\x80-\xbf]|\xe2\x80[\x80-\xbf]`;
const BEGUN = String.raw`\xe0[\xa4-\xa7]?|\xe2\x80?`;
const ALLOWED = new RegExp(`^(?:${WHOLE})*(?:${BEGUN})?$`);
const UNFINISHED = new RegExp(`(?:${BEGUN})$`);

export type Script = 'any' | 'bengali';

/**
 * What to add to each token's log probability at the next step. A window must not be empty, and Bengali must
 * keep to one script: left alone, stock Whisper drifts between half a dozen.
 */
export class TokenPenalties {
  private readonly known = new Map<string, Float32Array>();

  constructor(private readonly checkpoint: Checkpoint) {}

  after(tokens: readonly number[], script: Script): Float32Array {
    const unfinished = script === 'any' ? '' : (UNFINISHED.exec(this.spell(tokens.slice(-2)))?.[0] ?? '');
    const key = [tokens.length === 0, script, unfinished].join();
    let penalties = this.known.get(key);
    if (!penalties) {
      penalties = new Float32Array(this.checkpoint.config.vocabularySize);
      if (script !== 'any')
        penalties = penalties.map((_, token) => scriptPenalty(unfinished + this.spell([token])));
      if (tokens.length === 0 || unfinished) penalties[this.checkpoint.vocabulary.endOfText] = FORBIDDEN;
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
