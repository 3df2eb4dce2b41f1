import { last, splitRuns } from '../lists.ts';
import { firstWhere } from '../numbers.ts';
import { extent, middleMs, type Span } from '../spans.ts';
import { sideBySide } from '../text/matching.ts';
import { shifted, splitWords, spokenForm, type TextRange } from '../text/words.ts';
import { textOf, type Word } from '../transcript.ts';
import {
  indexAt,
  newId,
  newParagraph,
  withParagraphs,
  wordsIn,
  type Draft,
  type DraftParagraph,
} from './draft.ts';
import { lineAt, lineStarts, type TextChange } from './lines.ts';
import { timeWords, type TimedText } from './retiming.ts';

/** The words on either side of some paragraphs, and what was heard before they were retyped. */
interface Surroundings {
  readonly previous: Span;
  readonly next: Span;
  readonly reference: Draft;
}

const instant = (timeMs: number): Span => ({ startMs: timeMs, endMs: timeMs });

/**
 * Applies changes, which are sorted and disjoint, to the draft's text. A line break splits a paragraph, and
 * removing one joins two. Words that stay keep their times. `reference` is the draft before this spell of
 * typing: words that are deleted and typed again get their times back from it.
 */
export function replaceText(draft: Draft, changes: readonly TextChange[], reference = draft): Draft {
  const blank = { speakerId: null, language: '', text: '', words: [] };
  const paragraphs = draft.paragraphs.length > 0 ? [...draft.paragraphs] : [newParagraph(blank, instant(0))];
  const starts = lineStarts(paragraphs);
  for (const change of changes.toReversed()) {
    const [first, final] = [lineAt(starts, change.from), lineAt(starts, change.to)];
    const [head, tail] = [paragraphs[first], paragraphs[final]];
    const [previous, next] = [wordBeside(paragraphs, first, -1), wordBeside(paragraphs, final, 1)];
    const endMs = Math.max(draft.durationMs - 1, last(paragraphs).endMs - 1, 0);
    // Where two people talk at once, the other's words are no bound for these.
    const around = {
      previous:
        previous && previous.startMs > head.startMs ? instant(head.startMs) : (previous ?? instant(0)),
      next:
        next && next.startMs < (tail.words.at(-1)?.startMs ?? 0)
          ? instant(tail.endMs - 1)
          : (next ?? instant(endMs)),
      reference,
    };
    const retyped = retype(paragraphs.slice(first, final + 1), shifted(change, -starts[first]), around);
    paragraphs.splice(first, final + 1 - first, ...retyped);
  }
  return withParagraphs(draft, paragraphs);
}

function wordBeside(paragraphs: readonly DraftParagraph[], from: number, step: 1 | -1): Word | undefined {
  let index = from + step;
  while (paragraphs[index]?.words.length === 0) index += step;
  return index in paragraphs ? paragraphs[index].words.at(step === 1 ? 0 : -1) : undefined;
}

function retype(old: readonly DraftParagraph[], change: TextChange, around: Surroundings): DraftParagraph[] {
  const starts = lineStarts(old);
  const oldText = old.map(({ text }) => text).join('\n');
  const oldWords = old.flatMap(({ words }, index) => words.map((word) => shifted(word, starts[index])));
  const text = oldText.slice(0, change.from) + change.insert + oldText.slice(change.to);
  const growth = text.length - oldText.length;

  // One more word on each side, as punctuation belongs to the word beside it.
  const first = Math.max(firstWhere(oldWords.length, (index) => oldWords[index].to >= change.from) - 1, 0);
  const end = firstWhere(oldWords.length, (index) => oldWords[index].from > change.to) + 1;
  const region = {
    from: first > 0 ? oldWords[first].from : 0,
    to: (end < oldWords.length ? oldWords[end - 1].to : oldText.length) + growth,
  };
  const carried = carryOver(
    oldWords.slice(first, end).map((word) => ({ word, text: oldText.slice(word.from, word.to) })),
    wordsOfLines(text, region).map((word) => ({ word, text: text.slice(word.from, word.to) })),
  );
  const words = [
    ...oldWords.slice(0, first),
    ...carried,
    ...oldWords.slice(end).map((word) => shifted(word, growth)),
  ];
  return intoParagraphs(text, estimate(words, text, region, old[0].startMs, around), old, around);
}

