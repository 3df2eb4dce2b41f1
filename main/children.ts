import { spawn, type ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';
import { constants, getPriority, setPriority } from 'node:os';

/**
 * Has a shell run `command` if this process is killed outright, which no listener hears of. Gives the function that
 * calls it off. Windows has no such shell, but ends a process's children with it.
 */
export function ifKilled(...command: string[]): () => void {
  if (process.platform === 'win32') return () => undefined;
  const shell = spawn('/bin/sh', ['-c', 'read -r _; command -p "$@"', 'sh', ...command], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  }).on('error', () => undefined);
  shell.unref();
  if (shell.stdin instanceof Socket) shell.stdin.unref();
  return () => void shell.kill('SIGKILL');
}

/** Kills `child` when this process ends, which is how work that cannot be interrupted is cancelled. */
export function endWithParent<Child extends ChildProcess>(child: Child): Child {
  if (child.pid === undefined) return child;
  const callOff = ifKilled('kill', '-9', String(child.pid));
  const kill = (): void => {
    child.kill('SIGKILL');
    callOff();
  };
  // Ahead of other listeners, so that the child has stopped writing before its files are removed.
  process.prependListener('exit', kill);
  child.once('exit', () => {
    process.off('exit', kill);
    callOff();
  });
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
