import type { JobOptions } from '../../core/api/preferences.ts';
import type { Device } from '../../core/devices.ts';
import { usableCores } from '../cores.ts';
import { countOf, type SpeakerCount, type TurnStyle } from '../../core/turns.ts';
import { languageOfScript } from '../../core/text/scripts.ts';

export interface RecognitionSettings {
  /** A hub id or a folder. Undefined takes the default for the language and the machine. */
  readonly model: string | undefined;
  /** A language code; `auto` detects one for the recording, and `mixed` one for each chunk. */
  readonly language: string;
  readonly translate: boolean;
  readonly glossary: string;
  readonly beams: number;
  /** Undefined is int8 on the CPU, and fp16 on a GPU. */
  readonly precision: 'int8' | 'fp32' | undefined;
  /** The baseline's windows, in place of chunks that follow the speech. */
  readonly chunking?: 'fixed';
  /** An untimed transcript, which is timed and takes the place of what is recognised. */
  readonly script?: string;
}

export const BASELINES = ['community-1', 'silero-ahc', 'webrtc-ahc'] as const;

/** A transcript's script may show its language better than the sound does. */
export const withScript = (
  settings: RecognitionSettings,
  script: string | undefined,
): RecognitionSettings => ({
  ...settings,
  script,
  language: (settings.language === 'auto' ? languageOfScript(script ?? '') : undefined) ?? settings.language,
});

export interface SpeakerSettings extends TurnStyle {
  /** A hub id, a file, or `none`. Undefined takes CAM++ where it can be had. */
  readonly model: string | undefined;
  readonly count: SpeakerCount;
  /** A project keeps voice prints even of one speaker, so that the count can be changed later. */
  readonly keepsPrints: boolean;
  readonly baseline?: (typeof BASELINES)[number];
  /** community-1's PLDA as a folder. Undefined takes the hub's. */
  readonly plda?: string;
}

export const needsPrints = ({ count, keepsPrints }: SpeakerSettings): boolean =>
  keepsPrints || count.most > 1;

/** A job recognises speech, tells speakers apart, or both. */
export interface JobSettings {
  readonly recognition: RecognitionSettings | undefined;
  readonly speakers: SpeakerSettings | undefined;
  /** `segmentation`, `silero`, `webrtc`, or a Silero file. */
  readonly vad: string;
  /** A tuned segmentation model's folder, or an ONNX file. */
  readonly segmentation?: string;
  readonly device: Device | 'auto';
  readonly threads: number;
  /** What to do about a model that is not installed. Running a command agrees to a download; a window asks. */
  readonly download: 'fetch' | 'ask' | 'refuse';
}

export function workstationSettings(
  options: JobOptions & { script?: string },
  findsSpeakers: boolean,
  device: 'auto' | 'cpu',
): JobSettings {
  const { model, language, glossary, speakerModel, speakers, script } = options;
  return {
    recognition: withScript(
      {
        model: model ?? undefined,
        language,
        glossary,
        translate: false,
        beams: 1,
        precision: undefined,
      },
      script,
    ),
    speakers: findsSpeakers
      ? {
          model: speakerModel ?? undefined,
          count: countOf(speakers),
          keepsPrints: true,
          overlap: 'keep',
          intersect: false,
        }
      : undefined,
    vad: 'segmentation',
    device,
    threads: usableCores(),
    download: 'ask',
  };
}
