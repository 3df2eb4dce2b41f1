import { z } from 'zod';
import type { Span } from '../spans.ts';
import { timecodeAt, type Timecode } from '../timecode.ts';
import { speakerName, type Paragraph, type Transcript } from '../transcript.ts';
import { clockTime } from './clock.ts';

export const exportOptions = z.object({
  /** Of documents and tables. Formats that other programs play by always have elapsed time. */
  times: z.enum(['elapsed', 'timecode', 'none']).default('elapsed'),
  speakers: z.boolean().default(true),
  /** Those who have no pseudonym go by their number. Those who have one always go by it. */
  anonymous: z.boolean().default(false),
  /** Null takes the language's. */
  lineLength: z.int().min(5).max(200).nullable().default(null),
  lines: z.int().min(1).max(2).default(2),
  /** Who is responsible for a WebVTT file with FADGI's metadata, or null for one without. */
  fadgi: z.string().nullable().default(null),
  stampSeconds: z.int().min(30).max(300).default(60),
});

export type ExportOptions = z.infer<typeof exportOptions>;

/** A subtitle. Its lines are WebVTT markup: escaped text, with any italics, bold or underlining of its source. */
export interface Cue extends Span {
  readonly speaker: string | undefined;
  /** Whether SRT, which has no place for a speaker, puts the name before the text. */
  readonly isLabelled: boolean;
  readonly lines: readonly string[];
}

/** How a transcript came to be. Nothing in it names a person or a folder. */
export interface Step {
  readonly action: 'transcribed' | 'transcribed again' | 'imported';
  readonly software: string;
  readonly models?: Record<string, string | undefined>;
  readonly settings?: Record<string, unknown>;
  readonly at?: string;
}

/** What lets a result that was made elsewhere find its recording, and keep its provenance. */
export interface Origin {
  readonly fingerprint: string;
  readonly step: Step;
}

/** All that a writer may know. What is off the record, and the names behind pseudonyms, are already gone. */
export interface Publication {
  readonly name: string;
  readonly transcript: Transcript;
  readonly options: ExportOptions;
  readonly timecode?: Timecode | null;
  readonly mediaName?: string;
  /** A source's own cues, to be kept as they are. */
  readonly cues?: readonly Cue[];
  readonly origin?: Origin;
}

/** Tells the user something about a result. */
export type Note = (line: string) => void;

export function stampOf({ options, timecode }: Publication, timeMs: number, decimalMark?: '.'): string {
  return options.times === 'timecode' && timecode
    ? timecodeAt(timecode, timeMs)
    : clockTime(timeMs, decimalMark);
}

export const speakerOf = (
  { transcript, options }: Publication,
  speakerId: number | null,
): string | undefined => (options.speakers ? speakerName(transcript, speakerId) : undefined);

/** A paragraph as documents show it. */
export interface Block extends Paragraph {
  readonly stamp: string | undefined;
  readonly speaker: string | undefined;
}

export const blocksOf = (publication: Publication): Block[] =>
  publication.transcript.paragraphs.map((paragraph) => ({
    ...paragraph,
    stamp:
      publication.options.times === 'none' ? undefined : stampOf(publication, paragraph.words[0].startMs),
    speaker: speakerOf(publication, paragraph.speakerId),
  }));

export const labelOf = (speaker: string | undefined): string => (speaker === undefined ? '' : `${speaker}: `);

export const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const escapeAttribute = (text: string): string => escapeMarkup(text).replaceAll('"', '&quot;');
