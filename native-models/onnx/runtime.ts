import { createRequire } from 'node:module';
import type * as Ort from 'onnxruntime-node';
import type { Device } from '../../core/devices.ts';

// ONNX Runtime reads this as it loads, which is why a static import will not do.
process.env.ORT_DISABLE_TELEMETRY = '1';
const ort = createRequire(import.meta.url)('onnxruntime-node') as typeof Ort;

export type Session = Ort.InferenceSession;
export type Tensor = Ort.Tensor;

export interface Compute {
  readonly device: Device;
  /** Which of several. */
  readonly gpu?: number;
  readonly threads: number;
}

export function openSession(model: string | Uint8Array, { device, gpu, threads }: Compute): Promise<Session> {
  const options: Ort.InferenceSession.SessionOptions = {
    executionProviders: [gpu ? { name: device, deviceId: gpu } : device],
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // Failures arrive as exceptions; the log would only print them twice.
    logSeverityLevel: 4,
    // Shapes change from call to call, so remembered memory plans would only pile up.
    enableMemPattern: false,
    // Each session has its own threads. Left spinning, they would take the cores from the next session.
    extra: { session: { force_spinning_stop: '1', prepack: { enable_parallel: '1' } } },
  };
  return typeof model === 'string'
    ? ort.InferenceSession.create(model, options)
    : ort.InferenceSession.create(model, options);
}

/** A view of `data`, not a copy. */
export const tensorOf = (data: Float32Array | Int8Array | Int32Array, shape: readonly number[]): Tensor =>
  new ort.Tensor(data, shape);

export const intTensor = (data: ArrayLike<number>, shape: readonly number[]): Tensor =>
  new ort.Tensor('int64', BigInt64Array.from(Array.from(data, BigInt)), shape);

export const floatsOf = (tensor: Tensor): Float32Array => tensor.data as Float32Array;

export const intsOf = (tensor: Tensor): number[] => Array.from(tensor.data as BigInt64Array, Number);

/** Runs a model that has one input, and returns its first output. */
export async function runSingle(session: Session, input: Tensor): Promise<Tensor> {
  const outputs = await session.run({ [session.inputNames[0]]: input });
  return outputs[session.outputNames[0]];
}
