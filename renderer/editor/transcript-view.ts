import { search } from '@codemirror/search';
import { Compartment, EditorState, type Transaction } from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import type { Draft } from '../../core/editing/draft.ts';
import type { EditKind } from '../../core/editing/edit.ts';
import { linesOf } from '../../core/editing/lines.ts';
import type { TextRange } from '../../core/text/words.ts';
import { selectionWithoutFocus, wordDecorations } from './decorations.ts';
import { draftIn, setShown, showing, shownField, wordAtPosition } from './draft-field.ts';
import { listChanges, typingIntent } from './intents.ts';
import { paragraphLabels, type LabelClicks } from './labels.ts';
import { setSpoken, spokenAt, spokenField, spokenWord } from './spoken-word.ts';
import type { Intent } from './sync.ts';
import { textKeys } from './text-keys.ts';

export interface TranscriptEvents extends LabelClicks {
  readonly onTyped: (kind: EditKind, intent: Intent, joinsLast: boolean) => void;
  readonly onWordClicked: (startMs: number) => void;
  readonly onSelected: () => void;
  readonly onStep: (direction: 'undo' | 'redo') => void;
}

/** A pause this long ends a spell of typing, which is undone as one. */
const SPELL_PAUSE_MS = 1200;
/** After the user has scrolled or typed, the view is theirs for this long. */
const HANDS_OFF_MS = 4000;

/** The text of a draft, in an editor that draws only what is in view. */
export class TranscriptView {
  readonly editor: EditorView;
  private readonly settings = new Compartment();
  private spell = { atMs: 0, end: -1 };
  private touchedAtMs = -Infinity;

  constructor(
    draft: Draft,
    private readonly events: TranscriptEvents,
  ) {
    const touch = (): void => void (this.touchedAtMs = performance.now());
    this.editor = new EditorView({
      doc: linesOf(draft).join('\n'),
      extensions: [
        shownField.init(() => ({ draft, reference: draft })),
        this.settings.of([]),
        EditorView.lineWrapping,
        EditorView.perLineTextDirection.of(true),
        [textKeys, wordDecorations, selectionWithoutFocus, spokenWord, paragraphLabels(events)],
        // Matches are lit only while a panel is open. The controls are a component of their own.
        search({
          literal: true,
          createPanel: () => ({ dom: document.createElement('div') }),
          scrollToMatch: (range) => EditorView.scrollIntoView(range, { y: 'center' }),
        }),
        EditorView.updateListener.of((update) => this.onUpdate(update)),
        EditorView.domEventObservers({ wheel: touch, touchmove: touch, keydown: touch }),
        EditorView.domEventHandlers({
          click: (event) => this.onClick(event),
          beforeinput: (event) => this.onBeforeInput(event),
        }),
      ],
    });
    // A press on the scroll bar does not reach the text.
    this.editor.scrollDOM.addEventListener('pointerdown', touch);
  }

  get selection(): TextRange {
    const { from, to } = this.editor.state.selection.main;
    return { from, to };
  }

  configure(isReadOnly: boolean, label: string): void {
    const settings = [
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    ];
    // The labels are drawn again too, as their language may have changed.
    this.editor.dispatch({
      effects: [this.settings.reconfigure(settings), setShown.of({ ...this.editor.state.field(shownField) })],
    });
  }

  /** With `revealsChange`, the caret goes to where the text differs. */
  show(draft: Draft, present: Draft | undefined, revealsChange = false): void {
    const transaction = this.editor.state.update(showing(this.editor.state, draft, present));
    this.editor.dispatch(transaction);
    const change = revealsChange ? listChanges(transaction.changes).at(0) : undefined;
    if (change)
      this.editor.dispatch({
        selection: { anchor: change.from + change.insert.length },
        scrollIntoView: true,
      });
  }

  select({ from, to }: TextRange): void {
    this.editor.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: 'center' }),
    });
  }

  /** Lights the word that is said at `timeMs`. It is kept in view if `follows`, unless the user is busy elsewhere. */
  light(timeMs: number, follows: 'always' | 'when idle' | 'never'): void {
    const { editor } = this;
    const [range, lit] = [spokenAt(editor.state, timeMs), editor.state.field(spokenField)];
    if (range?.from !== lit?.from || range?.to !== lit?.to) editor.dispatch({ effects: setSpoken.of(range) });
    else if (follows !== 'always') return;
    const isIdle = performance.now() - this.touchedAtMs > HANDS_OFF_MS && !editor.composing;
    const nearest = range ?? spokenAt(editor.state, timeMs, Infinity);
    if (nearest && (follows === 'always' || (follows === 'when idle' && isIdle)))
      this.keepInView(nearest.from);
  }

  /** The page turns when the word nears its foot, which is calmer to read than a scroll at every line. */
  private keepInView(position: number): void {
    const { editor } = this;
    const [word, frame] = [editor.coordsAtPos(position), editor.scrollDOM.getBoundingClientRect()];
    if (word && word.top >= frame.top && word.bottom <= frame.bottom - 0.1 * frame.height) return;
    editor.dispatch({
      effects: EditorView.scrollIntoView(position, { y: 'start', yMargin: 0.25 * frame.height }),
    });
  }

  private onUpdate({ transactions }: ViewUpdate): void {
    for (const transaction of transactions) {
      const { docChanged, effects, startState, state, changes, selection } = transaction;
      if (docChanged && !effects.some((effect) => effect.is(setShown))) {
        const kind = transaction.isUserEvent('input.replace') ? 'replace' : 'typing';
        this.touchedAtMs = performance.now();
        this.events.onTyped(
          kind,
          typingIntent(draftIn(startState), draftIn(state), changes),
          this.continuesSpell(transaction),
        );
      }
      if (selection) this.events.onSelected();
    }
  }

  private continuesSpell(transaction: Transaction): boolean {
    const is = (...events: string[]): boolean => events.some((event) => transaction.isUserEvent(event));
    const isKey = is('input.type', 'delete.backward', 'delete.forward');
    const isNear =
      performance.now() - this.spell.atMs < SPELL_PAUSE_MS &&
      this.spell.end >= 0 &&
      transaction.changes.touchesRange(this.spell.end) !== false;
    this.spell = { atMs: performance.now(), end: isKey ? transaction.newSelection.main.head : -1 };
    // However long a conversion takes to choose, its steps are one edit.
    return (is('input.type.compose') && !is('input.type.compose.start')) || (isKey && isNear);
  }

  private onClick(event: MouseEvent): void {
    const { state } = this.editor;
    const place = this.editor.posAndSideAtCoords(event);
    if (!place || !state.selection.main.empty || event.altKey || event.detail > 1) return;
    // A click beyond the end of a line is on no word.
    const edge = this.editor.coordsAtPos(place.pos, place.assoc);
    const word = wordAtPosition(
      state,
      Math.max(place.pos + Math.min(place.assoc, 0), state.doc.lineAt(place.pos).from),
    );
    if (word && edge && Math.abs(edge.left - event.clientX) < edge.bottom - edge.top)
      this.events.onWordClicked(word.startMs);
  }

  /** Undo in a native menu arrives this way. */
  private onBeforeInput({ inputType }: InputEvent): boolean {
    const direction = inputType === 'historyUndo' ? 'undo' : inputType === 'historyRedo' ? 'redo' : undefined;
    if (direction) this.events.onStep(direction);
    return direction !== undefined;
  }
}
