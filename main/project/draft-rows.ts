import type { Draft } from '../../core/editing/draft.ts';
import { TABLES, type Change, type Edit, type RowOf, type Table } from '../../core/editing/edit.ts';
import { searchTerms } from '../../core/text/search.ts';
import type { Word } from '../../core/transcript.ts';
import type { Database } from './database.ts';

/** A row's fields are its columns. Only these names ever enter a statement. */
const LAYOUT: { [Name in Table]: { columns: (keyof RowOf<Name>)[]; order: string } } = {
  speakers: { columns: ['id', 'name', 'pseudonym', 'colour'], order: 'id' },
  paragraphs: {
    columns: [
      'id',
      'startMs',
      'endMs',
      'rank',
      'speakerId',
      'language',
      'edited',
      'assigned',
      'text',
      'words',
    ],
    order: 'startMs, rank, id',
  },
  turns: { columns: ['id', 'speakerId', 'startMs', 'endMs', 'assigned'], order: 'startMs, endMs, id' },
  marks: { columns: ['id', 'kind', 'startMs', 'endMs', 'note'], order: 'startMs, endMs, id' },
};

type Fields = Record<string, unknown>;
type PackedWord = [
  from: number,
  to: number,
  startMs: number,
  endMs: number,
  probability: number,
  estimated?: 1,
];

const packWords = (words: readonly Word[]): string =>
  JSON.stringify(
    words.map(({ from, to, startMs, endMs, probability, estimated }) => [
      from,
      to,
      startMs,
      endMs,
      probability,
      ...(estimated ? [1] : []),
    ]),
  );

export const unpackWords = (packed: string): Word[] =>
  (JSON.parse(packed) as PackedWord[]).map(([from, to, startMs, endMs, probability, estimated]) =>
    estimated
      ? { from, to, startMs, endMs, probability, estimated: true }
      : { from, to, startMs, endMs, probability },
  );

const toColumn = (value: unknown): unknown =>
  Array.isArray(value) ? packWords(value as Word[]) : typeof value === 'boolean' ? Number(value) : value;

export function readTable<Name extends Table>(
  database: Database,
  recordingId: number,
  table: Name,
): Draft[Name] {
  const { columns, order } = LAYOUT[table];
  const rows = database.all<Fields>(
    `SELECT ${columns.join(', ')} FROM ${table} WHERE recordingId = ? ORDER BY ${order}`,
    recordingId,
  );
  for (const row of rows) {
    if ('words' in row) row.words = unpackWords(row.words as string);
    if ('edited' in row) row.edited = row.edited === 1;
    if ('assigned' in row) row.assigned = row.assigned === 1;
  }
  return rows as unknown as Draft[Name];
}

/** Writes the rows and their search terms. The caller holds the transaction. */
export function writeEdit(database: Database, recordingId: number, edit: Edit): void {
  for (const table of TABLES)
    for (const change of edit[table]) writeChange(database, recordingId, table, change);
  for (const { id, after } of edit.paragraphs)
    if (after?.text !== undefined) indexParagraph(database, recordingId, id, after.text);
}

export function indexParagraph(database: Database, recordingId: number, id: number, text: string): void {
  database.run(
    'INSERT OR REPLACE INTO search (rowid, terms) VALUES ((SELECT searchId FROM paragraphs WHERE recordingId = ? AND id = ?), ?)',
    recordingId,
    id,
    searchTerms(text).join(' '),
  );
}

function writeChange(
  database: Database,
  recordingId: number,
  table: Table,
  { id, before, after }: Change<Fields>,
): void {
  const columns = (LAYOUT[table].columns as string[]).filter(
    (column) => column !== 'id' && after && column in after,
  );
  const where = 'WHERE recordingId = ? AND id = ?';
  const sql = !after
    ? `DELETE FROM ${table} ${where}`
    : before
      ? `UPDATE ${table} SET ${columns.map((column) => `${column} = ?`).join(', ')} ${where}`
      : `INSERT INTO ${table} (${columns.join(', ')}, recordingId, id) VALUES (${'?, '.repeat(columns.length)}?, ?)`;
  if (after && before && columns.length === 0) return;
  const { changes } = database.run(
    sql,
    ...columns.map((column) => toColumn(after?.[column])),
    recordingId,
    id,
  );
  if (changes === 0) throw new Error(`The edit names a row of ${table} that is not there`);
}
