import { groupBy, last } from '../lists.ts';
import { speakerOf, type Publication } from '../formats/publication.ts';
import { cutIntoSentences, joinedText } from '../paragraphs.ts';
import { byStart, extent, type Span } from '../spans.ts';
import { textOf, type Paragraph } from '../transcript.ts';
import { joinTurns } from '../turns.ts';

export interface Utterance extends Paragraph, Span {
  readonly speaker: string | undefined;
  readonly paragraph: number;
}

/**
 * What annotation tools take as one unit: a sentence, or a whole paragraph where only its ends have true times.
 * A transcript without text gives its turns.
 */
export function utterancesOf(publication: Publication): Utterance[] {
  const { paragraphs, turns } = publication.transcript;
  const parts =
    paragraphs.length === 0
      ? joinTurns(turns).map((turn) => ({ ...turn, language: '', text: '', words: [], paragraph: 0 }))
      : paragraphs.flatMap((whole, paragraph) =>
          (whole.words.every(({ estimated }) => estimated) ? [whole] : cutIntoSentences(whole)).map(
            (part) => ({
              ...part,
              ...extent(part.words),
              paragraph,
            }),
          ),
        );
  return parts.map((part) => ({ ...part, speaker: speakerOf(publication, part.speakerId) }));
}

export interface Interval extends Span {
  readonly text: string;
}

export interface SpeakerTier {
  readonly name: string;
  readonly speaker: string | undefined;
  readonly utterances: readonly (Interval & { readonly words: readonly Interval[] })[];
}

/** Each ends where the next begins at the latest. One that is left with no time joins the next. */
function withoutOverlap<T extends Span>(sorted: readonly T[], join: (parts: T[]) => T): T[] {
  const result: T[] = [];
  let waiting: T[] = [];
  sorted.forEach((item, index) => {
    const startMs = Math.max((waiting.at(0) ?? item).startMs, result.at(-1)?.endMs ?? 0);
    const nextMs = sorted.at(index + 1)?.startMs ?? Infinity;
    waiting.push(item);
    if (nextMs <= startMs) return;
    result.push({ ...join(waiting), startMs, endMs: Math.max(Math.min(item.endMs, nextMs), startMs + 1) });
    waiting = [];
  });
  return result;
}

/** One tier for each speaker. ELAN and Praat allow no overlap within a tier, and no two tiers of one name. */
export function tiersOf(publication: Publication): SpeakerTier[] {
  return [...groupBy(utterancesOf(publication), ({ speaker }) => speaker)].map(([speaker, own]) => ({
    name: speaker ?? 'transcript',
    speaker,
    utterances: withoutOverlap(own.toSorted(byStart), (parts) => ({ ...parts[0], ...joinedText(parts) })).map(
      (utterance) => {
        const inside = utterance.words.map((word) => ({
          ...word,
          startMs: Math.min(Math.max(word.startMs, utterance.startMs), utterance.endMs - 1),
          endMs: Math.min(word.endMs, utterance.endMs),
        }));
        const words = withoutOverlap(inside, (parts) => ({ ...parts[0], to: last(parts).to }));
        const isGuess = words.every(({ estimated }) => estimated);
        return {
          ...utterance,
          words: isGuess ? [] : words.map((word) => ({ ...word, text: textOf(utterance, [word]) })),
        };
      },
    ),
  }));
}

/** How a speaker's tier of words is named, as in the Montreal Forced Aligner. */
export const WORD_TIER = ' - words';
