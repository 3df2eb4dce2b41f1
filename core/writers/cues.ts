import { jaModel, Parser } from 'budoux';
import {
  blocksOf,
  escapeMarkup,
  labelOf,
  type Cue,
  type Note,
  type Publication,
} from '../formats/publication.ts';
import { argmax, range } from '../numbers.ts';
import { extent, lengthMs } from '../spans.ts';
import { usesSpaces } from '../text/languages.ts';
import { endsClause, endsSentence } from '../text/words.ts';
import { textOf, type Paragraph, type Word } from '../transcript.ts';

interface Preset {
  readonly lineLength: number;
  /** The most characters that a viewer reads in a second. */
  readonly pace: number;
}

/** After Netflix's style guides, for captions in the language that is spoken. */
const USUAL: Preset = { lineLength: 42, pace: 20 };
const FULL_WIDTH: Preset = { lineLength: 16, pace: 7 };
const PRESETS: Partial<Record<string, Preset>> = {
  bn: { lineLength: 42, pace: 22 },
  ja: FULL_WIDTH,
  zh: FULL_WIDTH,
  yue: FULL_WIDTH,
};
const LONGEST_CUE_MS = 7000;
const SHORTEST_CUE_MS = 833;
const TWO_FRAMES_MS = 83;
const LONGEST_PAUSE_MS = 1500;

const CUE_COST = 10;
const BREAK_COST = { sentence: -4, clause: 0, phrase: 5, inPhrase: 40, forbidden: 1000 };
const NO_LINE_START =
  /^[\p{M}\p{Pe}\p{Pf}、。，．・：；？！ーゝゞヽヾ々ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ।॥]/u;
const NO_LINE_END = /[\p{Ps}\p{Pi}\u09cd\p{Join_Control}]$/u;

const phrases = new Parser(jaModel);

/** Signs above and below a letter take no room. Among full-width characters, a narrow one takes half. */
function widthOf(text: string, isFullWidth: boolean): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return isFullWidth
    ? text.length - count(/[ -~｡-ﾟ\udc00-\udfff]/g) / 2
    : text.length - count(/[\p{Mn}\p{Cf}]/gu);
}

/** What a break before each word costs. Breaks fall only between words, so never inside a conjunct. */
function breakCosts(paragraph: Paragraph): number[] {
  const { words, text, language } = paragraph;
  const phraseStarts = language === 'ja' ? new Set(phrases.parseBoundaries(text)) : undefined;
  return words.map((word, index) => {
    if (index === 0) return 0;
    const before = textOf(paragraph, [words[index - 1]]);
    const isSpaced = word.from > words[index - 1].to;
    if (NO_LINE_START.test(textOf(paragraph, [word])) || (!isSpaced && NO_LINE_END.test(before)))
      return BREAK_COST.forbidden;
    if (endsSentence(before)) return BREAK_COST.sentence;
    if (endsClause(before)) return BREAK_COST.clause;
    if (!isSpaced && (phraseStarts ? !phraseStarts.has(word.from) : usesSpaces(language)))
      return BREAK_COST.inPhrase;
    return BREAK_COST.phrase * (1 - Math.min(Math.max(word.startMs - words[index - 1].endMs, 0) / 500, 1));
  });
}

