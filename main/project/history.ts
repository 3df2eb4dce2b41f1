import type { HistoryEntry } from '../../core/api/views.ts';
import { composeEdits, invertEdit, type Edit, type EditKind } from '../../core/editing/edit.ts';
import { gistOf } from '../../core/editing/gist.ts';
import type { Database } from './database.ts';

export type Direction = 'undo' | 'redo';

interface Row {
  readonly id: number;
  readonly edit: string;
}

const editIn = ({ edit }: Row): Edit => JSON.parse(edit) as Edit;

/**
 * Every edit of a recording, in order. An undo is an entry too, so no state is ever lost. `stack` says which
 * entries can next be undone or redone. The caller holds the transaction.
 */
export class History {
  constructor(private readonly database: Database) {}

  /** With `joinsLast`, the edit becomes part of the last entry if that is of its kind: typing is undone in spells. */
  record(recordingId: number, kind: EditKind, edit: Edit, joinsLast = false): void {
    const { database } = this;
    const last = joinsLast
      ? database.get<Row>(
          `SELECT id, edit FROM history WHERE id = (SELECT max(id) FROM history WHERE recordingId = ?) AND kind = ? AND stack = 'undo'`,
          recordingId,
          kind,
        )
      : undefined;
    if (last) database.run('DELETE FROM history WHERE id = ?', last.id);
    database.run(`UPDATE history SET stack = NULL WHERE recordingId = ? AND stack = 'redo'`, recordingId);
    this.append(recordingId, kind, last ? composeEdits(editIn(last), edit) : edit, 'undo');
  }

  /** The edit that undoes or redoes one entry, if there is one. It is recorded, but not applied. */
  step(recordingId: number, direction: Direction): Edit | undefined {
    const isUndo = direction === 'undo';
    const entry = this.database.get<Row>(
      `SELECT id, edit FROM history WHERE recordingId = ? AND stack = ? ORDER BY id ${isUndo ? 'DESC' : 'ASC'} LIMIT 1`,
      recordingId,
      direction,
    );
    if (!entry) return undefined;
    const edit = isUndo ? invertEdit(editIn(entry)) : editIn(entry);
    this.database.run('UPDATE history SET stack = ? WHERE id = ?', isUndo ? 'redo' : 'undo', entry.id);
    this.append(recordingId, direction, edit, null);
    return edit;
  }

  can(recordingId: number, direction: Direction): boolean {
    return (
      this.database.get(
        'SELECT 1 FROM history WHERE recordingId = ? AND stack = ?',
        recordingId,
        direction,
      ) !== undefined
    );
  }

  /** Newest first. */
  list(recordingId: number, limit: number): HistoryEntry[] {
    return this.database.all(
      'SELECT id, atMs, kind, removed, added FROM history WHERE recordingId = ? ORDER BY id DESC LIMIT ?',
      recordingId,
      limit,
    );
  }

  /** One edit that takes back all that came after an entry. */
  backTo(recordingId: number, entryId: number): Edit | undefined {
    let edits = this.database
      .all<Row>(
        'SELECT id, edit FROM history WHERE recordingId = ? AND id > ? ORDER BY id',
        recordingId,
        entryId,
      )
      .map(editIn);
    // In pairs, as one long edit that took in each of the others would be copied every time.
    while (edits.length > 1) {
      edits = edits.flatMap((edit, index, all) =>
        index % 2 ? [] : index + 1 < all.length ? composeEdits(edit, all[index + 1]) : edit,
      );
    }
    return edits.length > 0 ? invertEdit(edits[0]) : undefined;
  }

  private append(recordingId: number, kind: EditKind, edit: Edit, stack: Direction | null): void {
    const { removed, added } = gistOf(edit);
    this.database.run(
      'INSERT INTO history (recordingId, atMs, kind, stack, removed, added, edit) VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[recordingId, Date.now(), kind, stack, removed, added, JSON.stringify(edit)],
    );
  }
}
