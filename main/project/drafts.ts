import type { CallRequest } from '../../core/api/contract.ts';
import type { CatchUp, DraftState, News } from '../../core/api/views.ts';
import { EMPTY_DRAFT, type Draft } from '../../core/editing/draft.ts';
import { applyEdit, editBetween, isEmptyEdit, type Edit, type EditKind } from '../../core/editing/edit.ts';
import { checkedShare, marksOf } from '../../core/editing/marks.ts';
import type { Span } from '../../core/spans.ts';
import type { Database } from './database.ts';
import { readTable, writeEdit } from './draft-rows.ts';
import { History, type Direction } from './history.ts';
import { noSuchRecording } from './recordings.ts';

/** A window that is further behind than this reads the whole draft again. */
const RECENT_EDITS = 20;
const RECENT_WINDOWS = 100;

/** The recordings' drafts. Each change is one edit, written with its history and search terms in one transaction. */
export class Drafts {
  readonly history: History;
  private recent: { recordingId: number; revision: number; edit: Edit }[] = [];

  constructor(
    private readonly database: Database,
    private readonly tell: (news: News) => void,
  ) {
    this.history = new History(database);
  }

  read(recordingId: number): Draft {
    const { database } = this;
    return database.read(() => ({
      durationMs: this.header(recordingId).durationMs,
      speakers: readTable(database, recordingId, 'speakers'),
      paragraphs: readTable(database, recordingId, 'paragraphs'),
      turns: readTable(database, recordingId, 'turns'),
      marks: readTable(database, recordingId, 'marks'),
    }));
  }

  /** The draft as it was just after an entry of its history. */
  readAt(recordingId: number, entryId: number): Draft {
    const [draft, back] = this.database.read(
      () => [this.read(recordingId), this.history.backTo(recordingId, entryId)] as const,
    );
    return back ? applyEdit(draft, back) : draft;
  }

  catchUp({ recordingId, sinceRevision, windowId }: CallRequest<'draft'>): CatchUp {
    return this.database.read(() => {
      const receipt = this.database.get<{ editId: number }>(
        'SELECT editId FROM receipts WHERE windowId = ?',
        windowId,
      );
      const state = { ...this.state(recordingId), lastEditId: receipt?.editId };
      const missed = this.recent.filter(
        (own) => own.recordingId === recordingId && own.revision > (sinceRevision ?? Infinity),
      );
      return sinceRevision !== null && sinceRevision + missed.length === state.revision
        ? { ...state, edits: missed.map(({ edit }) => edit) }
        : { ...state, draft: this.read(recordingId) };
    });
  }

  /** A window's edit. Null if it was made to an earlier revision. */
  accept({
    recordingId,
    baseRevision,
    windowId,
    editId,
    kind,
    joinsLast,
    edit,
  }: CallRequest<'edit'>): DraftState | null {
    const isApplied = this.commit(recordingId, () => {
      if (this.header(recordingId).revision !== baseRevision) return undefined;
      this.database.run('INSERT OR REPLACE INTO receipts (windowId, editId) VALUES (?, ?)', windowId, editId);
      this.database.run(
        'DELETE FROM receipts WHERE id <= (SELECT id FROM receipts ORDER BY id DESC LIMIT 1 OFFSET ?)',
        RECENT_WINDOWS,
      );
      this.history.record(recordingId, kind, edit, joinsLast);
      return edit;
    });
    return isApplied ? { ...this.state(recordingId), revision: baseRevision + 1 } : null;
  }

  step(recordingId: number, direction: Direction): void {
    this.commit(recordingId, () => this.history.step(recordingId, direction));
  }

  /**
   * A change that the back end works out. A `finishing` one completes the machine's own text: it enters the
   * history only above a person's edits, which could not be undone from under it.
   */
  change(recordingId: number, kind: EditKind, make: (draft: Draft) => Draft, finishing = false): void {
    this.commit(recordingId, () => {
      const draft = this.read(recordingId);
      const edit = editBetween(draft, make(draft));
      if (isEmptyEdit(edit)) return undefined;
      if (!finishing || this.history.list(recordingId, 1).length > 0)
        this.history.record(recordingId, kind, edit);
      return edit;
    });
  }

  /** Adds the rows that `make` gives. They touch no others, so they need no place in the history. */
  append(recordingId: number, make: () => Draft): void {
    this.commit(recordingId, () => {
      const edit = editBetween(EMPTY_DRAFT, make());
      return isEmptyEdit(edit) ? undefined : edit;
    });
  }

  /** `make` runs inside the transaction, so what else it writes is kept or lost with the edit. */
  private commit(recordingId: number, make: () => Edit | undefined): boolean {
    const { database } = this;
    const committed = database.write(() => {
      const edit = make();
      if (!edit) return undefined;
      writeEdit(database, recordingId, edit);
      database.run('UPDATE recordings SET revision = revision + 1 WHERE id = ?', recordingId);
      if (edit.marks.length > 0 || edit.paragraphs.some(({ before, after }) => !before || !after))
        this.measureChecked(recordingId);
      return { recordingId, revision: this.header(recordingId).revision, edit };
    });
    if (!committed) return false;
    this.recent = [...this.recent.slice(1 - RECENT_EDITS), committed];
    this.tell({ kind: 'revision', recordingId, revision: committed.revision });
    return true;
  }

  private measureChecked(recordingId: number): void {
    const { database } = this;
    const checked = marksOf(readTable(database, recordingId, 'marks'), 'checked');
    const spans =
      checked.length > 0
        ? database.all<Span>('SELECT startMs, endMs FROM paragraphs WHERE recordingId = ?', recordingId)
        : [];
    database.run(
      'UPDATE recordings SET checkedShare = ? WHERE id = ?',
      checkedShare(spans, checked),
      recordingId,
    );
  }

  private state(recordingId: number): DraftState {
    return {
      revision: this.header(recordingId).revision,
      canUndo: this.history.can(recordingId, 'undo'),
      canRedo: this.history.can(recordingId, 'redo'),
    };
  }

  private header(recordingId: number): { revision: number; durationMs: number } {
    return (
      this.database.get('SELECT revision, durationMs FROM recordings WHERE id = ?', recordingId) ??
      noSuchRecording()
    );
  }
}
