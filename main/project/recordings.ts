import type { ListedRecording, Recording } from '../../core/api/views.ts';
import { UserError } from '../../core/errors.ts';
import { groupBy } from '../../core/lists.ts';
import type { Database } from './database.ts';
import { AUTOMATIC } from '../../core/channels/tracks.ts';
import type { Reading } from '../media/decode.ts';

/** Where a recording's file was last seen, and how to know it again. */
export interface Source {
  readonly path: string;
  /** From the project folder, with forward slashes, so that the two can move together to any machine. */
  readonly relativePath: string;
  readonly bytes: number;
  readonly modifiedMs: number;
  /** Null until the file has been read. */
  readonly sha256: string | null;
}

export interface StoredRecording extends Recording, Source {
  /** Null until the file has been decoded. */
  readonly reading: Reading | null;
}

const COLUMNS = [
  'name',
  'path',
  'relativePath',
  'bytes',
  'modifiedMs',
  'sha256',
  'durationMs',
  'hasPicture',
  'language',
  'damage',
  'audio',
  'reading',
  'timecode',
  'checkedShare',
  'addedAtMs',
] as const;
const IN_JSON = ['audio', 'reading', 'timecode'] as const;
const SELECTED = `id, ${COLUMNS.join(', ')}`;

export function noSuchRecording(): never {
  throw new UserError('This recording is no longer in the project.');
}

const fromRow = <Row extends StoredRecording>(row: Row): Row => ({
  ...row,
  ...Object.fromEntries(
    IN_JSON.map((column) => [column, JSON.parse(row[column] as unknown as string) as unknown]),
  ),
  hasPicture: Boolean(row.hasPicture as unknown),
});

export class Recordings {
  constructor(private readonly database: Database) {}

  add(name: string, { path, relativePath, bytes, modifiedMs, sha256 }: Source): number {
    const { lastInsertRowid } = this.database.run(
      'INSERT INTO recordings (name, path, relativePath, bytes, modifiedMs, sha256, audio, addedAtMs) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[name, path, relativePath, bytes, modifiedMs, sha256, JSON.stringify(AUTOMATIC), Date.now()],
    );
    return Number(lastInsertRowid);
  }

  get(id: number): StoredRecording {
    return fromRow(
      this.database.get<StoredRecording>(`SELECT ${SELECTED} FROM recordings WHERE id = ?`, id) ??
        noSuchRecording(),
    );
  }

  ofSize(bytes: number): StoredRecording[] {
    return this.database
      .all<StoredRecording>(`SELECT ${SELECTED} FROM recordings WHERE bytes = ?`, bytes)
      .map(fromRow);
  }

  /** Newest first. */
  list(): (StoredRecording & Omit<ListedRecording, 'isMissing' | 'tracks' | 'remarks'>)[] {
    const speakers = groupBy(
      this.database.all<ListedRecording['speakers'][number] & { recordingId: number }>(
        'SELECT * FROM speakers',
      ),
      ({ recordingId }) => recordingId,
    );
    const rows = this.database.all<StoredRecording & { hasText: number; isTranscribed: number }>(
      `SELECT ${SELECTED},
        EXISTS (SELECT 1 FROM paragraphs WHERE recordingId = recordings.id) AS hasText,
        EXISTS (SELECT 1 FROM findings WHERE recordingId = recordings.id AND name = 'transcript') AS isTranscribed
      FROM recordings ORDER BY id DESC`,
    );
    return rows.map((row) => ({
      ...fromRow(row),
      hasText: row.hasText === 1,
      isTranscribed: row.isTranscribed === 1,
      speakers: speakers.get(row.id) ?? [],
    }));
  }

  update(id: number, fields: Partial<StoredRecording>): void {
    const columns = COLUMNS.filter((column) => column in fields);
    const values = columns.map((column) =>
      column === 'hasPicture'
        ? Number(fields.hasPicture)
        : IN_JSON.some((each) => each === column)
          ? JSON.stringify(fields[column])
          : fields[column],
    );
    this.database.run(
      `UPDATE recordings SET ${columns.map((column) => `${column} = ?`).join(', ')} WHERE id = ?`,
      ...values,
      id,
    );
  }

  /** Its rows in the other tables go with it. */
  delete(id: number): void {
    this.database.run('DELETE FROM recordings WHERE id = ?', id);
  }
}
