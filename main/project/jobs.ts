import type { JobOptions } from '../../core/api/preferences.ts';
import type { Job } from '../../core/api/views.ts';
import type { Span } from '../../core/spans.ts';
import type { Database } from './database.ts';

export interface StoredJob extends Job {
  /** With a `script`, the job times that transcript. */
  readonly options: JobOptions & { script?: string };
}

type Row = Omit<Job, 'range'> & { options: string } & (Span | { startMs: null; endMs: null });

const fromRow = ({ id, recordingId, state, reason, options, startMs, endMs }: Row): StoredJob => ({
  id,
  recordingId,
  state,
  reason,
  range: startMs === null ? null : { startMs, endMs },
  options: JSON.parse(options) as JobOptions,
});

/** The jobs that are not done. */
export class Jobs {
  constructor(private readonly database: Database) {}

  /** A range goes to the front, as someone is waiting for it. */
  add(recordingId: number, options: StoredJob['options'], range: Span | null = null): void {
    this.database.run(
      `INSERT INTO jobs (recordingId, position, state, startMs, endMs, options)
      VALUES (?, (SELECT coalesce(${range ? 'min(position) - 1' : 'max(position) + 1'}, 0) FROM jobs), 'queued', ?, ?, ?)`,
      ...[recordingId, range?.startMs, range?.endMs, JSON.stringify(options)],
    );
  }

  list(): StoredJob[] {
    return this.database.all<Row>('SELECT * FROM jobs ORDER BY position').map(fromRow);
  }

  setState(id: number, state: Job['state'], reason: string | null = null): void {
    this.database.run('UPDATE jobs SET state = ?, reason = ? WHERE id = ?', state, reason, id);
  }

  setModel(id: number, model: string): void {
    this.database.run(`UPDATE jobs SET options = json_set(options, '$.model', ?) WHERE id = ?`, model, id);
  }

  requeue(state: Job['state']): void {
    this.database.run(`UPDATE jobs SET state = 'queued', reason = NULL WHERE state = ?`, state);
  }

  /** Puts a job before another, or last. */
  move(id: number, beforeId: number | null): void {
    this.database.write(() => {
      const ids = this.list()
        .map((job) => job.id)
        .filter((other) => other !== id);
      ids.splice(beforeId !== null && ids.includes(beforeId) ? ids.indexOf(beforeId) : ids.length, 0, id);
      ids.forEach((each, position) =>
        this.database.run('UPDATE jobs SET position = ? WHERE id = ?', position, each),
      );
    });
  }

  /** Removes the job that would transcribe all of a recording. */
  removeWhole(recordingId: number): void {
    this.database.run('DELETE FROM jobs WHERE recordingId = ? AND startMs IS NULL', recordingId);
  }

  remove(id: number): void {
    this.database.run('DELETE FROM jobs WHERE id = ?', id);
  }
}
