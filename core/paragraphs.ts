import { groupBy, last, splitRuns } from './lists.ts';
import { extent, lengthMs, totalMs, type Span } from './spans.ts';
import { endsSentence } from './text/words.ts';
import { textOf, type HeardWord, type Paragraph, type Word } from './transcript.ts';

export interface AttributedWord extends HeardWord {
  readonly speakerId: number | null;
}

const PARAGRAPH_PAUSE_MS = 2000;
const ANY_BREAK_PAUSE_MS = 5000;
const COMFORTABLE_PARAGRAPH_MS = 45_000;
const LONGEST_PARAGRAPH_MS = 120_000;
const SENTENCE_PAUSE_MS = 1500;
const LONGEST_SENTENCE_MS = 30_000;

/** A paragraph has one speaker and one language. Long ones break at a pause or at the end of a sentence. */
export function buildParagraphs(words: readonly AttributedWord[]): Paragraph[] {
  const runs = splitRuns(words, (word, run) => {
    const previous = last(run);
    if (word.speakerId !== previous.speakerId || word.language !== previous.language) return true;
    const [pauseMs, soFarMs] = [word.startMs - previous.endMs, lengthMs(extent(run))];
    return endsSentence(previous.text)
      ? pauseMs >= PARAGRAPH_PAUSE_MS || soFarMs >= COMFORTABLE_PARAGRAPH_MS
      : pauseMs >= ANY_BREAK_PAUSE_MS || soFarMs >= LONGEST_PARAGRAPH_MS;
  });
  return runs.map((run) => {
    let text = '';
    const placed = run.map(({ text: written, startMs, endMs, probability }): Word => {
      text += text ? written : written.trimStart();
      return { from: text.length - written.trimStart().length, to: text.length, startMs, endMs, probability };
    });
    return { speakerId: run[0].speakerId, language: run[0].language, text, words: placed };
  });
}

/** A paragraph's words by sentence. Pauses stand in where the recogniser wrote no punctuation. */
export function sentencesOf(paragraph: Paragraph): Word[][] {
  return splitRuns(
    paragraph.words,
    (word, run) =>
      endsSentence(textOf(paragraph, [last(run)])) ||
      word.startMs - last(run).endMs >= SENTENCE_PAUSE_MS ||
      word.endMs - run[0].startMs > LONGEST_SENTENCE_MS,
  );
}

/** The language that is spoken longest, or null if none is. */
export function mainLanguage(spoken: readonly (Span & { language: string })[]): string | null {
  const languages = [...groupBy(spoken, ({ language }) => language)].filter(([language]) => language);
  return languages.sort(([, a], [, b]) => totalMs(b) - totalMs(a)).at(0)?.[0] ?? null;
}
