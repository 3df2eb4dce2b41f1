import { DEVICE_NAMES, type Device, type DeviceChoice } from '../../core/devices.ts';
import { reasonOf } from '../../core/errors.ts';
import { range } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { Engine, EngineCrash, EngineFailure } from './client.ts';
import { chooseDevice, ON_CPU } from './devices.ts';

const isFault = (error: unknown): boolean => error instanceof EngineCrash || error instanceof EngineFailure;

/** A job's engines: one, or one for each GPU. They are started at once, and replaced when they crash. */
export class Engines {
  choice = ON_CPU;
  private chosen: Promise<void> | undefined;
  private running: Engine[];
  private isStopped = false;

  constructor(
    private readonly wanted: Device | 'auto',
    private readonly threads: number,
    private readonly reporter: Reporter,
    private readonly choose = chooseDevice,
  ) {
    this.running = [new Engine(threads)];
  }

  get all(): readonly Engine[] {
    return this.running;
  }

  async prepare(): Promise<DeviceChoice> {
    await (this.chosen ??= this.choose(this.wanted).then((choice) => {
      this.choice = choice;
      for (const { device, reason } of choice.device === 'cpu' ? choice.refusals : [])
        this.reporter.notice(`Using the CPU, and not ${DEVICE_NAMES[device]}: ${reason}.`);
    }));
    if (!this.isStopped)
      this.running = range(Math.max(this.choice.gpus, 1)).map((gpu) =>
        this.running.at(gpu)?.isDead === false ? this.running[gpu] : new Engine(this.threads),
      );
    return this.choice;
  }

  /** Where a GPU that nobody asked for fails, `work` is done again on the CPU, and so is all that follows. */
  async withFallback<T>(work: () => Promise<T>): Promise<T> {
    try {
      await this.prepare();
      return await work();
    } catch (error) {
      const { device } = this.choice;
      if (this.wanted !== 'auto' || device === 'cpu' || this.isStopped || !isFault(error)) throw error;
      this.reporter.notice(`Going on with the CPU, as ${DEVICE_NAMES[device]} failed: ${reasonOf(error)}.`);
      this.release();
      this.choice = ON_CPU;
      return this.withFallback(work);
    }
  }

  /** Frees their memory. The next `prepare` starts new ones. */
  release(): void {
    for (const engine of this.running.splice(0)) engine.stop();
  }

  stop(): void {
    this.isStopped = true;
    for (const engine of this.running) engine.stop();
  }
}
