import type { CatchUp, ListedRecording } from '../../core/api/views.ts';
import { EMPTY_DRAFT, type Draft } from '../../core/editing/draft.ts';
import type { EditKind } from '../../core/editing/edit.ts';
import { selectedSpan } from '../../core/editing/lines.ts';
import type { Span } from '../../core/spans.ts';
import type { TextRange } from '../../core/text/words.ts';
import { call } from '../api.ts';
import { app } from '../shell/app.svelte.ts';
import { messages } from '../shell/messages.svelte.ts';
import { clock, t } from '../strings/index.ts';
import { rangeOfSpan } from './draft-field.ts';
import { selectionIntent } from './intents.ts';
import { Player } from './player.svelte.ts';
import { showSpeakerMenu } from './speaker-menu.ts';
import { spokenAt } from './spoken-word.ts';
import { DraftSync, type Intent } from './sync.ts';
import { TranscriptView } from './transcript-view.ts';
import { timecodeAt } from '../../core/timecode.ts';

export type Panel = 'Speakers' | 'Review' | 'Quotes' | 'History';

/** An earlier draft on show. The entry is that of the history, or undefined for the machine's text. */
export interface Preview {
  readonly draft: Draft;
  readonly entryId: number | undefined;
  readonly title: string;
}

/** The panels and the waveform wait for a pause in the typing, so a keystroke costs only the text. */
const SETTLE_MS = 250;

/** One open recording: its text, its sound, and what is selected in them. */
export class Desk {
  readonly player: Player;
  readonly text: TranscriptView;
  readonly sync: DraftSync;
  /** What is on show, a moment behind the typing. */
  draft = $state.raw(EMPTY_DRAFT);
  preview = $state.raw<Preview>();
  /** A stretch chosen on the waveform or in the review queue. It stands in for the selection. */
  marked = $state.raw<Span>();
  panel = $state<Panel>('Speakers');
  status = $state.raw({
    isSaved: true,
    failure: undefined as string | undefined,
    canUndo: false,
    canRedo: false,
    revision: 0,
  });
  private settleTimer: number | undefined;

  constructor(
    private readonly getRecording: () => ListedRecording,
    { draft, ...state }: Extract<CatchUp, { draft: Draft }>,
  ) {
    this.player = new Player(() => this.recording.durationMs);
    this.sync = new DraftSync(call, this.recording.id, draft, state, {
      onForeign: (isOwnStep) => this.show(isOwnStep),
      onStatus: () => this.readStatus(),
    });
    this.text = new TranscriptView(draft, {
      onTyped: (kind, intent, joinsLast) => this.onTyped(kind, intent, joinsLast),
      onWordClicked: (startMs) => app.preferences.clickPlays && this.player.playFrom(startMs),
      onTime: (startMs) => this.player.playFrom(startMs),
      labelTime: (timeMs) => this.labelTime(timeMs),
      onSpeaker: (beside) => showSpeakerMenu(this, beside),
      onSelected: () => (this.marked = undefined),
      onStep: (direction) => this.step(direction),
    });
    this.draft = draft;
    this.readStatus();
  }

  get recording(): ListedRecording {
    return this.getRecording();
  }

  /** Undefined unless the recording has a timecode, and the user wants it shown. */
  timecodeAt(timeMs: number): string | undefined {
    const { timecode } = this.recording;
    return timecode && app.preferences.showsTimecode ? timecodeAt(timecode, timeMs) : undefined;
  }

  labelTime(timeMs: number): string {
    return this.timecodeAt(timeMs) ?? clock(timeMs);
  }

  /** Nothing can be typed that could not be saved. */
  readonly canEdit = $derived(!this.preview && app.isConnected && this.status.failure === undefined);

  /** What a command acts on: the marked stretch, else the selected words, else the caret's paragraph. */
  get passage(): Span | undefined {
    return this.marked ?? selectedSpan(this.preview?.draft ?? this.sync.draft, this.text.selection);
  }

  change(kind: EditKind, intent: Intent, joinsLast = false): void {
    if (this.canEdit) this.sync.change(kind, intent, joinsLast);
    else messages.say(t('The text cannot be changed just now.'));
    this.show();
  }

  changeSelection(kind: EditKind, change: (draft: Draft, range: TextRange) => Draft): void {
    const range = this.marked ? rangeOfSpan(this.text.editor.state, this.marked) : this.text.selection;
    if (range) this.change(kind, selectionIntent(this.sync.draft, range, change));
  }

  step(direction: 'undo' | 'redo'): void {
    if (this.canEdit) this.sync.step(direction);
  }

  setPreview(preview: Preview | undefined): void {
    this.preview = preview;
    this.show();
  }

  /** Selects the words of a span, or with none puts the caret there. */
  mark(span: Span): void {
    const { state } = this.text.editor;
    const before = spokenAt(state, span.startMs, Infinity)?.to ?? 0;
    this.text.select(rangeOfSpan(state, span) ?? { from: before, to: before });
    this.marked = { startMs: span.startMs, endMs: span.endMs };
  }

  close(): void {
    clearTimeout(this.settleTimer);
    this.player.close();
    this.sync.close();
    this.text.editor.destroy();
  }

  private show(revealsChange = false): void {
    this.draft = this.preview?.draft ?? this.sync.draft;
    this.text.show(this.draft, this.preview && this.sync.draft, revealsChange);
  }

  private onTyped(kind: EditKind, intent: Intent, joinsLast: boolean): void {
    this.sync.change(kind, intent, joinsLast);
    this.player.yieldToTyping(() => this.text.editor.composing);
    clearTimeout(this.settleTimer);
    this.settleTimer = window.setTimeout(
      () => (this.draft = this.preview?.draft ?? this.sync.draft),
      SETTLE_MS,
    );
  }

  private readStatus(): void {
    const { isSaved, failure, state } = this.sync;
    this.status = {
      isSaved,
      failure,
      canUndo: state.canUndo || !isSaved,
      canRedo: state.canRedo,
      revision: state.revision,
    };
  }
}
