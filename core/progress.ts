/** Reports the part of a stage that is done, from 0 to 1. */
export type OnProgress = (fraction: number) => void;

/** How a job speaks to whoever started it. */
export interface Reporter {
  /** Begins a stage, which ends the one before. */
  stage(name: string): OnProgress;
  /** One line that the user should see. */
  notice(line: string): void;
}
