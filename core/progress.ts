import { clamp } from './numbers.ts';

/** Reports the part of a stage that is done, from 0 to 1. */
export type OnProgress = (fraction: number) => void;

export type Stage =
  | 'Downloading'
  | 'Packing'
  | 'Reading'
  | 'Loading models'
  | 'Finding speech'
  | 'Detecting the language'
  | 'Transcribing'
  | 'Translating'
  | 'Aligning'
  | 'Learning'
  | 'Telling speakers apart';

/** How a job speaks to whoever started it. */
export interface Reporter {
  /** Begins a stage, which ends the one before. */
  stage(name: Stage): OnProgress;
  /** One line that the user should see. */
  notice(line: string): void;
}

export interface Progress {
  readonly stage: Stage;
  readonly fraction: number;
  /** Of this stage. Undefined until its pace shows. */
  readonly leftMs: number | undefined;
}

const PACE_SHOWS_MS = 1000;

/** Follows one stage. Its pace is taken from its first report on, as a resumed stage does not begin at zero. */
export function followStage(stage: Stage, show: (progress: Progress) => void): OnProgress {
  let first: { atMs: number; fraction: number } | undefined;
  show({ stage, fraction: 0, leftMs: undefined });
  return (reported) => {
    const fraction = clamp(reported, 0, 1);
    first ??= { atMs: Date.now(), fraction };
    const [spentMs, gained] = [Date.now() - first.atMs, fraction - first.fraction];
    show({
      stage,
      fraction,
      leftMs: gained > 0 && spentMs > PACE_SHOWS_MS ? (spentMs * (1 - fraction)) / gained : undefined,
    });
  };
}
