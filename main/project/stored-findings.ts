import { decodeFinding, encodeFinding, type Findings, type Found } from '../jobs/findings.ts';
import type { Database } from './database.ts';
import type { Step } from '../../core/formats/publication.ts';

/** One recording's findings in its project. */
export class StoredFindings implements Findings {
  constructor(
    private readonly database: Database,
    private readonly recordingId: number,
  ) {}

  get<Name extends keyof Found>(name: Name): Found[Name] | undefined {
    const row = this.database.get<{ value: string }>(
      'SELECT value FROM findings WHERE recordingId = ? AND name = ?',
      this.recordingId,
      name,
    );
    return row && decodeFinding(name, row.value);
  }

  has(name: keyof Found): boolean {
    return (
      this.database.get(
        'SELECT 1 FROM findings WHERE recordingId = ? AND name = ?',
        this.recordingId,
        name,
      ) !== undefined
    );
  }

  set<Name extends keyof Found>(name: Name, value: Found[Name]): void {
    this.database.run(
      'INSERT OR REPLACE INTO findings VALUES (?, ?, ?)',
      this.recordingId,
      name,
      encodeFinding(value),
    );
  }

  addSteps(...steps: Step[]): void {
    this.set('steps', [
      ...(this.get('steps') ?? []),
      ...steps.map((step) => ({ ...step, at: new Date().toISOString() })),
    ]);
  }

  /** Has the next job start from the sound again, and put its result in place of the text. */
  startAfresh(): void {
    this.database.run(
      `DELETE FROM findings WHERE recordingId = ? AND name NOT IN ('transcript', 'steps')`,
      this.recordingId,
    );
    this.set('replaces', true);
  }

  /** Drops what served only to resume the job. */
  dropCheckpoints(): void {
    this.database.run(
      `DELETE FROM findings WHERE recordingId = ? AND name NOT IN ('speech', 'shown', 'voices', 'transcript', 'steps')`,
      this.recordingId,
    );
  }
}
