import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  type GraphProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import { range } from '../../core/numbers.ts';

export { DataType };

/** The name of a tensor in a graph. */
export type Value = string;

/** A bare number is an integer attribute; `{ float }` marks the other kind. */
type Attribute = number | string | readonly number[] | { readonly float: number } | Graph;
type Attributes = Readonly<Record<string, Attribute>>;

export interface Operator {
  readonly type: string;
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
  readonly attributes: Attributes;
}

/** Takes large constants out of the model file, which protobuf limits to 2 GB. */
export interface WeightSink {
  readonly fileName: string;
  /** Stores the bytes and returns their offset in the file. */
  append(bytes: Uint8Array): number;
}

const LARGEST_INLINE_BYTES = 16_384;
const LARGEST_SHARED_BYTES = 64;
const CONTRIB_DOMAIN = 'com.microsoft';

/** Builds an ONNX model node by node. Operators of ONNX Runtime's own are written `ms.Name`. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly shared = new Map<string | undefined, Value>();
  private readonly made: Operator[] = [];
  private valueCount = 0;

  /** A graph with a `parent` is the body of a loop. It sees the parent's values, and keeps its constants there. */
  constructor(
    private readonly weights?: WeightSink,
    private readonly parent?: Graph,
  ) {}

  /** A string in `shape` names a dimension that may differ from run to run. A large graph loads twice as fast without shapes. */
  input(name: string, shape: readonly (number | string)[] | undefined, elemType = DataType.FLOAT): Value {
    const dim = shape?.map((size) => ({
      value:
        typeof size === 'string'
          ? ({ case: 'dimParam', value: size } as const)
          : ({ case: 'dimValue', value: BigInt(size) } as const),
    }));
    this.inputs.push({
      name,
      type: {
        value: { case: 'tensorType', value: { elemType, shape: dim && { dim } } },
      },
    });
    return name;
  }

  output(name: string, value: Value, elemType = DataType.FLOAT): void {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] });
    this.outputs.push({ name, type: { value: { case: 'tensorType', value: { elemType } } } });
  }

  op(type: string, inputs: readonly Value[], attributes: Attributes = {}): Value {
    return this.opWithOutputs(1, type, inputs, attributes)[0];
  }

  opWithOutputs(count: number, type: string, inputs: readonly Value[], attributes: Attributes = {}): Value[] {
    const output = range(count).map(() => this.newValue());
    this.made.push({ type, inputs, outputs: output, attributes });
    this.nodes.push({
      opType: type.replace(/^ms\./, ''),
      domain: type.startsWith('ms.') ? CONTRIB_DOMAIN : '',
      input: [...inputs],
      output,
      attribute: Object.entries(attributes).map(([name, value]) => ({ name, ...encodeAttribute(value) })),
    });
    return output;
  }

  constant(data: ArrayBufferView, shape: readonly number[], dataType = DataType.FLOAT): Value {
    if (this.parent) return this.parent.constant(data, shape, dataType);
    const bytes = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    // Most constants are the same few numbers.
    const key =
      bytes.length <= LARGEST_SHARED_BYTES ? [dataType, shape.join('×'), ...bytes].join() : undefined;
    const known = this.shared.get(key);
    if (known) return known;
    const tensor = { name: this.newValue(), dataType, dims: shape.map(BigInt) };
    if (key) this.shared.set(key, tensor.name);
    if (this.weights && bytes.length > LARGEST_INLINE_BYTES) {
      const place = {
        location: this.weights.fileName,
        offset: this.weights.append(bytes),
        length: bytes.length,
      };
      const externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
      this.constants.push({ ...tensor, dataLocation: DataLocation.EXTERNAL, externalData });
    } else {
      this.constants.push({ ...tensor, rawData: bytes });
    }
    return tensor.name;
  }

  scalar(value: number): Value {
    return this.constant(Float32Array.of(value), []);
  }

  vector(values: Float32Array): Value {
    return this.constant(values, [values.length]);
  }

  ints(...values: number[]): Value {
    return this.constant(BigInt64Array.from(values.map(BigInt)), [values.length], DataType.INT64);
  }

  cast(value: Value, to: DataType): Value {
    return this.op('Cast', [value], { to });
  }

  /** In `shape`, 0 keeps a dimension and -1 takes what is left. */
  reshape(value: Value, ...shape: number[]): Value {
    return this.op('Reshape', [value, this.ints(...shape)]);
  }

  transpose(value: Value, ...perm: number[]): Value {
    return this.op('Transpose', [value], { perm });
  }

  /** Cuts `value` into equal parts along `axis`. */
  split(value: Value, parts: number, axis: number): Value[] {
    return this.opWithOutputs(parts, 'Split', [value], { axis });
  }

  /** The operators so far, in an order in which they can run. */
  get operators(): readonly Operator[] {
    return [...this.made];
  }

  get contents(): MessageInitShape<typeof GraphProtoSchema> {
    return {
      name: 'graph',
      node: this.nodes,
      initializer: this.constants,
      input: this.inputs,
      output: this.outputs,
    };
  }

  serialize(): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 8n,
      producerName: 'tapescript',
      opsetImport: [{ version: 17n }, { domain: CONTRIB_DOMAIN, version: 1n }],
      graph: this.contents,
    });
    return toBinary(ModelProtoSchema, model);
  }

  private newValue(): Value {
    return this.parent?.newValue() ?? `v${this.valueCount++}`;
  }
}

function encodeAttribute(value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { type: AttributeType.STRING, s: Buffer.from(value) };
  if (value instanceof Graph) return { type: AttributeType.GRAPH, g: value.contents };
  if ('float' in value) return { type: AttributeType.FLOAT, f: value.float };
  return { type: AttributeType.INTS, ints: value.map(BigInt) };
}
