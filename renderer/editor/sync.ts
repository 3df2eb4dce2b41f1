import type { CallAnswer, CallName, CallRequest } from '../../core/api/contract.ts';
import type { DraftState } from '../../core/api/views.ts';
import { newId, type Draft } from '../../core/editing/draft.ts';
import { applyEdit, editBetween, isEmptyEdit, type EditKind } from '../../core/editing/edit.ts';
import { messageOf } from '../../core/errors.ts';
import { last } from '../../core/lists.ts';

/** What the user meant, in a form that can be done again if the draft turns out to have changed. */
export type Intent = (draft: Draft) => Draft;

type Call = <Name extends CallName>(name: Name, body: CallRequest<Name>) => Promise<CallAnswer<Name>>;

interface Unsaved {
  readonly id: number;
  readonly kind: EditKind;
  readonly joinsLast: boolean;
  readonly intent: Intent;
  after: Draft;
}

export interface SyncListener {
  /** The draft has changed other than by `change`: through a job, another window, or an undo. */
  readonly onForeign: (isOwnStep: boolean) => void;
  readonly onStatus: () => void;
}

/**
 * Keeps one recording's draft in step with the store. An edit shows at once and is sent at once, one request at a
 * time. If a job or another window got there first, the unsaved edits are made again on top of theirs.
 */
export class DraftSync {
  /** Why the last request failed, while it is being tried again. */
  failure: string | undefined;
  private readonly windowId = newId();
  private unsaved: Unsaved[] = [];
  private mayBeBehind = false;
  private hasStepped = false;
  private latestRevision = 0;
  private working: Promise<void> | undefined;
  private isClosed = false;

  constructor(
    private readonly call: Call,
    private readonly recordingId: number,
    private saved: Draft,
    public state: DraftState,
    private readonly listener: SyncListener,
    private readonly retryMs = 1000,
  ) {}

  get draft(): Draft {
    return this.unsaved.at(-1)?.after ?? this.saved;
  }

  get isSaved(): boolean {
    return this.unsaved.length === 0;
  }

  change(kind: EditKind, intent: Intent, joinsLast = false): void {
    const after = intent(this.draft);
    if (after !== this.draft) this.enqueue({ id: newId(), kind, joinsLast, intent, after });
  }

  /** The history is the store's, so a step waits its turn among the edits. */
  step(kind: 'undo' | 'redo'): void {
    this.enqueue({ id: newId(), kind, joinsLast: false, intent: (draft) => draft, after: this.draft });
  }

  /** Without a revision, the store is asked whether there is a newer one. */
  hear(revision?: number): void {
    if (revision === undefined) this.mayBeBehind = true;
    else this.latestRevision = Math.max(this.latestRevision, revision);
    void this.settle();
  }

  /** Resolves when all is saved and nothing is missed. */
  settle(): Promise<void> {
    // Begun in a later turn, so that a listener is never called from inside the editor's own update.
    return (this.working ??= Promise.resolve().then(() => this.work()));
  }

  /** What is unsaved is still sent. */
  close(): void {
    this.isClosed = true;
  }

  private enqueue(item: Unsaved): void {
    this.unsaved.push(item);
    this.listener.onStatus();
    void this.settle();
  }

  private async work(): Promise<void> {
    while (
      !this.isSaved ||
      (!this.isClosed && (this.mayBeBehind || this.latestRevision > this.state.revision))
    ) {
      try {
        if (this.mayBeBehind || this.isSaved) await this.catchUp();
        else await this.send();
        // That the store can be read does not show that it can be written to.
        if (this.isSaved) this.failure = undefined;
        this.listener.onStatus();
      } catch (error) {
        // The edit may have arrived though its answer did not.
        this.mayBeBehind = true;
        this.failure = messageOf(error);
        this.listener.onStatus();
        await new Promise((resolve) => setTimeout(resolve, this.retryMs));
      }
    }
    this.working = undefined;
  }

  private async send(): Promise<void> {
    const { recordingId, unsaved } = this;
    const [{ kind, joinsLast }] = unsaved;
    if (kind === 'undo' || kind === 'redo') {
      // Never sent twice: one undo too few is easily seen, and one too many is not.
      await this.call('step', { recordingId, direction: kind }).finally(() => this.unsaved.shift());
      this.mayBeBehind = this.hasStepped = true;
      return;
    }
    const end = unsaved.findIndex((item, index) => index > 0 && (item.kind !== kind || !item.joinsLast));
    const batch = unsaved.slice(0, end < 0 ? undefined : end);
    const { id: editId, after } = last(batch);
    const edit = editBetween(this.saved, after);
    const state = isEmptyEdit(edit)
      ? this.state
      : await this.call('edit', {
          recordingId,
          baseRevision: this.state.revision,
          windowId: this.windowId,
          editId,
          kind,
          joinsLast,
          edit,
        });
    if (!state) this.mayBeBehind = true;
    else [this.state, this.saved, this.unsaved] = [state, after, this.unsaved.slice(batch.length)];
  }

  private async catchUp(): Promise<void> {
    this.mayBeBehind = false;
    const answer = await this.call('draft', {
      recordingId: this.recordingId,
      sinceRevision: this.state.revision,
      windowId: this.windowId,
    });
    const { revision, lastEditId, canUndo, canRedo } = answer;
    const isOwnStep = this.hasStepped;
    const isNew = revision !== this.state.revision;
    [this.state, this.hasStepped] = [{ revision, canUndo, canRedo }, false];
    if (!isNew) return;
    this.saved = 'draft' in answer ? answer.draft : answer.edits.reduce(applyEdit, this.saved);
    this.unsaved = this.unsaved.slice(this.unsaved.findIndex(({ id }) => id === lastEditId) + 1);
    let draft = this.saved;
    for (const item of this.unsaved) draft = item.after = item.intent(draft);
    this.listener.onForeign(isOwnStep);
  }
}