/** The words of each line of each cue: the fewest cues that break at good places, by dynamic programming. */
function cut(
  paragraph: Paragraph,
  label: string,
  longest: number,
  lines: number,
  isFullWidth: boolean,
): Word[][][] {
  const { words, text } = paragraph;
  const costs = breakCosts(paragraph);
  const [starts, ends] = [[0], [widthOf(label + text.slice(0, words[0].to), isFullWidth)]];
  for (let index = 1; index < words.length; index++) {
    starts.push(ends[index - 1] + widthOf(text.slice(words[index - 1].to, words[index].from), isFullWidth));
    ends.push(starts[index] + widthOf(textOf(paragraph, [words[index]]), isFullWidth));
  }
  const width = (from: number, to: number): number => ends[to - 1] - starts[from];
  const fits = (from: number, to: number): boolean => to - from === 1 || width(from, to) <= longest;
  /** Where the second line begins, which is `to` for a cue of one line, and what that costs. */
  const layOut = (from: number, to: number): { middle: number; cost: number } => {
    let best = { middle: to, cost: fits(from, to) ? 0 : Infinity };
    for (let middle = from + 1; lines > 1 && !fits(from, to) && middle < to && fits(from, middle); middle++) {
      const cost = 2 + costs[middle] / 2 + (4 * Math.abs(width(from, middle) - width(middle, to))) / longest;
      if (fits(middle, to) && cost < best.cost) best = { middle, cost };
    }
    return best;
  };

  const best = [{ from: 0, middle: 0, total: 0 }];
  for (let to = 1; to <= words.length; to++) {
    const options = [];
    for (let from = to - 1; from >= 0; from--) {
      const { middle, cost } = layOut(from, to);
      const isTooLong = words[to - 1].endMs - words[from].startMs > LONGEST_CUE_MS;
      if (
        from < to - 1 &&
        (cost === Infinity || isTooLong || words[from + 1].startMs - words[from].endMs > LONGEST_PAUSE_MS)
      )
        break;
      const emptiness = Math.max(1 - width(from, to) / longest, 0);
      options.push({
        from,
        middle,
        total: best[from].total + CUE_COST + costs[from] + cost + 6 * emptiness ** 2,
      });
    }
    best.push(options[argmax(options.map(({ total }) => -total))]);
  }
  const cues: Word[][][] = [];
  for (let to = words.length; to > 0; to = best[to].from) {
    const { from, middle } = best[to];
    cues.push([words.slice(from, middle), words.slice(middle, to)].filter((line) => line.length > 0));
  }
  return cues.reverse();
}

/** Readable cues. One stays on for as long as reading it takes, if the next leaves room. No word is ever dropped. */
export function cuesOf(publication: Publication, hasLabels: boolean, note: Note): readonly Cue[] {
  const { options, transcript, cues: own } = publication;
  if (own) return options.speakers ? own : own.map((cue) => ({ ...cue, speaker: undefined }));
  const spoken = blocksOf(publication)
    .flatMap((block, index, blocks) => {
      const { speaker, language } = block;
      const preset = PRESETS[language] ?? USUAL;
      const isNew = index === 0 || speaker !== blocks[index - 1].speaker;
      const label = hasLabels && isNew ? labelOf(speaker) : '';
      return cut(
        block,
        label,
        options.lineLength ?? preset.lineLength,
        options.lines,
        preset === FULL_WIDTH,
      ).map((lines) => {
        const texts = lines.map((line) => textOf(block, line));
        const readingMs = (1000 * widthOf(texts.join(''), preset === FULL_WIDTH)) / preset.pace;
        return { ...extent(lines.flat()), speaker, lines: texts.map(escapeMarkup), readingMs };
      });
    })
    .sort((a, b) => a.startMs - b.startMs);
  const cues = spoken.map(({ readingMs, ...cue }, index): Cue => {
    const next = spoken.at(index + 1);
    const wantedMs = Math.max(
      cue.endMs,
      cue.startMs + Math.min(Math.max(Math.ceil(readingMs), SHORTEST_CUE_MS), LONGEST_CUE_MS),
    );
    const roomMs = next ? next.startMs - TWO_FRAMES_MS : Math.max(transcript.durationMs, cue.endMs);
    // Where two people talk at once, both cues show.
    const isShared =
      next !== undefined && next.speaker !== cue.speaker && next.startMs < cue.endMs - 2 * TWO_FRAMES_MS;
    const shortestMs =
      cue.startMs + Math.min(TWO_FRAMES_MS, Math.max((next?.startMs ?? cue.endMs) - cue.startMs, 1));
    return {
      ...cue,
      endMs: isShared ? cue.endMs : Math.max(Math.min(wantedMs, roomMs), shortestMs),
      isLabelled: index === 0 || cue.speaker !== spoken[index - 1].speaker,
    };
  });
  const hurried = range(cues.length).filter((index) => lengthMs(cues[index]) < spoken[index].readingMs);
  if (hurried.length > 0)
    note(
      `${hurried.length} of ${cues.length} subtitles go by faster than is easy to read, as no word is left out.`,
    );
  return cues;
}
