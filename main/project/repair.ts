import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import type { Repair } from '../../core/api/views.ts';
import { UserError } from '../../core/errors.ts';
import { removeFolder } from '../folders.ts';
import { Database, JSON_COLUMNS, openSqlite } from './database.ts';
import { indexParagraph } from './draft-rows.ts';
import { BACKUPS_FOLDER, backupsOf, CACHE_FOLDER, DATABASE_FILE, markOf, namesIn } from './folder.ts';
import { lockProject } from './lock.ts';

type Row = Record<string, unknown>;
type Rows = Record<string, Row[]>;

const TEXT_TABLES = ['speakers', 'paragraphs', 'turns', 'marks'];
/** These keys count through all recordings, and rows of two copies may share one. */
const OWN_KEYS: Partial<Record<string, string>> = { paragraphs: 'searchId', history: 'id', jobs: 'id' };
/** A window that is open must find an older text ahead of its own, or it would not fetch it. */
const REVISIONS_AHEAD = 1e6;

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Undefined unless all of them can be read. */
const rowsOf = (copy: Sqlite.Database, tables: readonly string[], recordingId?: number): Rows | undefined =>
  attempt(() =>
    Object.fromEntries(
      tables.map((table) => {
        const [key, column] = [OWN_KEYS[table], JSON_COLUMNS[table]];
        const where =
          recordingId === undefined
            ? ''
            : `WHERE ${table === 'recordings' ? 'id' : 'recordingId'} = ${recordingId}`;
        const rows = copy
          .prepare<[], Row>(`SELECT * FROM ${table} ${where} ${key ? `ORDER BY ${key}` : ''}`)
          .all();
        if (column) for (const row of rows) JSON.parse(row[column] as string);
        return [table, key ? rows.map((row) => ({ ...row, [key]: null })) : rows];
      }),
    ),
  );

function insert(database: Database, tables: Rows): true {
  for (const [table, rows] of Object.entries(tables)) {
    const columns = database
      .all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table)
      .map(({ name }) => name);
    const sql = `INSERT INTO ${table} VALUES (${columns.map(() => '?').join(', ')})`;
    for (const row of rows) {
      database.run(sql, ...columns.map((column) => row[column]));
      if (table === 'paragraphs')
        indexParagraph(database, row.recordingId as number, row.id as number, row.text as string);
    }
  }
  return true;
}

/** From the newest copy that has its whole text. Gives that copy's place, or -1. */
function salvage(database: Database, copies: readonly Sqlite.Database[], id: number): number {
  return copies.findIndex((copy, age) => {
    const text = rowsOf(copy, ['recordings', ...TEXT_TABLES], id);
    const put = (tables: Rows | undefined) =>
      tables && attempt(() => database.write(() => insert(database, tables)));
    if (!text?.recordings.length || !put(text)) return false;
    if (age > 0)
      database.run('UPDATE recordings SET revision = revision + ? WHERE id = ?', REVISIONS_AHEAD, id);
    put(rowsOf(copy, ['history'], id));
    // An unfinished job's findings fit only the text of their own copy.
    if (!put(rowsOf(copy, ['findings', 'jobs'], id)))
      put(
        copies
          .map((each) => rowsOf(each, ['findings'], id))
          .find((rows) => rows?.findings.some(({ name }) => name === 'transcript')),
      );
    return true;
  });
}

function openDamaged(path: string): Sqlite.Database {
  const sqlite = openSqlite(path).unsafeMode();
  // Without this, SQLite refuses all of a file that has been cut short.
  attempt(() => sqlite.pragma('writable_schema = ON'));
  return sqlite;
}

/**
 * Builds a new database, taking each recording from the damaged one if it is whole there, and else from a backup.
 * The damaged file is kept among the backups.
 */
export function repair(folder: string): Repair {
  const [path, home, backups] = [
    join(folder, DATABASE_FILE),
    join(folder, BACKUPS_FOLDER),
    backupsOf(folder),
  ];
  const lock = lockProject(folder);
  const part = join(home, 'repaired.part');
  const copies = [path, ...backups].map(openDamaged);
  try {
    const lists = copies.map((copy) => rowsOf(copy, ['recordings'])?.recordings);
    if (lists.every((list) => !list))
      throw new UserError(`${path} is damaged, and there is no backup to restore it from.`);
    // What a sound list lacks has been deleted, and must not come back.
    const newestId = attempt(() =>
      copies[0].prepare("SELECT seq FROM sqlite_sequence WHERE name = 'recordings'").pluck().get(),
    );
    const listed = lists[0] ?? [
      ...lists.flatMap((list) => list ?? []),
      ...Array.from({ length: Number(newestId ?? 0) }, (_, index) => ({ id: index + 1, name: null })),
    ];
    const names = new Map(listed.toReversed().map(({ id, name }) => [id as number, name as string | null]));

    mkdirSync(home, { recursive: true, mode: 0o700 });
    for (const suffix of ['', '-wal', '-shm']) rmSync(part + suffix, { force: true });
    const database = new Database(part);
    const ages = database.write(() => {
      for (const table of ['watched', 'arrivals', 'receipts'])
        insert(database, copies.map((copy) => rowsOf(copy, [table])).find(Boolean) ?? {});
      return new Map(
        [...names.keys()].sort((a, b) => a - b).map((id) => [id, salvage(database, copies, id)]),
      );
    });
    database.close();

    for (const copy of copies) copy.close();
    const aside = join(home, `damaged-${Date.now()}.sqlite`);
    for (const suffix of ['-wal', '-shm', ''])
      if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
    renameSync(part, path);
    // A later recording may be given the id of one that is gone.
    for (const name of namesIn(join(folder, CACHE_FOLDER)))
      if ((ages.get(Number(name)) ?? -1) < 0) removeFolder(join(folder, CACHE_FOLDER, name));
    rmSync(markOf(folder, 'damaged'), { force: true });

    const namesWhere = (test: (age: number) => boolean): string[] =>
      [...ages].flatMap(([id, age]) => (test(age) ? (names.get(id) ?? []) : []));
    const oldest = [...ages.values()].reduce(
      (a, b) => Math.max(a, b),
      lists[0] ? 0 : lists.findIndex(Boolean),
    );
    return {
      backupAtMs: oldest > 0 ? Math.floor(statSync(backups[oldest - 1]).mtimeMs) : null,
      older: namesWhere((age) => age > 0),
      lost: namesWhere((age) => age < 0),
    };
  } finally {
    for (const each of [...copies, lock]) each.close();
  }
}
