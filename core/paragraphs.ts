import { groupBy, last, splitRuns } from './lists.ts';
import { extent, lengthMs, totalMs, type Span } from './spans.ts';
import { endsSentence, separatorOf, shifted } from './text/words.ts';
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

/** Long paragraphs break at a pause or at the end of a sentence. */
const breaksAfter = (text: string, pauseMs: number, soFarMs: number): boolean =>
  endsSentence(text)
    ? pauseMs >= PARAGRAPH_PAUSE_MS || soFarMs >= COMFORTABLE_PARAGRAPH_MS
    : pauseMs >= ANY_BREAK_PAUSE_MS || soFarMs >= LONGEST_PARAGRAPH_MS;

type Voiced = Pick<Paragraph, 'speakerId' | 'language'>;

export const isSameVoice = (a: Voiced, b: Voiced): boolean =>
  a.speakerId === b.speakerId && a.language === b.language;

/** A paragraph has one speaker and one language. */
export function buildParagraphs(words: readonly AttributedWord[]): Paragraph[] {
  const runs = splitRuns(
    words,
    (word, run) =>
      !isSameVoice(word, run[0]) ||
      breaksAfter(last(run).text, word.startMs - last(run).endMs, lengthMs(extent(run))),
  );
  return runs.map((run) => {
    let text = '';
    const placed = run.map(({ text: written, startMs, endMs, probability, estimated }): Word => {
      text += text ? written : written.trimStart();
      return {
        from: text.length - written.trimStart().length,
        to: text.length,
        startMs,
        endMs,
        probability,
        ...(estimated && { estimated }),
      };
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

/** Some neighbouring words of a paragraph, as a paragraph of their own. */
export const excerptOf = (paragraph: Paragraph, words: readonly Word[]): Paragraph => ({
  speakerId: paragraph.speakerId,
  language: paragraph.language,
  text: textOf(paragraph, words),
  words: words.map((word) => shifted(word, -words[0].from)),
});

export const cutIntoSentences = (paragraph: Paragraph): Paragraph[] =>
  sentencesOf(paragraph).map((words) => excerptOf(paragraph, words));

/** The text and words of paragraphs that follow one another. */
export function joinedText(parts: readonly Paragraph[]): Pick<Paragraph, 'text' | 'words'> {
  let text = '';
  const words = parts.flatMap((part) => {
    const lead = text && text + separatorOf(part.language);
    text = lead + part.text;
    return part.words.map((word) => shifted(word, lead.length));
  });
  return { text, words };
}

/** Joins sentences or subtitles into paragraphs that read well. */
export function flowTogether(parts: readonly Paragraph[]): Paragraph[] {
  const runs = splitRuns(parts, (part, run) => {
    const [before, final] = [last(run), last(last(run).words)];
    const pauseMs = part.words[0].startMs - final.endMs;
    return (
      !isSameVoice(part, before) ||
      part.words[0].startMs < final.startMs ||
      breaksAfter(textOf(before, [final]), pauseMs, final.endMs - run[0].words[0].startMs)
    );
  });
  return runs.map((run) => ({ ...run[0], ...joinedText(run) }));
}

/** The language that is spoken longest, or null if none is. */
export function mainLanguage(spoken: readonly (Span & { language: string })[]): string | null {
  const languages = [...groupBy(spoken, ({ language }) => language)].filter(([language]) => language);
  return languages.sort(([, a], [, b]) => totalMs(b) - totalMs(a)).at(0)?.[0] ?? null;
}
