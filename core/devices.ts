/** ONNX Runtime's providers, in the order in which they are tried. */
export const DEVICE_NAMES = { cuda: 'CUDA', dml: 'DirectML', coreml: 'CoreML', webgpu: 'WebGPU', cpu: 'CPU' };

export type Device = keyof typeof DEVICE_NAMES;

/** Where the models run, and why not elsewhere. */
export interface DeviceChoice {
  readonly device: Device;
  readonly gpus: number;
  readonly refusals: readonly { readonly device: Device; readonly reason: string }[];
}

export interface DeviceView extends DeviceChoice {
  readonly threads: number;
  readonly cudaProvider: 'installed' | 'absent' | 'unsupported';
}
