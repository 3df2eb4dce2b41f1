import type { Span } from './spans.ts';

/** A word as the recogniser gives it. Its text begins with a space where one stands before it. */
export interface HeardWord extends Span {
  readonly text: string;
  readonly probability: number;
  /** Over all its tokens, which is what Whisper's own limits are meant for. */
  readonly meanProbability?: number;
  readonly language: string;
  readonly estimated?: true;
}

/** A timed stretch [from, to) of its paragraph's text, counted in UTF-16 units. */
export interface Word extends Span {
  readonly from: number;
  readonly to: number;
  readonly probability: number;
  /** Typed by a person, and timed from the words around it. */
  readonly estimated?: true;
}

/** The text is authoritative and the words point into it, so Japanese needs no invented spaces. */
export interface Paragraph {
  /** Null when speakers were not told apart. */
  readonly speakerId: number | null;
  readonly language: string;
  readonly text: string;
  readonly words: readonly Word[];
}

export interface Speaker {
  readonly id: number;
  readonly name: string;
}

/** Turns of different speakers may overlap. */
export interface Turn extends Span {
  readonly speakerId: number;
}

export const DOUBT_KINDS = ['loop', 'invention', 'no-text', 'damage', 'unsaid'] as const;

/** A place that a person should listen to: text was removed there, speech gave none, text has no speech, or the file is damaged. */
export interface Doubt extends Span {
  readonly kind: (typeof DOUBT_KINDS)[number];
  readonly text: string;
}

export interface Transcript {
  readonly durationMs: number;
  /** The main language, or null when there was no speech to detect it from. */
  readonly language: string | null;
  readonly speakers: readonly Speaker[];
  /** In the order in which they begin. Where people talk at once, one may reach past the start of the next. */
  readonly paragraphs: readonly Paragraph[];
  readonly turns: readonly Turn[];
  readonly doubts: readonly Doubt[];
}

/** The text from the first to the last of some neighbouring words of `paragraph`. */
export function textOf(paragraph: Paragraph, words: readonly Word[]): string {
  return paragraph.text.slice(words[0].from, words[words.length - 1].to);
}

export const defaultName = (speakerId: number): string => `Speaker ${speakerId}`;

export function speakerName({ speakers }: Transcript, speakerId: number | null): string | undefined {
  return speakers.find((speaker) => speaker.id === speakerId)?.name;
}

export function movedBy(transcript: Transcript, shiftMs: number): Transcript {
  const moved = <T extends Span>(span: T): T => ({
    ...span,
    startMs: span.startMs + shiftMs,
    endMs: span.endMs + shiftMs,
  });
  return {
    ...transcript,
    paragraphs: transcript.paragraphs.map((paragraph) => ({
      ...paragraph,
      words: paragraph.words.map(moved),
    })),
    turns: transcript.turns.map(moved),
    doubts: transcript.doubts.map(moved),
  };
}
