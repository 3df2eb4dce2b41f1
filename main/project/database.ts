import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { UserError } from '../../core/errors.ts';
import { MIGRATIONS } from './migrations.ts';

/** "Tape", which tells a project from any other SQLite file. */
const APPLICATION_ID = 0x54617065;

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

  constructor(path: string) {
    this.sqlite = openSqlite(path);
    try {
      this.checkFormat(path);
      for (const setting of [
        'journal_mode = WAL',
        'synchronous = FULL',
        'foreign_keys = ON',
        'secure_delete = ON',
      ])
        this.sqlite.pragma(setting);
      if (this.setting('user_version') < MIGRATIONS.length) this.write(() => this.migrate());
    } catch (error) {
      this.sqlite.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Only the caller knows its query's row.
  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined;
  }

  each<Row>(sql: string, ...values: unknown[]): Iterable<Row> {
    return this.prepared(sql).iterate(...values) as Iterable<Row>;
  }

  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    return this.prepared(sql).run(...values);
  }

  /** Takes the write lock first, so that what `work` reads is still true when it writes. */
  write<T>(work: () => T): T {
    return this.sqlite.transaction(work).immediate();
  }

  /** Sees one state throughout, whatever another process commits. */
  read<T>(work: () => T): T {
    return this.sqlite.transaction(work).deferred();
  }

  /** `data_version` changes when another process has written. */
  setting(name: 'user_version' | 'application_id' | 'schema_version' | 'data_version'): number {
    return this.sqlite.pragma(name, { simple: true }) as number;
  }

  close(): void {
    this.sqlite.close();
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
