import { splice, type Audio } from '../../core/audio.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { mean, spreadEvenly } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { planChunks, type Chunk } from '../../core/recognition/chunks.ts';
import { endsInLoop } from '../../core/recognition/loops.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { recogniseChunk, type Hearing, type Recognised } from '../../core/recognition/recover.ts';
import { spellWords } from '../../core/recognition/spelling.ts';
import { stitch } from '../../core/recognition/stitch.ts';
import { placeWords, putInOrder } from '../../core/recognition/word-times.ts';
import { totalMs } from '../../core/spans.ts';
import { separatorOf } from '../../core/text/words.ts';
import type { Decoding } from './decoder-batch.ts';
import { glossaryTokens, guessLanguage, noSpeechProbability, ownLanguage, taskTokens } from './prompt.ts';
import { promptFeed, search } from './search.ts';
import { timeTokens } from './token-times.ts';
import { tokenRule } from './token-rule.ts';
import type { Whisper } from './whisper.ts';

export interface RecognitionOptions {
  /** Undefined detects the language anew in each chunk. */
  readonly language: string | undefined;
  readonly translate: boolean;
  readonly glossary: string;
}

const LANGUAGE_WINDOWS = 5;
/** Whisper translates what is not in its window's language, so windows are kept short when languages mix. */
const MIXED_CHUNK_MS = 3000;

/** Recognises the speech of one recording. */
export class Recogniser {
  private readonly chunks: Chunk[];
  /** The encodings made to detect the language, kept so that those chunks are not encoded twice. */
  private readonly encoded = new Map<Chunk, Float32Array>();

  constructor(
    private readonly whisper: Whisper,
    private readonly speech: Speech,
    private readonly durationMs: number,
  ) {
    this.chunks = planChunks(speech, durationMs);
  }

  /** By a vote of windows from all over the recording, so that a jingle or a foreign greeting does not decide. */
  async detectLanguage(audio: Audio, onProgress: OnProgress): Promise<string> {
    const { checkpoint, batch } = this.whisper;
    const own = ownLanguage(checkpoint);
    if (own) return own;
    const votes = new Map<string, number>();
    const sample = spreadEvenly(this.chunks, LANGUAGE_WINDOWS);
    for (const chunk of sample) {
      const encoded = await this.whisper.encode(splice(audio, chunk));
      this.encoded.set(chunk, encoded);
      const { odds, speech } = await batch.decode(encoded, guessLanguage(checkpoint));
      for (const [language, share] of odds)
        votes.set(language, (votes.get(language) ?? 0) + share * speech * totalMs(chunk));
      onProgress(this.encoded.size / sample.length);
    }
    return likeliest(votes);
  }

  async recognise(audio: Audio, options: RecognitionOptions, onProgress: OnProgress): Promise<Recognised> {
    const { whisper, speech, durationMs } = this;
    const chunks = options.language ? this.chunks : planChunks(speech, durationMs, MIXED_CHUNK_MS);
    const glossary = await glossaryTokens(whisper.checkpoint, options.glossary);
    const hear = async (chunk: Chunk): Promise<Hearing> => {
      const encoded = this.encoded.get(chunk) ?? (await whisper.encode(splice(audio, chunk)));
      return whisper.batch.decode(encoded, this.listen(chunk, options, glossary));
    };
    let done = 0;
    const results = await mapConcurrently(chunks, whisper.batch.shape.windows, async (chunk) => {
      const result = await recogniseChunk(chunk, { speech, hear, isTranslation: options.translate });
      onProgress(++done / chunks.length);
      return { chunk, ...result };
    });
    return {
      words: putInOrder(stitch(results), durationMs),
      doubts: results.flatMap((result) => result.doubts),
    };
  }

  private *listen(chunk: Chunk, options: RecognitionOptions, glossary: readonly number[]): Decoding<Hearing> {
    const { checkpoint, batch } = this.whisper;
    const { config, vocabulary } = checkpoint;
    const spoken =
      options.language ?? (config.multilingual ? likeliest((yield* guessLanguage(checkpoint)).odds) : 'en');
    const language = options.translate ? 'en' : spoken;
    const prompted = yield promptFeed([...glossary, ...taskTokens(checkpoint, spoken, options.translate)]);
    const noSpeech = noSpeechProbability(prompted[glossary.length].logits ?? [], vocabulary.noSpeech);
    const { tokens, logProbabilities, attention } = yield* search(prompted, {
      beams: batch.shape.beams,
      endOfText: vocabulary.endOfText,
      positions: config.textPositions,
      allows: tokenRule(vocabulary, language),
      abandons: endsInLoop,
    });

    const spelled = spellWords(tokens.map((token) => vocabulary.bytesOf(token)));
    const times = timeTokens(attention, totalMs(chunk), config.headsAreGuessed);
    const spans = placeWords(spelled, times, chunk, this.speech.sounding);
    const words = spelled.map(({ text, fromToken, toToken }, index) => ({
      ...spans[index],
      text: index === 0 ? separatorOf(language) + text.trimStart() : text,
      probability: mean(logProbabilities.slice(Math.floor(fromToken), Math.ceil(toToken)).map(Math.exp)),
      language,
    }));
    return { words, isComplete: tokens.at(-1) === vocabulary.endOfText, noSpeechProbability: noSpeech };
  }
}

function likeliest(odds: ReadonlyMap<string, number>): string {
  return [...odds].reduce((best, other) => (other[1] > best[1] ? other : best))[0];
}
