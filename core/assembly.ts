import { attribute } from './attribution.ts';
import { buildParagraphs, mainLanguage } from './paragraphs.ts';
import type { Recognised } from './recognition/recover.ts';
import { defaultName, type Transcript, type Turn } from './transcript.ts';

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

  return {
    durationMs,
    language: mainLanguage(words),
    speakers: [...speakerIds].sort((a, b) => a - b).map((id) => ({ id, name: defaultName(id) })),
    paragraphs,
    turns: turns ?? [],
    doubts,
  };
}
