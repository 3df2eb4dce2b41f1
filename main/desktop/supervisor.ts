import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { CallName, CallRequest } from '../../core/api/contract.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { watchErrors } from '../children.ts';

export interface BackEndSetup {
  /** A stock Node. Electron's own allocator would kill ONNX Runtime on a large model. */
  readonly node: string;
  readonly cli: string;
  /** Called once, if the back end keeps failing. */
  readonly onLost: (reason: string) => void;
}

const MOST_FAILURES = 4;
const FAILURE_MEMORY_MS = 60_000;
const STOP_PATIENCE_MS = 5000;

/** Starts the back end, and after a crash starts it again at the same address, so that the window carries on. */
export class Supervisor {
  private child: ChildProcess | undefined;
  private address: URL | undefined;
  private failuresAtMs: number[] = [];
  private isStopping = false;

  constructor(private readonly setup: BackEndSetup) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Gives the address to load. Without a project, the one that was open last. */
  async start(project?: string): Promise<URL> {
    const { node, cli } = this.setup;
    const parameters = [
      cli,
      'open',
      '--no-launch',
      '--port',
      this.address?.port ?? '0',
      ...(project === undefined ? [] : ['--', project]),
    ];
    // The shipped ffmpeg lies beside the shipped Node.
    const env = {
      ...process.env,
      PATH: [dirname(node), process.env.PATH].join(delimiter),
      TAPESCRIPT_TOKEN: this.address?.searchParams.get('token') ?? undefined,
    };
    // The back end ends when this channel closes, even if this process is killed.
    const child = (this.child = spawn(node, parameters, {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      windowsHide: true,
    }));
    const lastErrors = watchErrors(child);
    const ended = once(child, 'close').then(
      ([code, signal]) =>
        lastErrors()
          .at(-1)
          ?.replace(/^error: /, '') ?? `It stopped (${String(signal ?? code)}).`,
    );
    const [line] = (await Promise.race([
      once(createInterface(child.stdout as Readable), 'line'),
      ended.then((reason) => Promise.reject(new UserError(reason))),
    ])) as [string];
    void ended.then((reason) => this.restart(reason));
    return (this.address = new URL(line));
  }

  async call<Name extends CallName>(name: Name, request: CallRequest<Name>): Promise<unknown> {
    const url = Object.assign(new URL(String(this.address)), { pathname: `/api/${name}` });
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(request) });
    const answer = await response.json();
    if (!response.ok) throw new UserError((answer as { error: string }).error);
    return answer;
  }

  /** By closing the channel, as Windows has no signal that lets a process tidy up. */
  async stop(): Promise<void> {
    const { child } = this;
    this.isStopping = true;
    if (!child?.connected) return;
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_PATIENCE_MS);
    child.disconnect();
    await once(child, 'exit');
    clearTimeout(timer);
  }

  private async restart(reason: string): Promise<void> {
    if (this.isStopping) return;
    this.failuresAtMs = [
      ...this.failuresAtMs.filter((atMs) => Date.now() - atMs < FAILURE_MEMORY_MS),
      Date.now(),
    ];
    if (this.failuresAtMs.length >= MOST_FAILURES) this.setup.onLost(reason);
    else await this.start().catch((error: unknown) => this.restart(messageOf(error)));
  }
}
