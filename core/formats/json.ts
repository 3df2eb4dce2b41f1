import { sentencesOf } from '../paragraphs.ts';
import { extent, type Span } from '../spans.ts';
import { separatorOf } from '../text/words.ts';
import { speakerName, textOf, type Transcript } from '../transcript.ts';

const inSeconds = ({ startMs, endMs }: Span) => ({ start: startMs / 1000, end: endMs / 1000 });

/** One line of JSON, in the shape that scripts written for Whisper and WhisperX read. */
export function writeJson(transcript: Transcript): string {
  const { language, paragraphs, turns, doubts } = transcript;
  const sentences = paragraphs.flatMap((paragraph) =>
    sentencesOf(paragraph).map((words) => ({ paragraph, words })),
  );
  const segments = sentences.map(({ paragraph, words }, id) => {
    const speaker = speakerName(transcript, paragraph.speakerId);
    return {
      id,
      ...inSeconds(extent(words)),
      speaker,
      language: paragraph.language,
      text: textOf(paragraph, words),
      words: words.map((word) => {
        const probability = Number(word.probability.toFixed(3));
        return {
          word: textOf(paragraph, [word]),
          ...inSeconds(word),
          speaker,
          probability,
          score: probability,
        };
      }),
    };
  });
  const document = {
    language,
    duration: transcript.durationMs / 1000,
    text: paragraphs.map((paragraph) => paragraph.text).join(separatorOf(language ?? '')),
    segments,
    word_segments: segments.flatMap((segment) => segment.words),
    turns: turns.map((turn) => ({ ...inSeconds(turn), speaker: speakerName(transcript, turn.speakerId) })),
    doubts: doubts.map((doubt) => ({ ...inSeconds(doubt), kind: doubt.kind, text: doubt.text })),
  };
  return `${JSON.stringify(document)}\n`;
}
