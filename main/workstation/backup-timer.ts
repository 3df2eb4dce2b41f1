import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../core/errors.ts';
import { endWithParent, watchErrors, yieldToEditor } from '../children.ts';
import { isBackupDue } from '../project/backups.ts';

const FIRST_LOOK_MS = 3000;
const LOOK_EVERY_MS = 60_000;

/** Backs an open project up in a process of its own, as checking and copying a large one would hold up its edits. */
export class BackupTimer {
  /** Why the last try failed. */
  failure: string | undefined;
  private timer: NodeJS.Timeout;
  private running: { child: ChildProcess; ended: Promise<unknown> } | undefined;

  constructor(
    private readonly folder: string,
    private readonly onFailureChange: () => void,
  ) {
    this.timer = setTimeout(() => void this.look(), FIRST_LOOK_MS);
  }

  /** Ends the copy that is under way, if any. */
  async interrupt(): Promise<void> {
    this.running?.child.kill('SIGKILL');
    await this.running?.ended;
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer);
    await this.interrupt();
  }

  async look(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.look(), LOOK_EVERY_MS);
    if (this.running) return;
    const failure = await this.copyIfDue().catch(messageOf);
    this.running = undefined;
    if (failure === this.failure) return;
    this.failure = failure;
    this.onFailureChange();
  }

  private async copyIfDue(): Promise<string | undefined> {
    if (!isBackupDue(this.folder)) return undefined;
    // The build puts backup.js beside the bundle that holds this file.
    const entry = fileURLToPath(new URL('./backup.js', import.meta.url));
    const child = endWithParent(
      spawn(process.execPath, [entry, this.folder], {
        stdio: ['ignore', 'ignore', 'pipe'],
        windowsHide: true,
      }),
    );
    yieldToEditor(child);
    const lastErrors = watchErrors(child);
    this.running = { child, ended: once(child, 'close') };
    await this.running.ended;
    return child.exitCode ? lastErrors().at(-1) : undefined;
  }
}
