import type { SpeakerCount, TurnStyle } from '../../core/turns.ts';

export interface RecognitionSettings {
  /** A hub id or a folder. Undefined takes the default for the language and the machine. */
  readonly model: string | undefined;
  /** A language code; `auto` detects one for the recording, and `mixed` one for each chunk. */
  readonly language: string;
  readonly translate: boolean;
  readonly glossary: string;
  readonly beams: number;
  readonly precision: 'int8' | 'fp32';
}

export interface SpeakerSettings extends TurnStyle {
  /** A hub id, a file, or `none`. Undefined takes CAM++ where it can be had. */
  readonly model: string | undefined;
  readonly count: SpeakerCount;
}

/** A job recognises speech, tells speakers apart, or both. */
export interface JobSettings {
  readonly recognition: RecognitionSettings | undefined;
  readonly speakers: SpeakerSettings | undefined;
  /** `segmentation`, `silero`, or a Silero file. */
  readonly vad: string;
  readonly device: 'cpu' | 'cuda';
  readonly threads: number;
  readonly offline: boolean;
}
