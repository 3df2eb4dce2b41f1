import { mean } from '../../core/numbers.ts';
import type { Chunk } from '../../core/recognition/chunks.ts';
import { endsInLoop } from '../../core/recognition/loops.ts';
import type { Hearing } from '../../core/recognition/recover.ts';
import { spellWords } from '../../core/recognition/spelling.ts';
import { placeWords } from '../../core/recognition/word-times.ts';
import { totalMs, type Span } from '../../core/spans.ts';
import { inBengaliScript, usesBengaliScript } from '../../core/text/bengali.ts';
import { separatorOf } from '../../core/text/words.ts';
import type { Decoding } from './decoding.ts';
import { guessLanguage, likeliest, noSpeechProbability, taskTokens } from './prompt.ts';
import { promptFeed, search, type Sequence } from './search.ts';
import type { Script } from './token-penalties.ts';
import { timeTokens } from './token-times.ts';
import type { Whisper } from './whisper.ts';

interface ListeningOptions {
  readonly language: string | undefined;
  readonly translate: boolean;
  readonly glossary: readonly number[];
  readonly sounding: readonly Span[];
}

/** Decodes one encoded chunk into timed words. No earlier text goes into the prompt, so errors do not spread. */
export function* listen(whisper: Whisper, chunk: Chunk, options: ListeningOptions): Decoding<Hearing> {
  const { checkpoint } = whisper;
  const { config, vocabulary } = checkpoint;
  const spoken =
    options.language ?? (config.multilingual ? likeliest((yield* guessLanguage(checkpoint)).odds) : 'en');
  const language = options.translate ? 'en' : spoken;
  const isBengali = usesBengaliScript(language);
  const readAs = (as: string) =>
    read(
      whisper,
      [...options.glossary, ...taskTokens(checkpoint, as, options.translate)],
      isBengali ? 'bengali' : 'any',
    );

  let reading = yield* readAs(spoken);
  // The smaller stock models answer Bengali with one letter over and over. As Hindi, they spell its sounds.
  if (isBengali && isOnlyALoop(reading.tokens) && vocabulary.languages.has('hi'))
    reading = yield* readAs('hi');

  const { tokens, logProbabilities, attention } = reading;
  const spelled = spellWords(tokens.map((token) => vocabulary.bytesOf(token)));
  const times = timeTokens(attention, totalMs(chunk), config.headsAreGuessed);
  const spans = placeWords(spelled, times, chunk, options.sounding);
  const words = spelled.map(({ text, fromToken, toToken }, index) => {
    const spaced = index === 0 ? separatorOf(language) + text.trimStart() : text;
    const odds = logProbabilities.slice(Math.floor(fromToken), Math.ceil(toToken)).map(Math.exp);
    return {
      ...spans[index],
      text: isBengali ? inBengaliScript(spaced) : spaced,
      // Most of a Bengali word's ten tokens only finish a letter, and their certainty would hide any doubt.
      probability: mean(odds.toSorted((a, b) => a - b).slice(0, 2)),
      meanProbability: mean(odds),
      language,
    };
  });
  return {
    words: words.filter((word) => word.text.trim()),
    isComplete: tokens.at(-1) === vocabulary.endOfText,
    noSpeechProbability: reading.noSpeechProbability,
  };
}

function* read(
  whisper: Whisper,
  prompt: readonly number[],
  script: Script,
): Decoding<Sequence & { noSpeechProbability: number }> {
  const { config, vocabulary } = whisper.checkpoint;
  const penaltiesAfter = (tokens: readonly number[]): Float32Array => whisper.penalties.after(tokens, script);
  const prompted = yield { ...promptFeed(prompt, penaltiesAfter([])), script };
  const { logits = [] } = prompted[prompt.indexOf(vocabulary.startOfTranscript)];
  const noSpeech = noSpeechProbability(logits, vocabulary.noSpeech);
  const sequence = yield* search(prompted, {
    beams: whisper.batch.shape.beams,
    endOfText: vocabulary.endOfText,
    positions: config.textPositions,
    penaltiesAfter,
    abandons: endsInLoop,
  });
  return { ...sequence, noSpeechProbability: noSpeech };
}

const isOnlyALoop = (tokens: readonly number[]): boolean => endsInLoop(tokens) && new Set(tokens).size < 12;
