import type { Chunk } from '../../core/recognition/chunks.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { ResultOf } from '../engine/messages.ts';
import type { Step } from '../../core/formats/publication.ts';

/** What the stages of a job find out about a recording. */
export interface Found {
  segmentation: ResultOf<'segment'>;
  speech: Speech;
  language: string;
  plan: readonly Chunk[];
  [chunk: `chunk ${number}`]: Recognised;
  /** How many of the recognised words and doubts the draft has been given. */
  shown: { readonly words: number; readonly doubts: number };
  voices: ResultOf<'describeVoices'>;
  /** The machine's own result, which no edit changes. */
  transcript: Transcript;
  /** The job's result is to replace the text, and not to add to it. */
  replaces: true;
  steps: readonly Step[];
}

/** A job skips each stage, and each chunk, whose finding it already has. */
export interface Findings {
  get<Name extends keyof Found>(name: Name): Found[Name] | undefined;
  set<Name extends keyof Found>(name: Name, value: Found[Name]): void;
}

export class FindingsInMemory implements Findings {
  readonly found: Partial<Found> = {};

  get<Name extends keyof Found>(name: Name): Found[Name] | undefined {
    return this.found[name];
  }

  set<Name extends keyof Found>(name: Name, value: Found[Name]): void {
    this.found[name] = value;
  }
}

export async function recall<Name extends keyof Found>(
  findings: Findings,
  name: Name,
  find: () => Found[Name] | Promise<Found[Name]>,
): Promise<Found[Name]> {
  const known = findings.get(name);
  if (known !== undefined) return known;
  const found = await find();
  findings.set(name, found);
  return found;
}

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

/** Findings are kept as JSON, which any later runtime reads. */
export const encodeFinding = (value: unknown): string => JSON.stringify(value, replacer);

/** A reviver makes parsing several times slower, and only two findings hold arrays of numbers. */
export const decodeFinding = <Name extends keyof Found>(name: Name, text: string): Found[Name] =>
  JSON.parse(text, name === 'segmentation' || name === 'voices' ? reviver : undefined) as Found[Name];
