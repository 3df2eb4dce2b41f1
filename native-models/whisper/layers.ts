import type { Tensors } from '../checkpoint/safetensors.ts';
import { DataType, type Graph, type Value } from '../onnx/graph.ts';
import { quantize, transpose, type Matrix } from '../onnx/quantize.ts';
import type { Stack, WhisperConfig } from './config.ts';

export type Precision = 'int8' | 'fp32';

/** A matrix product's left side. In int8 it is rounded once, however many products use it. */
interface Operand {
  readonly value: Value;
  readonly rounding?: { readonly rowScales: Value; readonly zeroPoint: Value };
}

/** GELU never goes below this, so its outputs need few negative levels. */
const GELU_FLOOR = 0.17;
const GELU_ZERO_POINT = 16;

/** The layers that the encoder and decoder share. All of them take and give [rows, width]. */
export class Layers {
  constructor(
    readonly graph: Graph,
    readonly tensors: Tensors,
    readonly config: WhisperConfig,
    readonly precision: Precision,
  ) {}

  weight(name: string, ...shape: number[]): Value {
    return this.graph.constant(this.tensors.floats(name, shape), shape);
  }

  /** Looks up rows of a table that stays in its stored format, of which only the pages in use are read. */
  embed(name: string, rows: number, indices: Value): Value {
    const shape = [rows, this.config.width];
    const { format, bytes } = this.tensors.raw(name, shape);
    const type = { F32: DataType.FLOAT, F16: DataType.FLOAT16, BF16: DataType.BFLOAT16 }[format];
    const found = this.graph.op('Gather', [this.graph.constant(bytes, shape, type), indices]);
    return this.graph.op('Cast', [found], { to: DataType.FLOAT });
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
    if (this.precision === 'fp32') return { value: x };
    const { graph } = this;
    const zero = afterGelu ? GELU_ZERO_POINT : 128;
    const largest = graph.op('ReduceMax', [afterGelu ? x : graph.op('Abs', [x])], { axes: [1] });
    const rowScales = graph.op('Max', [
      graph.op('Mul', [largest, graph.scalar(1 / (255 - zero))]),
      graph.scalar(afterGelu ? GELU_FLOOR / zero : 1e-12),
    ]);
    const zeroPoint = graph.constant(Uint8Array.of(zero), [], DataType.UINT8);
    const scales = graph.reshape(rowScales, -1);
    const zeroPoints = graph.op('Expand', [zeroPoint, graph.op('Shape', [scales])]);
    const value = graph.op('QuantizeLinear', [x, scales, zeroPoints], { axis: 0 });
    return { value, rounding: { rowScales, zeroPoint } };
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
      return graph.op('MatMul', [value, graph.constant(weights, [inputs, outputs])]);
    }
    const { weights, scales } = quantize(matrix);
    const product = graph.op('ms.MatMulIntegerToFloat', [
      value,
      graph.constant(weights, [inputs, outputs], DataType.INT8),
      graph.scalar(1),
      graph.vector(scales),
      rounding.zeroPoint,
    ]);
    return graph.op('Mul', [product, rounding.rowScales]);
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
