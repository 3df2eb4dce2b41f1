import { DataType, type Graph, type Value } from '../onnx/graph.ts';
import type { WhisperConfig } from './config.ts';
import type { Build } from './layers.ts';

/** One of the tensors that a layer keeps for a window. `shape` leaves out [windows, heads]. */
export interface StoredPart {
  readonly name: string;
  readonly type: DataType.FLOAT | DataType.INT8 | DataType.INT32;
  readonly shape: readonly [number, number];
}

/** How a window's keys and values are kept, and how the decoder attends to them. */
export interface CrossAttention {
  readonly parts: readonly StoredPart[];
  /** From keys and values [rows, width] to the parts, in their order. */
  store(graph: Graph, keys: Value, values: Value): Value[];
  /** `queries` and `output` are [windows, heads, tokens, head width]; `weights` ends in the rows instead. */
  attend(graph: Graph, queries: Value, parts: readonly Value[]): { weights: Value; output: Value };
}

export const partName = ({ name }: StoredPart, layer: number): string => `audio_${name}_${layer}`;

/** Queries are rounded to 64 ± 64, so that no pair of products with int8 keys overflows 16 bits. */
const QUERY_ZERO = 64;
const COARSE_LEVELS = 255;
const FINE_LEVELS = 128;

export function crossAttention(
  { width, decoder: { heads } }: WhisperConfig,
  { precision, rows }: Build,
): CrossAttention {
  const headWidth = width / heads;
  const keyShape = [headWidth, rows] as const;
  const valueShape = [rows, headWidth] as const;
  const layOut = (graph: Graph, keys: Value, values: Value): Value[] => [
    graph.reshape(graph.transpose(keys, 1, 0), 1, heads, ...keyShape),
    graph.transpose(graph.reshape(values, 1, rows, heads, headWidth), 0, 2, 1, 3),
  ];
  const temper = (graph: Graph, value: Value): Value =>
    graph.op('Mul', [value, graph.scalar(headWidth ** -0.5)]);

  if (precision !== 'int8') {
    // Keys and values in fp16 never leave the looped graph, so the parts are declared only for fp32.
    const narrow = (graph: Graph, value: Value): Value =>
      precision === 'fp16' ? graph.cast(value, DataType.FLOAT16) : value;
    const times = (graph: Graph, left: Value, stored: Value): Value =>
      toFloats(graph, graph.op('MatMul', [narrow(graph, left), stored]));
    return {
      parts: [
        { name: 'keys', type: DataType.FLOAT, shape: keyShape },
        { name: 'values', type: DataType.FLOAT, shape: valueShape },
      ],
      store: (graph, keys, values) => layOut(graph, narrow(graph, keys), narrow(graph, values)),
      attend(graph, queries, [keys, values]) {
        const weights = graph.op('Softmax', [times(graph, temper(graph, queries), keys)]);
        return { weights, output: times(graph, weights, values) };
      },
    };
  }

  // Reading the keys and values is most of a decoder step, and batching does not share it. In int8 there is a quarter as much.
  return {
    parts: [
      { name: 'keys', type: DataType.INT8, shape: keyShape },
      { name: 'values', type: DataType.INT8, shape: valueShape },
      { name: 'key_offsets', type: DataType.INT32, shape: [1, rows] },
      ...['key_scales', 'value_scales', 'value_centres'].map((name): StoredPart => ({
        name,
        type: DataType.FLOAT,
        shape: [1, headWidth],
      })),
    ],
    store(graph, keys, values) {
      // The keys' centres add the same to every score, so softmax does not miss them.
      const [key, value] = [roundChannels(graph, keys), roundChannels(graph, values)];
      const stored = layOut(graph, key.rounded, value.rounded);
      const zeroQuery = graph.constant(
        new Uint8Array(headWidth).fill(QUERY_ZERO),
        [1, headWidth],
        DataType.UINT8,
      );
      const byHead = [temper(graph, key.scales), value.scales, value.centres].map((row) =>
        graph.reshape(row, 1, heads, 1, headWidth),
      );
      return [...stored, graph.op('MatMulInteger', [zeroQuery, stored[0]]), ...byHead];
    },
    attend(graph, queries, [keys, values, keyOffsets, keyScales, valueScales, valueCentres]) {
      const scaled = graph.op('Mul', [queries, keyScales]);
      const largest = graph.op('ReduceMax', [graph.op('Abs', [scaled])], { axes: [3] });
      const step = graph.op('Max', [
        graph.op('Mul', [largest, graph.scalar(1 / QUERY_ZERO)]),
        graph.scalar(1e-20),
      ]);
      const rounded = toBytes(graph, graph.op('Div', [scaled, step]), 1, QUERY_ZERO);
      // The zero point is subtracted by hand: given to the product, it would rule out the quick one-row kernel.
      const products = graph.op('Sub', [graph.op('MatMulInteger', [rounded, keys]), keyOffsets]);
      const weights = graph.op('Softmax', [graph.op('Mul', [toFloats(graph, products), step])]);
      const output = graph.op('Mul', [weighValues(graph, weights, values), valueScales]);
      return { weights, output: graph.op('Add', [output, valueCentres]) };
    },
  };
}

const toFloats = (graph: Graph, value: Value): Value => graph.cast(value, DataType.FLOAT);

const toBytes = (graph: Graph, value: Value, step: number, zero = 0): Value =>
  graph.op('QuantizeLinear', [
    value,
    graph.scalar(step),
    graph.constant(Uint8Array.of(zero), [], DataType.UINT8),
  ]);

/** Rounds each column of `x` to int8 over its own range. */
function roundChannels(graph: Graph, x: Value): { rounded: Value; scales: Value; centres: Value } {
  const extremes = ['ReduceMax', 'ReduceMin'].map((reduce) => graph.op(reduce, [x], { axes: [0] }));
  const centres = graph.op('Mul', [graph.op('Add', extremes), graph.scalar(0.5)]);
  const scales = graph.op('Max', [
    graph.op('Mul', [graph.op('Sub', extremes), graph.scalar(1 / 254)]),
    graph.scalar(1e-12),
  ]);
  const steps = graph.op('Div', [graph.op('Sub', [x, centres]), scales]);
  const rounded = graph.op('QuantizeLinear', [
    steps,
    graph.scalar(1),
    graph.constant(Int8Array.of(0), [], DataType.INT8),
  ]);
  return { rounded, scales, centres };
}

/**
 * `weights` × `values`. One byte would round the many small weights to nothing, so each is split into a coarse
 * and a fine byte. Coarse bytes sum to at most 255 and fine ones stay within 128: neither product saturates.
 */
function weighValues(graph: Graph, weights: Value, values: Value): Value {
  const step = 1 / COARSE_LEVELS;
  const coarse = toBytes(graph, graph.op('Sub', [weights, graph.scalar(step / 2)]), step);
  const rest = graph.op('Sub', [weights, graph.op('DequantizeLinear', [coarse, graph.scalar(step)])]);
  const both = graph.op('Concat', [coarse, toBytes(graph, rest, step / FINE_LEVELS)], { axis: 2 });
  const [high, low] = graph.split(toFloats(graph, graph.op('MatMulInteger', [both, values])), 2, 2);
  return graph.op('Add', [
    graph.op('Mul', [high, graph.scalar(step)]),
    graph.op('Mul', [low, graph.scalar(step / FINE_LEVELS)]),
  ]);
}
