import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { UserError } from '../../core/errors.ts';
import { MIGRATIONS } from './migrations.ts';

/** "Tape", which tells a project from any other SQLite file. */
const APPLICATION_ID = 0x54617065;

/** Long enough for another process to erase a recording from a large project. */
const PATIENCE_MS = 60_000;

/** SQLite's own check does not look inside values. */
export const JSON_COLUMNS: Partial<Record<string, string>> = {
  paragraphs: 'words',
  history: 'edit',
  findings: 'value',
};

export class DamagedProject extends UserError {
  constructor() {
    super('The project’s database is damaged. It is repaired when it is next opened.');
  }
}

/** A fault of the disk or the file, in words that say what to do. */
export function explained(error: unknown): unknown {
  const { code = '' } = error as { code?: string };
  if (/^SQLITE_(?:CORRUPT|NOTADB)/.test(code)) return new DamagedProject();
  if (/^(?:SQLITE_FULL|ENOSPC|EDQUOT)/.test(code))
    return new UserError('The project’s disk is full. Make room on it; all that was saved is safe.');
  if (/^(?:SQLITE_READONLY|SQLITE_CANTOPEN|EROFS|EACCES|EPERM)/.test(code))
    return new UserError('The project’s folder is read-only. Copy it to a place that you can write to.');
  return code.startsWith('SQLITE_IOERR')
    ? new UserError('The project’s disk is full, gone or failing. All that was saved is safe.')
    : error;
}

/** A native package cannot be bundled, and commands that open no project need not load it. */
export function openSqlite(path: string, options?: Sqlite.Options): Sqlite.Database {
  // SQLite gives its journal the permissions of the file.
  closeSync(openSync(path, 'a', 0o600));
  return new (createRequire(import.meta.url)('better-sqlite3') as typeof Sqlite)(path, options);
}

/** A project's file, at the current format version. What a transaction commits is on the disk. */
export class Database {
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(
    path: string,
    private readonly onDamage: () => void = () => undefined,
  ) {
    this.sqlite = openSqlite(path, { timeout: PATIENCE_MS });
    try {
      this.checkFormat(path);
      for (const setting of [
        'journal_mode = WAL',
        'synchronous = FULL',
        'foreign_keys = ON',
        'secure_delete = ON',
        // A temporary file would put text on another disk than the project's.
        'temp_store = MEMORY',
      ])
        this.sqlite.pragma(setting);
      if (this.setting('user_version') < MIGRATIONS.length) this.write(() => this.migrate());
    } catch (error) {
      this.sqlite.close();
      throw explained(error);
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.guarded(() => this.prepared(sql).all(...values) as Row[]);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Only the caller knows its query's row.
  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.guarded(() => this.prepared(sql).get(...values) as Row | undefined);
  }

  *each<Row>(sql: string, ...values: unknown[]): Iterable<Row> {
    try {
      yield* this.prepared(sql).iterate(...values) as Iterable<Row>;
    } catch (error) {
      this.fail(error);
    }
  }

  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    return this.guarded(() => this.prepared(sql).run(...values));
  }

  /** Takes the write lock first, so that what `work` reads is still true when it writes. */
  write<T>(work: () => T): T {
    return this.guarded(() => this.sqlite.transaction(work).immediate());
  }

  /** Sees one state throughout, whatever another process commits. */
  read<T>(work: () => T): T {
    return this.sqlite.transaction(work).deferred();
  }

  /** `data_version` changes when another process has written. */
  setting(name: 'user_version' | 'application_id' | 'schema_version' | 'data_version'): number {
    return this.guarded(() => this.sqlite.pragma(name, { simple: true }) as number);
  }

  /** Writes the file anew from its rows, and empties the log. */
  rewrite(): void {
    this.guarded(() => this.sqlite.exec('VACUUM'));
    if (this.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy)
      throw new UserError('Another program is reading the project. Close it, and open the project again.');
  }

  /** Gives whether this connection wrote anything. */
  close(): boolean {
    try {
      return this.sqlite.open && this.sqlite.prepare('SELECT total_changes()').pluck().get() !== 0;
    } finally {
      this.sqlite.close();
    }
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      return this.fail(error);
    }
  }

  private fail(error: unknown): never {
    const failure = explained(error);
    if (failure instanceof DamagedProject) this.onDamage();
    throw failure;
  }

  private checkFormat(path: string): void {
    if (this.setting('application_id') !== APPLICATION_ID && this.setting('schema_version') > 0)
      throw new UserError(`${path} is not a Tapescript project.`);
    if (this.setting('user_version') > MIGRATIONS.length)
      throw new UserError(`${path} was saved by a newer Tapescript. Update Tapescript to open it.`);
  }

  private migrate(): void {
    for (const migration of MIGRATIONS.slice(this.setting('user_version'))) this.sqlite.exec(migration);
    this.sqlite.pragma(`user_version = ${MIGRATIONS.length}`);
    this.sqlite.pragma(`application_id = ${APPLICATION_ID}`);
  }

  private prepared(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
