import { splice, type Audio } from '../../core/audio.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { mean, spreadEvenly } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import type { Chunk } from '../../core/recognition/chunks.ts';
import { recogniseChunk, type Hearing, type Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { totalMs } from '../../core/spans.ts';
import type { Encoded } from './frames.ts';
import { listen } from './listen.ts';
import { glossaryTokens, guessLanguage, likeliest, ownLanguage } from './prompt.ts';
import type { Whisper } from './whisper.ts';

export interface RecognitionOptions {
  readonly speech: Speech;
  /** The chunks to recognise, by their place in the plan. The others are done. */
  readonly wanted: readonly number[];
  /** Undefined detects the language anew in each chunk. */
  readonly language: string | undefined;
  readonly translate: boolean;
  readonly glossary: string;
  /** Each chunk is heard once, and its words are taken as they come. */
  readonly isPlain?: boolean;
}

export interface RecognisedChunk extends Recognised {
  readonly index: number;
}

/** About this much of a chunk's time goes on encoding it. */
const ENCODING_SHARE = 0.65;
const LANGUAGE_WINDOWS = 5;
/** Thinned padding costs nothing where a model is at home, and much where it is not. So a doubtful window is heard in full. */
const SURE_PROBABILITY = 0.75;

/** Recognises the planned chunks of one recording. */
export class Recogniser {
  /** The encodings made to detect the language, kept so that those chunks are not encoded twice. */
  private readonly encoded = new Map<Chunk, Encoded>();

  constructor(
    private readonly whisper: Whisper,
    private readonly plan: readonly Chunk[],
  ) {}

  /** By a vote of windows from all over the recording, so that a jingle or a foreign greeting does not decide. */
  async detectLanguage(audio: Audio, onProgress: OnProgress): Promise<string> {
    const { checkpoint, batch } = this.whisper;
    const own = ownLanguage(checkpoint);
    if (own) return own;
    const votes = new Map<string, number>();
    const sample = spreadEvenly(this.plan, LANGUAGE_WINDOWS);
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

  /** Gives each chunk's words as soon as they are there, which is not always in order. */
  async recognise(
    audio: Audio,
    { speech, wanted, ...options }: RecognitionOptions,
    onProgress: OnProgress,
    onChunk: (chunk: RecognisedChunk) => void,
  ): Promise<void> {
    const { whisper, plan } = this;
    const glossary = await glossaryTokens(whisper.checkpoint, options.glossary);
    let done = 0;
    const advance = (share: number): void => onProgress((done += share) / plan.length);
    advance(plan.length - wanted.length);
    const planned = new Set(plan);
    const hear = async (chunk: Chunk): Promise<Hearing> => {
      const encoded =
        this.encoded.get(chunk) ?? (await whisper.encode(splice(audio, chunk), options.language !== 'bn'));
      if (planned.has(chunk)) advance(ENCODING_SHARE);
      const decode = (window: Encoded): Promise<Hearing> =>
        whisper.batch.decode(
          window,
          listen(whisper, chunk, { ...options, glossary, sounding: speech.sounding }),
        );
      const hearing = await decode(encoded);
      const isSure =
        hearing.isComplete && mean(hearing.words.map(({ probability }) => probability)) >= SURE_PROBABILITY;
      return encoded.isThinned && !isSure
        ? decode(await whisper.encode(splice(audio, chunk), false))
        : hearing;
    };
    await mapConcurrently(wanted, whisper.batch.shape.windows, async (index) => {
      const { words, doubts } = options.isPlain
        ? { ...(await hear(plan[index])), doubts: [] }
        : await recogniseChunk(plan[index], { speech, hear, isTranslation: options.translate });
      onChunk({ index, words, doubts });
      advance(1 - ENCODING_SHARE);
    });
  }
}
