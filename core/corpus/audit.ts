import { scoreTexts } from '../scoring/word-errors.ts';
import type { Rules } from '../scoring/normalise.ts';

/** asr-ja-bench's limit. */
const MOST_CHARACTERS_PER_SECOND = 15;
/** Quick English passes that limit, so a label stands if the recogniser hears nearly the same. */
const CONFIRMING_CER = 25;
/** Two unrelated sentences still share about a quarter of their letters. */
const UNRELATED_CER = 65;

export interface Audited {
  readonly id: string;
  readonly reason: 'no_speech' | 'label_too_long' | 'wrong_audio' | undefined;
  readonly characters_per_second: number;
  readonly cer: number;
  readonly heard: string;
}

/** A label against what a recogniser makes of its audio, by asr-ja-bench's names for the defects. */
export function auditLabel(
  { id, text = '' }: { id: string; text?: string },
  { heard, seconds, hasSpeech }: { heard: string; seconds: number; hasSpeech: boolean },
  rules: Rules,
): Audited {
  const [reference, hypothesis] = [text, heard].map((said) => [{ speaker: undefined, text: said }]);
  const { cer } = scoreTexts([{ id, reference, hypothesis }], rules);
  const pace = (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) / seconds;
  const isTooLong = pace > MOST_CHARACTERS_PER_SECOND && cer > CONFIRMING_CER;
  return {
    id,
    reason: !hasSpeech
      ? 'no_speech'
      : isTooLong
        ? 'label_too_long'
        : cer > UNRELATED_CER
          ? 'wrong_audio'
          : undefined,
    characters_per_second: Math.round(10 * pace) / 10,
    cer: Math.round(10 * cer) / 10,
    heard,
  };
}
