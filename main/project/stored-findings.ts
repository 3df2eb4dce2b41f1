import type { Findings, Found } from '../jobs/findings.ts';
import type { Database } from './database.ts';

const BYTES = '$bytes';
const FLOATS = '$floats';

const inBase64 = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

function replacer(_: string, value: unknown): unknown {
  if (value instanceof Float32Array) return { [FLOATS]: inBase64(value) };
  return value instanceof Uint8Array ? { [BYTES]: inBase64(value) } : value;
}

function reviver(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const decoded = (text: unknown): Uint8Array<ArrayBuffer> =>
    new Uint8Array(Buffer.from(text as string, 'base64'));
  if (FLOATS in value) return new Float32Array(decoded(value[FLOATS]).buffer);
  return BYTES in value ? decoded(value[BYTES]) : value;
}

/** One recording's findings in its project. They are JSON, which any later runtime reads. */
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
    // A reviver makes parsing several times slower, and only these hold arrays of numbers.
    return (
      row &&
      (JSON.parse(
        row.value,
        name === 'segmentation' || name === 'voices' ? reviver : undefined,
      ) as Found[Name])
    );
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
      JSON.stringify(value, replacer),
    );
  }

  /** Drops what served only to resume the job. */
  dropCheckpoints(): void {
    this.database.run(
      `DELETE FROM findings WHERE recordingId = ? AND name NOT IN ('speech', 'shown', 'voices', 'transcript')`,
      this.recordingId,
    );
  }
}
