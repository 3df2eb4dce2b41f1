import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import runtime from 'onnxruntime-node/package.json' with { type: 'json' };
import type { DeviceView } from '../../core/devices.ts';
import { runtimeFolder } from '../folders.ts';

export const RUNTIME_VERSION = runtime.version;

export const PROVIDER_FILE = 'libonnxruntime_providers_cuda.so';

/** A provider fits only its own version of ONNX Runtime. */
export const providerFolder = (): string => join(runtimeFolder(), `cuda-${RUNTIME_VERSION}`);

export const providerState = (): DeviceView['cudaProvider'] =>
  process.platform !== 'linux' || process.arch !== 'x64'
    ? 'unsupported'
    : existsSync(providerFolder())
      ? 'installed'
      : 'absent';

/** ONNX Runtime looks for providers beside itself, and an installed app cannot be written to. So it is loaded from a copy. */
export const withCudaProvider = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  providerState() === 'installed'
    ? { ...env, LD_LIBRARY_PATH: [providerFolder(), env.LD_LIBRARY_PATH].filter(Boolean).join(':') }
    : env;

/** What CUDA is known to lack on this machine. */
export function lackOfCuda(): string | undefined {
  if (providerState() === 'unsupported') return 'it needs Linux on x64';
  if (providerState() === 'absent')
    return 'its provider is not installed; run: tapescript doctor --install-cuda';
  const { output } = spawnSync('/usr/bin/ldd', [join(providerFolder(), PROVIDER_FILE)], { encoding: 'utf8' });
  const missing = String(output).match(/\S+(?= => not found)/g);
  return missing ? `these libraries are missing: ${missing.join(', ')}` : undefined;
}