function wordsOfLines(text: string, { from, to }: TextRange): TextRange[] {
  return [...text.slice(from, to).matchAll(/\S(?:[^\n]*\S)?/g)].flatMap(({ 0: line, index }) => {
    const words = splitWords(line);
    // A line of punctuation alone is still the user's text, and must reach the exports.
    return (words.length > 0 ? words : [{ from: 0, to: line.length }]).map((word) =>
      shifted(word, from + index),
    );
  });
}

/** A word that is respelt keeps its time. Where the number of words changes, the new ones have none yet. */
function carryOver(
  old: readonly { word: Word; text: string }[],
  typed: readonly { word: TextRange; text: string }[],
): Word[] {
  return sideBySide(old, typed, ({ text }) => spokenForm(text)).flatMap(({ a, b, isMatch }) =>
    b.map(({ word }, index): Word =>
      a.length === b.length
        ? { ...a[index].word, ...word, probability: isMatch ? a[index].word.probability : 1 }
        : { ...word, ...instant(0), probability: 1, estimated: true },
    ),
  );
}

/** Times each run of estimated words that reaches into `region` as a whole, so that a longer phrase spreads out. */
function estimate(
  words: readonly Word[],
  text: string,
  region: TextRange,
  startMs: number,
  around: Surroundings,
): Word[] {
  const runs = splitRuns(words, (word, run) => word.estimated !== run[0].estimated);
  const sharesLine = (a: TextRange, b: TextRange): boolean => !text.slice(a.to, b.from).includes('\n');
  return runs.flatMap((run, index) => {
    if (!run[0].estimated || run[0].from > region.to || last(run).to < region.from) return run;
    const [before, after] = [index > 0 ? last(runs[index - 1]) : undefined, runs.at(index + 1)?.[0]];
    const [previous, next] = [before ?? around.previous, after ?? around.next];
    const leansOnNext = after && sharesLine(last(run), after) && !(before && sharesLine(before, run[0]));
    const nearMs = leansOnNext ? next.startMs : (before?.endMs ?? startMs);
    const heard = heardIn(
      around.reference,
      { startMs: previous.endMs + 1, endMs: next.startMs - 1 },
      run.length,
    );
    const spans = timeWords(
      run.map(({ from, to }) => text.slice(from, to)),
      heard,
      { previous, next, nearMs },
    );
    return run.map((word, place) => ({ ...word, ...spans[place] }));
  });
}

/** Enough for `count` words to find their own, but not a whole deleted hour for every keystroke. */
function heardIn(reference: Draft, span: Span, count: number): TimedText[] {
  const heard: TimedText[] = [];
  for (const { paragraph, word } of wordsIn(reference, span)) {
    if (heard.push({ ...word, text: textOf(paragraph, [word]) }) > 200 + 3 * count) break;
  }
  return heard.sort((a, b) => a.startMs - b.startMs);
}

/** Each line takes the speaker and language of the paragraph in which its first word was said. */
function intoParagraphs(
  text: string,
  words: readonly Word[],
  old: readonly DraftParagraph[],
  { next }: Surroundings,
): DraftParagraph[] {
  let [from, used, source, freeMs] = [0, 0, old[0], old[0].startMs];
  return text.split('\n').map((line, index) => {
    const end = firstWhere(words.length, (place) => words[place].from > from + line.length);
    const own = words.slice(used, end).map((word) => shifted(word, -from));
    const span = own.length > 0 ? extent(own) : instant(Math.min(freeMs, (words.at(end) ?? next).startMs));
    if (own.length > 0) source = old[Math.max(indexAt(old, middleMs(own[0])), 0)];
    [from, used, freeMs] = [from + line.length + 1, end, span.endMs];
    return {
      ...source,
      ...span,
      id: index === 0 ? old[0].id : newId(),
      edited: true,
      text: line,
      words: own,
    };
  });
}
