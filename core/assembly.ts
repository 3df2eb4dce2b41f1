import { attribute } from './attribution.ts';
import { groupBy } from './lists.ts';
import { buildParagraphs } from './paragraphs.ts';
import type { Recognised } from './recognition/recover.ts';
import { totalMs } from './spans.ts';
import type { Transcript, Turn } from './transcript.ts';

/** Puts words and turns together. Without turns, the words have no speakers. */
export function assembleTranscript(
  durationMs: number,
  { words, doubts }: Recognised,
  turns: readonly Turn[] | undefined,
): Transcript {
  const paragraphs = buildParagraphs(
    turns ? attribute(words, turns) : words.map((word) => ({ ...word, speakerId: null })),
  );
  const speakerIds = new Set([...(turns ?? []), ...paragraphs].flatMap(({ speakerId }) => speakerId ?? []));
  const languages = [...groupBy(words, (word) => word.language)].sort(
    ([, a], [, b]) => totalMs(b) - totalMs(a),
  );
  return {
    durationMs,
    language: languages.at(0)?.[0] ?? null,
    speakers: [...speakerIds].sort((a, b) => a - b).map((id) => ({ id, name: `Speaker ${id}` })),
    paragraphs,
    turns: turns ?? [],
    doubts,
  };
}
