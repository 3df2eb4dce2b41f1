import { StateEffect, StateField, type EditorState, type TransactionSpec } from '@codemirror/state';
import { EMPTY_DRAFT, wordsIn, type Draft, type DraftParagraph } from '../../core/editing/draft.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { firstWhere } from '../../core/numbers.ts';
import type { Span } from '../../core/spans.ts';
import type { TextRange } from '../../core/text/words.ts';
import type { Word } from '../../core/transcript.ts';
import { changeSetBetween, listChanges } from './intents.ts';

interface Shown {
  /** Its paragraphs are the editor's lines. */
  readonly draft: Draft;
  /** The draft before this spell of typing, which knows the times of words that have been deleted since. */
  readonly reference: Draft;
  /** While an earlier version is shown, the present one. */
  readonly present?: Draft;
}

export const setShown = StateEffect.define<Shown>();

export const shownField = StateField.define<Shown>({
  create: () => ({ draft: EMPTY_DRAFT, reference: EMPTY_DRAFT }),
  update(shown, { effects, docChanged, changes }) {
    const given = effects.find((effect) => effect.is(setShown));
    if (given) return given.value;
    return docChanged
      ? { ...shown, draft: replaceText(shown.draft, listChanges(changes), shown.reference) }
      : shown;
  },
});

export const draftIn = (state: EditorState): Draft => state.field(shownField).draft;

/** Makes the editor show another draft, by changes so small that the caret and the view stay where they are. */
export function showing(state: EditorState, draft: Draft, present?: Draft): TransactionSpec {
  const old = state.field(shownField);
  const changes = changeSetBetween(old.draft, draft);
  const count = old.draft.paragraphs.length;
  // A job that adds text at the end does not end a spell of typing.
  const isAppended = draft.paragraphs.length > count && !changes.touchesRange(0, state.doc.length - 1);
  const reference =
    isAppended && count > 0
      ? { ...draft, paragraphs: [...old.reference.paragraphs, ...draft.paragraphs.slice(count)] }
      : draft;
  return { changes, effects: setShown.of({ draft, reference, present }) };
}

export function paragraphAt(state: EditorState, position: number): DraftParagraph | undefined {
  return draftIn(state).paragraphs.at(state.doc.lineAt(position).number - 1);
}

/** The word at a position, else the next one in its paragraph, else the last. */
export function wordAtPosition(state: EditorState, position: number): Word | undefined {
  const words = paragraphAt(state, position)?.words ?? [];
  const offset = position - state.doc.lineAt(position).from;
  const index = firstWhere(words.length, (place) => words[place].to > offset);
  const before = index > 0 ? words[index - 1] : undefined;
  return before?.to === offset && words.at(index)?.from !== offset ? before : (words.at(index) ?? before);
}

export const lineStart = (state: EditorState, paragraphIndex: number): number =>
  state.doc.line(paragraphIndex + 1).from;

/** The text that is said in a span, if any is. */
export function rangeOfSpan(state: EditorState, span: Span): TextRange | undefined {
  const words = [...wordsIn(draftIn(state), span)];
  const [first, final] = [words.at(0), words.at(-1)];
  return (
    first &&
    final && {
      from: lineStart(state, first.paragraphIndex) + first.word.from,
      to: lineStart(state, final.paragraphIndex) + final.word.to,
    }
  );
}
