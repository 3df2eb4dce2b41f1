import type { ChildProcess } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';

/** Kills `child` when this process exits, which is how work that cannot be interrupted is cancelled. */
export function endWithParent<Child extends ChildProcess>(child: Child): Child {
  const kill = (): void => void child.kill('SIGKILL');
  // Ahead of other listeners, so that the child has stopped writing before its files are removed.
  process.prependListener('exit', kill);
  child.once('close', () => process.off('exit', kill));
  return child;
}

let isServingEditor = false;

export function serveEditor(): void {
  isServingEditor = true;
}

/** While a window is open, long work takes only the processor time that typing and playback leave. */
export function yieldToEditor({ pid }: ChildProcess): void {
  if (isServingEditor && pid !== undefined)
    setPriority(pid, Math.max(constants.priority.PRIORITY_BELOW_NORMAL, getPriority()));
}

/** Gathers what `child` writes to standard error. The function returned gives the last few lines. */
export function watchErrors(child: ChildProcess): () => string[] {
  let tail = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-8000)));
  return () => tail.split(/\r?\n/).filter((line) => line.trim());
}
