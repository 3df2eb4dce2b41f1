import { UserError } from '../../core/errors.ts';
import { argmax, softmax } from '../../core/numbers.ts';
import { languageName } from '../../core/text/languages.ts';
import type { Decoding } from './decoding.ts';
import type { Checkpoint } from './graphs.ts';
import { promptFeed } from './search.ts';

/** The language that a checkpoint was made for, if it was made for one. */
export function ownLanguage({ config, vocabulary }: Checkpoint): string | undefined {
  if (!config.multilingual) return 'en';
  const forced = [...vocabulary.languages].find(([, token]) => config.forcedTokens.includes(token))?.[0];
  // The stock checkpoints force English, and their fine-tunes in any language inherit that.
  return forced === 'en' ? undefined : forced;
}

/** The glossary as text that came before the window. It may take half of the decoder's positions. */
export async function glossaryTokens(
  { config, vocabulary }: Checkpoint,
  glossary: string,
): Promise<number[]> {
  if (!glossary.trim()) return [];
  const tokens = await vocabulary.encode(` ${glossary.trim().normalize('NFC')}`);
  const most = Math.floor(config.textPositions / 2) - 1;
  if (tokens.length > most) {
    throw new UserError(
      `The prompt is ${tokens.length} tokens long, and this model takes ${most}. Shorten it.`,
    );
  }
  return [vocabulary.special('startofprev'), ...tokens];
}

export function taskTokens(
  { folder, config, vocabulary }: Checkpoint,
  language: string,
  translate: boolean,
): number[] {
  const [start, untimed] = [vocabulary.startOfTranscript, vocabulary.special('notimestamps')];
  if (!config.multilingual && language === 'en') return [start, untimed];
  const token = config.multilingual ? vocabulary.languages.get(language) : undefined;
  if (token === undefined)
    throw new UserError(`The model in ${folder} does not know ${languageName(language)}.`);
  return [start, token, vocabulary.special(translate ? 'translate' : 'transcribe'), untimed];
}

/** Whisper heard little Bengali, and turbo thinks it twice as likely to be Gujarati. Our users speak it far more often. */
const BENGALI_BIAS = Math.log(4);

/** The probability of each language in a window, and that the window holds speech at all. */
export function* guessLanguage({
  vocabulary,
}: Checkpoint): Decoding<{ odds: Map<string, number>; speech: number }> {
  const [{ logits = [] }] = yield promptFeed([vocabulary.startOfTranscript]);
  const shares = softmax(
    [...vocabulary.languages].map(
      ([language, token]) => logits[token] + (language === 'bn' ? BENGALI_BIAS : 0),
    ),
  );
  return {
    odds: new Map([...vocabulary.languages.keys()].map((language, index) => [language, shares[index]])),
    speech: 1 - noSpeechProbability(logits, vocabulary.noSpeech),
  };
}

/** From the logits that follow the start token. */
export function noSpeechProbability(logits: ArrayLike<number>, noSpeechToken: number | undefined): number {
  return noSpeechToken === undefined ? 0 : softmax(logits)[noSpeechToken];
}

export function likeliest(odds: ReadonlyMap<string, number>): string {
  return [...odds.keys()][argmax([...odds.values()])];
}
