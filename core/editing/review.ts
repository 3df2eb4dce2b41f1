import { splitRuns } from '../lists.ts';
import { remembered } from '../remembered.ts';
import { byStart, crop, extent, lengthMs, totalMs, type Span } from '../spans.ts';
import { foreignLetterTest } from '../text/scripts.ts';
import { textOf, type Word } from '../transcript.ts';
import { isDoubt, wordsIn, type Draft, type DraftParagraph, type DraftTurn } from './draft.ts';
import { isCovered, marksOf } from './marks.ts';
import { lanesOf, overlapsOf } from './speakers.ts';

/** The gravest first: missing speech is harder to notice than a wrong word. */
export const CONCERN_KINDS = [
  'damage',
  'no-text',
  'unsaid',
  'loop',
  'invention',
  'script',
  'speaker',
  'confidence',
  'overlap',
] as const;

/** A place that needs a person. */
export interface Concern extends Span {
  readonly kind: (typeof CONCERN_KINDS)[number];
  readonly text: string;
  /** How much it matters among those of its kind. */
  readonly weight: number;
}

const LOW_CONFIDENCE = 0.5;
/** A speaker is in doubt whose turns hold less than this share of a paragraph's words. */
const SURE_SHARE = 0.6;
const NOTABLE_OVERLAP_MS = 500;

export const isUnsure = (word: Word): boolean => word.probability < LOW_CONFIDENCE;

export const gravestFirst = (a: Concern, b: Concern): number =>
  CONCERN_KINDS.indexOf(a.kind) - CONCERN_KINDS.indexOf(b.kind) || b.weight - a.weight;

const concernsOfWords = remembered((paragraph: DraftParagraph): Concern[] => {
  const isForeign = foreignLetterTest(paragraph.language, paragraph.text);
  const kindOf = (word: Word) =>
    isForeign?.(textOf(paragraph, [word])) ? 'script' : isUnsure(word) ? 'confidence' : undefined;
  return splitRuns(paragraph.words, (word, run) => kindOf(word) !== kindOf(run[0])).flatMap((run) => {
    const kind = kindOf(run[0]);
    const weight = run.reduce((total, { probability }) => total + 1 - probability, 0);
    return kind ? [{ ...extent(run), kind, text: textOf(paragraph, run), weight }] : [];
  });
});

const concernsOfTurns = remembered((turns: readonly DraftTurn[]) => {
  const lanes = lanesOf(turns);
  const overlaps = overlapsOf(turns).filter((span) => lengthMs(span) >= NOTABLE_OVERLAP_MS);
  const ofSpeaker = remembered(
    ({ speakerId, assigned, words, text, startMs, endMs }: DraftParagraph): Concern[] => {
      if (speakerId === null || assigned) return [];
      const lane = crop(lanes.get(speakerId) ?? [], { startMs, endMs });
      const held = words.filter((word) =>
        lane.some((turn) => turn.startMs < word.endMs && turn.endMs > word.startMs),
      );
      return totalMs(held) < SURE_SHARE * totalMs(words)
        ? [{ startMs, endMs, kind: 'speaker', text, weight: words.length }]
        : [];
    },
  );
  return {
    overlaps: overlaps.map((span): Concern => ({
      ...span,
      kind: 'overlap',
      text: '',
      weight: lengthMs(span),
    })),
    ofSpeaker,
  };
});

/** All that is in doubt and has not been checked, in order of time. */
export function concernsOf(draft: Draft): Concern[] {
  const { overlaps, ofSpeaker } = concernsOfTurns(draft.turns);
  const doubts = draft.marks.filter(isDoubt).flatMap(({ kind, note, startMs, endMs }): Concern[] => {
    const isFilled = kind === 'no-text' && !wordsIn(draft, { startMs, endMs }).next().done;
    return isFilled ? [] : [{ startMs, endMs, kind, text: note, weight: endMs - startMs }];
  });
  const checked = marksOf(draft.marks, 'checked');
  return [
    ...doubts,
    ...overlaps,
    ...draft.paragraphs.flatMap(concernsOfWords),
    ...draft.paragraphs.flatMap(ofSpeaker),
  ]
    .filter((concern) => !isCovered(concern, checked))
    .sort(byStart);
}
