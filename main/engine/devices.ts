import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEVICE_NAMES, type Device, type DeviceChoice, type DeviceView } from '../../core/devices.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { usableCores } from '../cores.ts';
import { deviceFile } from '../folders.ts';
import { writeWhole } from '../write-whole.ts';
import { Engine } from './client.ts';
import { lackOfCuda, providerState, RUNTIME_VERSION } from './cuda-provider.ts';

const OFFERED: Partial<Record<string, Device[]>> = {
  linux: ['cuda', 'webgpu'],
  win32: ['dml', 'webgpu'],
  darwin: ['coreml', 'webgpu'],
};
const LEAST_COSINE = 0.99;
/** A software renderer, or a device that hands the layers back to the CPU, passes for right but not for quick. */
const LEAST_SPEED_UP = 1.5;
const TEST_TIMEOUT_MS = 60_000;
const MOST_GPUS = 8;
const KEPT_MS = 24 * 3_600_000;

export const ON_CPU: DeviceChoice = { device: 'cpu', gpus: 0, refusals: [] };

/** Linux shows its GPUs as files, so a machine without any is spared the test. */
function showsGpu(device: Device): boolean {
  if (process.platform !== 'linux' || existsSync('/dev/dxg') || existsSync('/dev/nvidiactl')) return true;
  return (
    device !== 'cuda' &&
    existsSync('/dev/dri') &&
    readdirSync('/dev/dri').some((name) => name.startsWith('render'))
  );
}

/** ONNX Runtime says only that a library failed to load, and otherwise begins with a place in its source. */
const explain = (device: Device, error: unknown): string =>
  (device === 'cuda' ? lackOfCuda() : undefined) ??
  reasonOf(error).replace(/^\/onnxruntime_src\/.*(?:was false\.|FAIL :) /, '');

/** Why a device should not be used, if there is a reason. Each test has an engine of its own, as a driver may kill it. */
export async function faultOf(
  device: Device,
  gpu: number,
  mustBeQuick: boolean,
): Promise<string | undefined> {
  const threads = usableCores();
  const engine = new Engine(threads);
  const timer = setTimeout(() => engine.stop(), TEST_TIMEOUT_MS);
  try {
    const { cosine, speedUp } = await engine.call('selfTest', { device, gpu, threads });
    if (!(cosine >= LEAST_COSINE)) return "its results differ from the CPU's";
    return mustBeQuick && speedUp < LEAST_SPEED_UP
      ? `it runs at only ${speedUp.toFixed(1)} times the CPU's speed`
      : undefined;
  } catch (error) {
    return explain(device, error);
  } finally {
    clearTimeout(timer);
    engine.stop();
  }
}

async function countGpus(device: Device): Promise<number> {
  let count = 1;
  // DirectML numbers a laptop's weak GPU too, and the others cannot be told which to use.
  while (device === 'cuda' && count < MOST_GPUS && (await faultOf(device, count, true)) === undefined)
    count++;
  return count;
}

async function probe(): Promise<DeviceChoice> {
  const refusals = [];
  for (const device of (OFFERED[process.platform] ?? []).filter(showsGpu)) {
    const reason = await faultOf(device, 0, true);
    if (reason === undefined) return { device, gpus: await countGpus(device), refusals };
    refusals.push({ device, reason });
  }
  return { ...ON_CPU, refusals };
}

/** All that could change the answer from one command to the next. */
const circumstances = (): string =>
  JSON.stringify([
    RUNTIME_VERSION,
    showsGpu('cuda'),
    process.env.CUDA_VISIBLE_DEVICES,
    process.env.LD_LIBRARY_PATH,
  ]);

export const forgetDevices = (): void => rmSync(deviceFile(), { force: true });

function keptChoice(): DeviceChoice | undefined {
  const isFresh = Date.now() - (statSync(deviceFile(), { throwIfNoEntry: false })?.mtimeMs ?? 0) < KEPT_MS;
  const [key, kept] = isFresh ? readFileSync(deviceFile(), 'utf8').split('\n') : [];
  return key === circumstances() ? (JSON.parse(kept) as DeviceChoice) : undefined;
}

/** Without a new test. */
export const knownDevice = (): Device => keptChoice()?.device ?? 'cpu';

/** A device that is asked for by name must work. The choice for `auto` is kept for a day. */
export async function chooseDevice(wanted: Device | 'auto'): Promise<DeviceChoice> {
  if (wanted === 'cpu' || (wanted === 'auto' && !showsGpu('webgpu'))) return ON_CPU;
  const file = deviceFile();
  const known = keptChoice();
  if (known && (wanted === 'auto' || wanted === known.device)) return known;
  if (wanted !== 'auto') {
    const reason = await faultOf(wanted, 0, false);
    if (reason !== undefined) throw new UserError(`${DEVICE_NAMES[wanted]} cannot be used: ${reason}.`);
    return { device: wanted, gpus: await countGpus(wanted), refusals: [] };
  }
  const choice = await probe();
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, `${circumstances()}\n${JSON.stringify(choice)}`);
  return choice;
}

export async function describeDevices(): Promise<DeviceView> {
  return { ...(await chooseDevice('auto')), threads: usableCores(), cudaProvider: providerState() };
}
