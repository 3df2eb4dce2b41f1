import type { Chunk } from '../../core/recognition/chunks.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { ResultOf } from '../engine/messages.ts';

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
