import type { Tensors } from '../checkpoint/safetensors.ts';
import { DataType, type Graph, type Value } from '../onnx/graph.ts';
import { quantize, toHalves, transpose, type Matrix } from '../onnx/quantize.ts';
import type { Stack, WhisperConfig } from './config.ts';

export type Precision = 'int8' | 'fp16' | 'fp32';

/** In fp16 only the products are: sums and norms stay in fp32, where nothing overflows. */
export interface Build {
  readonly precision: Precision;
  /** How many rows of a window the decoder attends to. */
  readonly rows: number;
}

/** A matrix product's left side. In int8 it is rounded once, however many products use it. */
export interface Operand {
  readonly value: Value;
  readonly rounding?: { readonly rowSizes: Value; readonly step: Value; readonly zeroPoint: Value };
}

/** GELU never goes below this, so its outputs need few negative levels. */
const GELU_FLOOR = 0.17;
const GELU_ZERO_POINT = 16;

/** The layers that the encoder and decoder share. All of them take and give [rows, width]. */
export class Layers {
  constructor(
    readonly graph: Graph,
    readonly tensors: Pick<Tensors, 'floats' | 'raw' | 'has'>,
    readonly config: WhisperConfig,
    readonly build: Build,
  ) {}

  /** Does `work` in the precision of products, on values that are otherwise fp32. */
  inProductPrecision(values: readonly Value[], work: (values: readonly Value[]) => Value): Value {
    const { graph } = this;
    if (this.build.precision !== 'fp16') return work(values);
    return graph.cast(work(values.map((value) => graph.cast(value, DataType.FLOAT16))), DataType.FLOAT);
  }

  weight(name: string, ...shape: number[]): Value {
    return this.graph.constant(this.tensors.floats(name, shape), shape);
  }

  /** Looks up rows of a table, in 16 bits where it may be, of which only the pages in use are read. */
  embed(name: string, rows: number, indices: Value): Value {
    const shape = [rows, this.config.width];
    const raw = this.tensors.raw(name, shape);
    const isNarrowed = raw.format === 'F32' && this.build.precision !== 'fp32';
    const { format, bytes } = isNarrowed
      ? ({ format: 'F16', bytes: toHalves(new Float32Array(raw.bytes.buffer)) } as const)
      : raw;
    const type = { F32: DataType.FLOAT, F16: DataType.FLOAT16, BF16: DataType.BFLOAT16 }[format];
    const found = this.graph.op('Gather', [this.graph.constant(bytes, shape, type), indices]);
    return this.graph.cast(found, DataType.FLOAT);
  }

  normalize(name: string, x: Value): Value {
    const { width } = this.config;
    const parameters = [this.weight(`${name}.weight`, width), this.weight(`${name}.bias`, width)];
    return this.graph.op('LayerNormalization', [x, ...parameters], { epsilon: { float: 1e-5 } });
  }

  /**
   * Each row is rounded on a scale of its own. With one scale for the tensor, a few outlying rows would
   * blur the rest, and a chunk's words would depend on which other chunks share its batch.
   */
  operand(x: Value, afterGelu = false): Operand {
    if (this.build.precision !== 'int8') return { value: x };
    const { graph } = this;
    const zero = afterGelu ? GELU_ZERO_POINT : 128;
    const largest = graph.op('ReduceMax', [afterGelu ? x : graph.op('Abs', [x])], { axes: [1] });
    const rowSizes = graph.op('Max', [
      largest,
      graph.scalar(afterGelu ? (GELU_FLOOR * (255 - zero)) / zero : 1e-10),
    ]);
    const grid = [graph.scalar(1 / (255 - zero)), graph.constant(Uint8Array.of(zero), [], DataType.UINT8)];
    const value = graph.op('QuantizeLinear', [graph.op('Div', [x, rowSizes]), ...grid]);
    return { value, rounding: { rowSizes, step: grid[0], zeroPoint: grid[1] } };
  }

  /** The product with the named layer's weights, without its bias. */
  multiply(name: string, { value, rounding }: Operand, outputs: number, inputs = this.config.width): Value {
    const { graph } = this;
    const matrix: Matrix = {
      values: this.tensors.floats(`${name}.weight`, [outputs, inputs]),
      outputs,
      inputs,
    };
    if (!rounding) {
      const weights = transpose(matrix.values, new Float32Array(matrix.values.length), outputs);
      const stored =
        this.build.precision === 'fp16'
          ? graph.constant(toHalves(weights), [inputs, outputs], DataType.FLOAT16)
          : graph.constant(weights, [inputs, outputs]);
      return this.inProductPrecision([value], ([left]) => graph.op('MatMul', [left, stored]));
    }
    const { weights, scales } = quantize(matrix);
    const product = graph.op('ms.MatMulIntegerToFloat', [
      value,
      graph.constant(weights, [inputs, outputs], DataType.INT8),
      rounding.step,
      graph.vector(scales),
      rounding.zeroPoint,
    ]);
    return graph.op('Mul', [product, rounding.rowSizes]);
  }

  /** A layer whose output is as wide as the model. Whisper's key projections have no bias. */
  project(name: string, x: Operand, inputs?: number): Value {
    const { width } = this.config;
    const product = this.multiply(name, x, width, inputs);
    return name.endsWith('k_proj')
      ? product
      : this.graph.op('Add', [product, this.weight(`${name}.bias`, width)]);
  }

  /** A residual attention block. `attend` turns the normalised input into the heads' joined outputs. */
  attention(name: string, x: Value, attend: (project: (part: 'q' | 'k' | 'v') => Value) => Value): Value {
    const input = this.operand(this.normalize(`${name}_layer_norm`, x));
    const attended = attend((part) => this.project(`${name}.${part}_proj`, input));
    const rows = this.operand(this.graph.reshape(attended, -1, this.config.width));
    return this.graph.op('Add', [x, this.project(`${name}.out_proj`, rows)]);
  }

  feedForward(layer: string, x: Value, { hiddenWidth }: Stack): Value {
    const input = this.operand(this.normalize(`${layer}.final_layer_norm`, x));
    const hidden = this.graph.op('ms.BiasGelu', [
      this.multiply(`${layer}.fc1`, input, hiddenWidth),
      this.weight(`${layer}.fc1.bias`, hiddenWidth),
    ]);
    return this.graph.op('Add', [x, this.project(`${layer}.fc2`, this.operand(hidden, true), hiddenWidth)]);
  }
}
