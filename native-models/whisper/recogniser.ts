import { splice, type Audio } from '../../core/audio.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { spreadEvenly } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { planChunks, type Chunk } from '../../core/recognition/chunks.ts';
import { recogniseChunk, type Hearing, type Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { stitch } from '../../core/recognition/stitch.ts';
import { putInOrder } from '../../core/recognition/word-times.ts';
import { totalMs } from '../../core/spans.ts';
import { listen } from './listen.ts';
import { glossaryTokens, guessLanguage, likeliest, ownLanguage } from './prompt.ts';
import type { Whisper } from './whisper.ts';

export interface RecognitionOptions {
  /** Undefined detects the language anew in each chunk. */
  readonly language: string | undefined;
  readonly translate: boolean;
  readonly glossary: string;
}

/** About this much of a chunk's time goes on encoding it. */
const ENCODING_SHARE = 0.65;
const LANGUAGE_WINDOWS = 5;
/** Whisper translates what is not in its window's language, so windows are kept short when languages mix. */
const MIXED_CHUNK_MS = 1500;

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
    let done = 0;
    const advance = (share: number): void => onProgress((done += share) / chunks.length);
    const planned = new Set(chunks);
    const hear = async (chunk: Chunk): Promise<Hearing> => {
      const encoded = this.encoded.get(chunk) ?? (await whisper.encode(splice(audio, chunk)));
      if (planned.has(chunk)) advance(ENCODING_SHARE);
      return whisper.batch.decode(
        encoded,
        listen(whisper, chunk, { ...options, glossary, sounding: speech.sounding }),
      );
    };
    const results = await mapConcurrently(chunks, whisper.batch.shape.windows, async (chunk) => {
      const result = await recogniseChunk(chunk, { speech, hear, isTranslation: options.translate });
      advance(1 - ENCODING_SHARE);
      return { chunk, ...result };
    });
    return {
      words: putInOrder(stitch(results), durationMs),
      doubts: results.flatMap((result) => result.doubts),
    };
  }
}
