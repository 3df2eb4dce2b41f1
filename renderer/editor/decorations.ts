import type { EditorState, Range } from '@codemirror/state';
import { Decoration, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from '@codemirror/view';
import { isInside, wordsIn, type Draft, type DraftParagraph } from '../../core/editing/draft.ts';
import { marksOf } from '../../core/editing/marks.ts';
import { isUnsure } from '../../core/editing/review.ts';
import { last, splitRuns } from '../../core/lists.ts';
import { sideBySide } from '../../core/text/matching.ts';
import { textOf, type Word } from '../../core/transcript.ts';
import { shownField } from './draft-field.ts';

const [UNSURE, QUOTED, WITHHELD, DIFFERS, CHOSEN] = ['unsure', 'quoted', 'withheld', 'differs', 'chosen'].map(
  (name) => Decoration.mark({ class: name }),
);

function differingWords(paragraph: DraftParagraph, present: Draft): Set<Word> {
  const now = [...wordsIn(present, paragraph)].map((placed) => ({
    word: placed.word,
    text: textOf(placed.paragraph, [placed.word]),
  }));
  const then = paragraph.words.map((word) => ({ word, text: textOf(paragraph, [word]) }));
  return new Set(
    sideBySide(then, now, ({ text }) => text).flatMap(({ a, isMatch }) =>
      isMatch ? [] : a.map(({ word }) => word),
    ),
  );
}

function decorateLine(state: EditorState, number: number): Range<Decoration>[] {
  const { draft, present } = state.field(shownField);
  const paragraph = draft.paragraphs.at(number - 1);
  if (!paragraph) return [];
  const { from } = state.doc.line(number);
  const where = (decoration: Decoration, test: (word: Word) => boolean) =>
    splitRuns(paragraph.words, (word, run) => test(word) !== test(run[0]))
      .filter((run) => test(run[0]))
      .map((run) => decoration.range(from + run[0].from, from + last(run).to));
  const [quotes, checked, withheld] = (['quote', 'checked', 'off-record'] as const).map((kind) =>
    marksOf(draft.marks, kind).filter(
      ({ startMs, endMs }) => startMs <= paragraph.endMs && endMs >= paragraph.startMs,
    ),
  );
  const differing = present && differingWords(paragraph, present);
  return [
    Decoration.line({
      attributes: { dir: 'auto', ...(paragraph.language && { lang: paragraph.language }) },
    }).range(from),
    ...where(QUOTED, (word) => quotes.some((quote) => isInside(word, quote))),
    ...where(WITHHELD, (word) => withheld.some((span) => isInside(word, span))),
    ...(differing
      ? where(DIFFERS, (word) => differing.has(word))
      : where(UNSURE, (word) => isUnsure(word) && !checked.some((span) => isInside(word, span)))),
  ];
}

function decorate({ state, viewport }: EditorView): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  for (
    let number = state.doc.lineAt(viewport.from).number;
    number <= state.doc.lineAt(viewport.to).number;
    number++
  ) {
    ranges.push(...decorateLine(state, number));
  }
  return Decoration.set(ranges, true);
}

/** Doubtful words, quotes and differences, worked out for the lines in view and no others. */
export const wordDecorations = ViewPlugin.define(
  (view) => ({
    decorations: decorate(view),
    update({ view, state, startState, changes, viewportChanged }: ViewUpdate) {
      // An input method loses its place if the text under it is wrapped anew.
      if (view.composing) this.decorations = this.decorations.map(changes);
      else if (viewportChanged || state.field(shownField) !== startState.field(shownField))
        this.decorations = decorate(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);

export const selectionWithoutFocus = EditorView.outerDecorations.of(({ hasFocus, state }) => {
  const { from, to, empty } = state.selection.main;
  return hasFocus || empty ? Decoration.none : Decoration.set(CHOSEN.range(from, to));
});
