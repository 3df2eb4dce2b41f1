import { standardKeymap } from '@codemirror/commands';
import { EditorSelection, type Extension, type SelectionRange } from '@codemirror/state';
import { Direction, EditorView, keymap, type Command, type KeyBinding } from '@codemirror/view';
import { separatorOf } from '../../core/text/words.ts';
import { paragraphAt } from './draft-field.ts';
import { isBoundary } from './text-units.ts';

/** The space at a break goes with it. */
const splitParagraph: Command = (view) => {
  const { from, to } = view.state.selection.main;
  const [first, final] = [view.state.doc.lineAt(from), view.state.doc.lineAt(to)];
  const start = first.from + first.text.slice(0, from - first.from).trimEnd().length;
  const end = final.to - final.text.slice(to - final.from).trimStart().length;
  if (!view.state.readOnly)
    view.dispatch({
      changes: { from: start, to: end, insert: '\n' },
      selection: { anchor: start + 1 },
      scrollIntoView: true,
      userEvent: 'input.split',
    });
  return true;
};

/** Joining two paragraphs does not join two words. */
const joinParagraphs =
  (isForward: boolean): Command =>
  (view) => {
    const { doc, selection, readOnly } = view.state;
    const from = selection.main.head - (isForward ? 0 : 1);
    if (readOnly || !selection.main.empty || from < 0 || doc.sliceString(from, from + 1) !== '\n')
      return false;
    const isBetweenWords = from > 0 && /^\S\n\S$/.test(doc.sliceString(from - 1, from + 2));
    const insert = isBetweenWords ? separatorOf(paragraphAt(view.state, from)?.language ?? '') : '';
    view.dispatch({
      changes: { from, to: from + 1, insert },
      selection: { anchor: from + insert.length },
      scrollIntoView: true,
      userEvent: 'delete.join',
    });
    return true;
  };

/** CodeMirror's own steps stop inside a Bengali conjunct. */
function pastGrapheme(view: EditorView, start: SelectionRange, isForward: boolean): SelectionRange {
  let [before, range] = [start, view.moveByChar(start, isForward)];
  while (range.head !== before.head && !isBoundary(view.state, range.head, 'grapheme'))
    [before, range] = [range, view.moveByChar(range, isForward)];
  return range;
}

function arrow(key: 'ArrowLeft' | 'ArrowRight'): KeyBinding {
  const move =
    (extend: boolean): Command =>
    (view) => {
      const { main } = view.state.selection;
      if (!extend && !main.empty) return false;
      const isLeftToRight = view.textDirectionAt(main.head) === Direction.LTR;
      const moved = pastGrapheme(view, main, (key === 'ArrowRight') === isLeftToRight);
      view.dispatch({
        selection: extend ? EditorSelection.range(main.anchor, moved.head) : moved,
        scrollIntoView: true,
        userEvent: 'select',
      });
      return true;
    };
  return { key, run: move(false), shift: move(true) };
}

/** Backspace takes one sign at a time, which is what Bengali keyboards that rewrite their letters count on. */
const deleteGrapheme: Command = (view) => {
  const { main } = view.state.selection;
  if (view.state.readOnly || !main.empty) return false;
  view.dispatch({
    changes: { from: main.head, to: Math.max(pastGrapheme(view, main, true).head, main.head) },
    userEvent: 'delete.forward',
  });
  return true;
};

export const textKeys: Extension = [
  keymap.of([
    { key: 'Enter', run: splitParagraph, shift: splitParagraph },
    { key: 'Backspace', run: joinParagraphs(false) },
    { key: 'Delete', run: (view) => joinParagraphs(true)(view) || deleteGrapheme(view) },
    arrow('ArrowLeft'),
    arrow('ArrowRight'),
    ...standardKeymap,
  ]),
  // Documents part their paragraphs with empty lines.
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, '\n').replace(/\n\s*\n/g, '\n')),
];
