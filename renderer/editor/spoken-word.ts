import {
  EditorSelection,
  StateEffect,
  StateField,
  type EditorState,
  type Extension,
} from '@codemirror/state';
import { layer, RectangleMarker, type EditorView } from '@codemirror/view';
import { wordAt } from '../../core/editing/draft.ts';
import type { TextRange } from '../../core/text/words.ts';
import { draftIn, lineStart } from './draft-field.ts';

/** In a longer pause, no word is lit. */
const LINGER_MS = 1000;

export const setSpoken = StateEffect.define<TextRange | undefined>();

export const spokenField = StateField.define<TextRange | undefined>({
  create: () => undefined,
  update(range, { effects, changes, docChanged }) {
    const given = effects.find((effect) => effect.is(setSpoken));
    if (given) return given.value;
    return range && docChanged
      ? { from: changes.mapPos(range.from, -1), to: changes.mapPos(range.to, -1) }
      : range;
  },
});

export function spokenAt(state: EditorState, timeMs: number, lingerMs = LINGER_MS): TextRange | undefined {
  const placed = wordAt(draftIn(state), timeMs);
  if (!placed || timeMs > placed.word.endMs + lingerMs) return undefined;
  const start = lineStart(state, placed.paragraphIndex);
  return { from: start + placed.word.from, to: start + placed.word.to };
}

function markers(view: EditorView): readonly RectangleMarker[] {
  const range = view.state.field(spokenField);
  return range && range.to > range.from
    ? RectangleMarker.forRange(view, 'spoken', EditorSelection.range(range.from, range.to))
    : [];
}

/** Drawn behind the text and not in it, so playback never disturbs an input method or splits a conjunct. */
export const spokenWord: Extension = [
  spokenField,
  layer({
    above: false,
    markers,
    update: ({ state, startState, geometryChanged, viewportChanged }) =>
      geometryChanged || viewportChanged || state.field(spokenField) !== startState.field(spokenField),
  }),
];
