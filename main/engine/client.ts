import { fork, type ChildProcess } from 'node:child_process';
import { UserError } from '../../core/errors.ts';
import type { OnProgress } from '../../core/progress.ts';
import { endWithParent, watchErrors } from '../children.ts';
import type { Call, EngineSettings, OperationName, Reply, RequestOf, ResultOf } from './messages.ts';

/**
 * The process that runs the models. A run blocks its thread and cannot be cancelled, and a bad driver aborts
 * the process: so it is kept apart, and is stopped by being killed. It takes one call at a time.
 */
export class Engine {
  private readonly child: ChildProcess;
  private death: UserError | undefined;
  private pending: { onReply: (reply: Reply) => void; reject: (error: Error) => void } | undefined;

  constructor(settings: EngineSettings) {
    // The build puts engine.js beside the bundle that holds this file.
    const entry = new URL('./engine.js', import.meta.url);
    this.child = endWithParent(
      fork(entry, [JSON.stringify(settings)], {
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      }),
    );
    const lastErrors = watchErrors(this.child);
    this.child.on('message', (reply: Reply) => this.pending?.onReply(reply));
    this.child.once('close', (code, signal) => {
      const lines = lastErrors();
      const detail =
        signal === 'SIGKILL'
          ? 'memory may have run out'
          : (lines.find((line) => /error/i.test(line)) ?? lines.at(-1));
      this.death = new UserError(
        `The engine stopped (${signal ?? `exit code ${code}`})${detail ? `: ${detail.trim()}` : ''}.`,
      );
      this.pending?.reject(this.death);
    });
  }

  call<Name extends OperationName>(
    name: Name,
    request: RequestOf<Name>,
    onProgress?: OnProgress,
  ): Promise<ResultOf<Name>> {
    return new Promise((resolve, reject) => {
      if (this.death) throw this.death;
      const onReply = (reply: Reply): void => {
        if (reply.kind === 'progress') onProgress?.(reply.fraction);
        else if (reply.kind === 'result') resolve(reply.result as ResultOf<Name>);
        else reject(new (reply.isForUser ? UserError : Error)(reply.message));
      };
      this.pending = { onReply, reject };
      // A send fails only when the engine is gone, which its closing reports.
      this.child.send({ name, request } satisfies Call, () => undefined);
    });
  }

  stop(): void {
    this.child.kill('SIGKILL');
  }
}
