import { SingleBar } from 'cli-progress';
import { clockTime } from '../../core/formats/clock.ts';
import {
  followStage,
  type OnProgress,
  type Progress,
  type Reporter,
  type Stage,
} from '../../core/progress.ts';

const BAR_WIDTH = 24;
/** In a log, a line this often shows that the job is alive. */
const LOG_INTERVAL_MS = 15_000;

/** A progress bar on standard error. Where that is not a terminal, only long stages write a line now and then. */
export class TerminalReporter implements Reporter {
  /** Shown after the bar, until the stage ends. */
  detail = '';
  private state: Progress = { stage: 'Reading', fraction: 0, leftMs: undefined };
  private logTimer: NodeJS.Timeout | undefined;
  private readonly bar = new SingleBar({
    format: () => this.describe(),
    clearOnComplete: true,
    linewrap: true,
  });

  stage(name: Stage): OnProgress {
    this.finish();
    this.detail = '';
    const onProgress = followStage(name, (progress) => {
      this.state = progress;
      this.bar.update(progress.fraction);
    });
    this.show();
    return onProgress;
  }

  notice(line: string): void {
    this.finish();
    console.error(line);
  }

  /** Clears the bar until the next stage. */
  finish(): void {
    this.bar.stop();
    clearInterval(this.logTimer);
  }

  private show(): void {
    if (process.stderr.isTTY) this.bar.start(1, 0);
    else
      this.logTimer = setInterval(() => {
        console.error(this.describe());
      }, LOG_INTERVAL_MS).unref();
  }

  private describe(): string {
    const { stage, fraction, leftMs } = this.state;
    const filled = Math.round(fraction * BAR_WIDTH);
    const left = leftMs === undefined ? '' : `, ${clockTime(leftMs + 999).replace(/^00:/, '')} left`;
    return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${stage}: ${Math.floor(100 * fraction)}%${left} ${this.detail}`.trimEnd();
  }
}
