import type { Passage } from '../../core/alignment/align.ts';
import { splice, type Audio } from '../../core/audio.ts';
import { mapConcurrently } from '../../core/lists.ts';
import type { OnProgress } from '../../core/progress.ts';
import { spellWords } from '../../core/recognition/spelling.ts';
import { placeWords } from '../../core/recognition/word-times.ts';
import { crop, totalMs, type Span } from '../../core/spans.ts';
import type { Decoding } from './decoding.ts';
import { taskTokens } from './prompt.ts';
import { promptFeed } from './search.ts';
import { timeTokens } from './token-times.ts';
import type { Whisper } from './whisper.ts';

/** Times the words of each passage by the attention that Whisper pays while it is made to say them. */
export async function forceWords(
  whisper: Whisper,
  audio: Audio,
  { passages, sounding }: { passages: readonly Passage[]; sounding: readonly Span[] },
  onProgress: OnProgress,
): Promise<[place: number, span: Span][]> {
  const { config, vocabulary } = whisper.checkpoint;
  async function force({ chunk, places, words }: Passage): Promise<[number, Span][]> {
    const prompt = taskTokens(whisper.checkpoint, words[0].language || 'en', false);
    const spellings = await Promise.all(words.map(({ text }) => vocabulary.encode(text)));
    const tokens = spellings.flat();
    if (chunk.length === 0) return [];
    if (prompt.length + tokens.length >= config.textPositions) {
      if (words.length === 1) return [];
      const [half, cutMs] = [words.length >> 1, words[words.length >> 1].startMs];
      const part = (from: number, to: number, bounds: Span) =>
        force({ chunk: crop(chunk, bounds), places: places.slice(from, to), words: words.slice(from, to) });
      return [
        ...(await part(0, half, { startMs: 0, endMs: cutMs })),
        ...(await part(half, Infinity, { startMs: cutMs, endMs: Infinity })),
      ];
    }
    function* attend(): Decoding<Float32Array[]> {
      return (yield promptFeed([...prompt, ...tokens]))
        .slice(prompt.length - 1)
        .map(({ attention }) => attention);
    }
    const attention = await whisper.batch.decode(await whisper.encode(splice(audio, chunk), false), attend());
    let used = 0;
    const spelled = spellings.map((own) => {
      // Punctuation takes up pauses, and is left out as in recognition.
      const parts = spellWords(own.map((token) => vocabulary.bytesOf(token)));
      const [from, to] = [parts.at(0)?.fromToken ?? 0, parts.at(-1)?.toToken ?? own.length];
      used += own.length;
      return { text: '', fromToken: used - own.length + from, toToken: used - own.length + to };
    });
    const spans = placeWords(
      spelled,
      timeTokens(attention, totalMs(chunk), config.headsAreGuessed),
      chunk,
      sounding,
    );
    return places.map((place, index) => [place, spans[index]]);
  }
  let done = 0;
  const timed = await mapConcurrently(passages, whisper.batch.shape.windows, (passage) =>
    force(passage).finally(() => onProgress(++done / passages.length)),
  );
  return timed.flat();
}
