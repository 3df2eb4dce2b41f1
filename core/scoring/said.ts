import { languageOfScript } from '../text/scripts.ts';
import { speakerName, type Transcript, type Turn } from '../transcript.ts';
import { scoreTurns } from './speaker-errors.ts';
import { scoreTexts, type Said } from './word-errors.ts';

export const saidIn = (transcript: Transcript): Said[] =>
  transcript.paragraphs.map(({ speakerId, text }) => ({ speaker: speakerName(transcript, speakerId), text }));

/** What one side says of one recording. */
export interface Scored {
  readonly said: readonly Said[];
  readonly turns: readonly Turn[];
  readonly language?: string | null;
}

/** Bengali-Loop's. */
export const USUAL_COLLAR_MS = 250;

/** Each score for which both sides have what it takes. */
export function scoreDrafts(reference: Scored, hypothesis: Scored) {
  const bothHave = (part: 'said' | 'turns'): boolean =>
    reference[part].length > 0 && hypothesis[part].length > 0;
  const rules =
    languageOfScript(reference.said.map(({ text }) => text).join(' ')) ?? (reference.language || 'en');
  return {
    rules,
    text: bothHave('said')
      ? scoreTexts([{ id: '', reference: reference.said, hypothesis: hypothesis.said }], rules)
      : undefined,
    speakers: bothHave('turns')
      ? scoreTurns([{ id: '', reference: reference.turns, hypothesis: hypothesis.turns }], {
          collarMs: USUAL_COLLAR_MS,
          overlap: 'score',
        })
      : undefined,
  };
}
