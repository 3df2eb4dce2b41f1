import { fork, type ChildProcess } from 'node:child_process';
import { UserError } from '../../core/errors.ts';
import type { OnProgress } from '../../core/progress.ts';
import { endWithParent, watchErrors, yieldToEditor } from '../children.ts';
import { scratchFolder } from '../folders.ts';
import { withCudaProvider } from './cuda-provider.ts';
import type { Call, EngineSettings, OperationName, PartOf, Reply, RequestOf, ResultOf } from './messages.ts';

/** It may be the fault of one recording, and need not stop the others. */
export class EngineCrash extends UserError {}

/** ONNX Runtime threw, and the engine lives. */
export class EngineFailure extends Error {}

/**
 * The process that runs the models. A run blocks its thread and cannot be cancelled, and a bad driver aborts
 * the process: so it is kept apart, and is stopped by being killed. It takes one call at a time.
 */
export class Engine {
  private readonly child: ChildProcess;
  private death: UserError | undefined;
  private pending: { onReply: (reply: Reply) => void; reject: (error: Error) => void } | undefined;

  constructor(threads: number) {
    const settings: EngineSettings = { threads, scratch: scratchFolder() };
    // The build puts engine.js beside the bundle that holds this file.
    const entry = new URL('./engine.js', import.meta.url);
    this.child = endWithParent(
      fork(entry, [JSON.stringify(settings)], {
        // Otherwise glibc learns to keep large freed buffers, which every run leaves behind.
        env: withCudaProvider({ MALLOC_MMAP_THRESHOLD_: '1000000', ...process.env }),
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      }),
    );
    yieldToEditor(this.child);
    const lastErrors = watchErrors(this.child);
    this.child.on('message', (reply: Reply) => {
      try {
        this.pending?.onReply(reply);
      } catch (error) {
        // A part could not be stored, so the work cannot go on.
        this.pending?.reject(error as Error);
        this.stop();
      }
    });
    this.child.once('close', (code, signal) => {
      const lines = lastErrors();
      const detail =
        signal === 'SIGKILL'
          ? 'memory may have run out'
          : (lines.find((line) => /error/i.test(line)) ?? lines.at(-1));
      this.death = new EngineCrash(
        `The engine stopped (${signal ?? `exit code ${code}`})${detail ? `: ${detail.trim()}` : ''}.`,
      );
      this.pending?.reject(this.death);
    });
  }

  /** It has crashed, rather than been stopped. */
  get isDead(): boolean {
    return this.death !== undefined && !this.child.killed;
  }

  call<Name extends OperationName>(
    name: Name,
    request: RequestOf<Name>,
    onProgress?: OnProgress,
    onPart?: (part: PartOf<Name>) => void,
  ): Promise<ResultOf<Name>> {
    return new Promise((resolve, reject) => {
      if (this.death) throw this.death;
      const onReply = (reply: Reply): void => {
        if (reply.kind === 'progress') onProgress?.(reply.fraction);
        else if (reply.kind === 'part') onPart?.(reply.part as PartOf<Name>);
        else if (reply.kind === 'result') resolve(reply.result as ResultOf<Name>);
        else reject(new (reply.isForUser ? UserError : EngineFailure)(reply.message));
      };
      this.pending = { onReply, reject };
      // A send fails only when the engine is gone, which its closing reports.
      this.child.send({ name, request } satisfies Call, () => undefined);
    });
  }

  stop(): void {
    // Replies that are already on their way are not wanted either.
    this.child.removeAllListeners('message');
    this.child.kill('SIGKILL');
  }
}
