import { speakerOf, type Publication } from '../formats/publication.ts';
import type { Span } from '../spans.ts';
import { separatorOf } from '../text/words.ts';
import { timecodeAt } from '../timecode.ts';
import { textOf } from '../transcript.ts';
import { utterancesOf } from './utterances.ts';

const inSeconds = ({ startMs, endMs }: Span) => ({ start: startMs / 1000, end: endMs / 1000 });

/** One line of JSON, in the shape that scripts written for Whisper and WhisperX read. */
export function writeJson(publication: Publication): string {
  const { transcript, timecode, origin } = publication;
  const { language, paragraphs, turns, doubts } = transcript;
  const segments = (paragraphs.length > 0 ? utterancesOf(publication) : []).map((utterance, id) => {
    const { speaker, paragraph, text } = utterance;
    return {
      id,
      paragraph,
      ...inSeconds(utterance),
      timecode: timecode ? timecodeAt(timecode, utterance.startMs) : undefined,
      speaker,
      language: utterance.language || undefined,
      text,
      words: utterance.words.map((word) => {
        const probability = Math.round(1000 * word.probability) / 1000;
        const [start, end] = [word.startMs / 1000, word.endMs / 1000];
        return {
          word: textOf(utterance, [word]),
          start,
          end,
          speaker,
          probability,
          score: probability,
          estimated: word.estimated,
        };
      }),
    };
  });
  const document = {
    language,
    duration: transcript.durationMs / 1000,
    timecode: timecode ? { start: timecodeAt(timecode, 0), rate: timecode.rate } : undefined,
    text: paragraphs.map((paragraph) => paragraph.text).join(separatorOf(language ?? '')),
    segments,
    word_segments: segments.flatMap((segment) => segment.words),
    turns: turns.map((turn) => ({ ...inSeconds(turn), speaker: speakerOf(publication, turn.speakerId) })),
    doubts: doubts.map((doubt) => ({ ...inSeconds(doubt), kind: doubt.kind, text: doubt.text })),
    origin,
  };
  return `${JSON.stringify(document)}\n`;
}
