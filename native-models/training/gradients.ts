import { DataType, type Graph, type Operator, type Value } from '../onnx/graph.ts';

/** From the gradient of an operator's output, a way to each input's. Only those that are needed are made. */
type Rule = (graph: Graph, gradient: Value, operator: Operator) => ((() => Value) | undefined)[];

const shapeOf = (graph: Graph, value: Value): Value => graph.op('Shape', [value]);
const times = (graph: Graph, a: Value, b: Value): Value => graph.op('Mul', [a, b]);
const zerosLike = (graph: Graph, value: Value): Value =>
  graph.op('Expand', [graph.scalar(0), shapeOf(graph, value)]);
const product = (graph: Graph, a: Value, b: Value, transA: number, transB: number, alpha = 1): Value =>
  graph.op('ms.FusedMatMul', [a, b], { transA, transB, alpha: { float: alpha } });

function throughSoftmax(graph: Graph, gradient: Value, weights: Value): Value {
  const expected = graph.op('ReduceSum', [times(graph, gradient, weights), graph.ints(-1)]);
  return times(graph, weights, graph.op('Sub', [gradient, expected]));
}

/** They cover the operators as the layers use them: a value that depends on a parameter is never broadcast. */
const RULES: Partial<Record<string, Rule>> = {
  Add: (_, gradient) => [() => gradient, () => gradient],
  Cast: (_, gradient) => [() => gradient],
  Mul: (graph, gradient, { inputs: [a, b] }) => [
    () => times(graph, gradient, b),
    () => times(graph, gradient, a),
  ],
  Reshape: (graph, gradient, { inputs: [x] }) => [() => graph.op('Reshape', [gradient, shapeOf(graph, x)])],
  Transpose(graph, gradient, { attributes }) {
    const order = attributes.perm as number[];
    return [() => graph.transpose(gradient, ...order.map((_, axis) => order.indexOf(axis)))];
  },
  MatMul: (graph, gradient, { inputs: [a, b] }) => [
    () => product(graph, gradient, b, 0, 1),
    () => product(graph, a, gradient, 1, 0),
  ],
  /** With its second side transposed. */
  'ms.FusedMatMul'(graph, gradient, { inputs: [a, b], attributes }) {
    const { float: alpha } = attributes.alpha as { float: number };
    return [() => product(graph, gradient, b, 0, 0, alpha), () => product(graph, gradient, a, 1, 0, alpha)];
  },
  Gemm: (graph, gradient, { inputs: [x, weights] }) => [
    () => product(graph, gradient, weights, 0, 1),
    () => product(graph, x, gradient, 1, 0),
    () => graph.op('ReduceSum', [gradient, graph.ints(0)], { keepdims: 0 }),
  ],
  Softmax: (graph, gradient, { outputs: [weights] }) => [() => throughSoftmax(graph, gradient, weights)],
  LeakyRelu: (graph, gradient, { inputs: [x] }) => [
    () =>
      graph.op('Where', [
        graph.op('Less', [x, graph.scalar(0)]),
        times(graph, gradient, graph.scalar(0.01)),
        gradient,
      ]),
  ],
  Concat(graph, gradient, { inputs, attributes }) {
    const axis = attributes.axis as number;
    const sizes = graph.op(
      'Concat',
      inputs.map((x) => graph.op('Shape', [x], { start: axis, end: axis + 1 })),
      { axis: 0 },
    );
    return graph.opWithOutputs(inputs.length, 'Split', [gradient, sizes], { axis }).map((part) => () => part);
  },
  /** Of rows. */
  Gather: (graph, gradient, { inputs: [x, rows] }) => [
    () => {
      const places = graph.op('Expand', [graph.reshape(rows, -1, 1), shapeOf(graph, gradient)]);
      return graph.op('ScatterElements', [zerosLike(graph, x), places, gradient], { reduction: 'add' });
    },
  ],
  LayerNormalization: (graph, gradient, { inputs: [x, gain], attributes }) => [
    () => {
      const mean = (value: Value): Value => graph.op('ReduceMean', [value], { axes: [-1] });
      const centred = graph.op('Sub', [x, mean(x)]);
      const epsilon = graph.scalar((attributes.epsilon as { float: number }).float);
      const spread = graph.op('Sqrt', [graph.op('Add', [mean(times(graph, centred, centred)), epsilon])]);
      const [unit, scaled] = [graph.op('Div', [centred, spread]), times(graph, gradient, gain)];
      const along = graph.op('Add', [times(graph, unit, mean(times(graph, scaled, unit))), mean(scaled)]);
      return graph.op('Div', [graph.op('Sub', [scaled, along]), spread]);
    },
  ],
  'ms.BiasGelu': (graph, gradient, { inputs }) => [
    () => {
      const half = times(graph, graph.op('Add', inputs), graph.scalar(Math.SQRT1_2));
      const bell = times(graph, half, graph.op('Exp', [graph.op('Neg', [times(graph, half, half)])]));
      const slope = graph.op('Add', [
        graph.op('Erf', [half]),
        times(graph, bell, graph.scalar(2 / Math.sqrt(Math.PI))),
      ]);
      return times(
        graph,
        gradient,
        times(graph, graph.op('Add', [slope, graph.scalar(1)]), graph.scalar(0.5)),
      );
    },
  ],
  /** The weights are made again here, as keeping them for every layer would take gigabytes. */
  'ms.MultiHeadAttention'(graph, gradient, { inputs, outputs, attributes }) {
    const byHead = (x: Value): Value =>
      graph.transpose(graph.reshape(x, 1, 0, attributes.num_heads as number, -1), 0, 2, 1, 3);
    const joined = (x: Value): Value => graph.reshape(graph.transpose(x, 0, 2, 1, 3), 1, 0, -1);
    const [queries, keys, values, output, onOutput] = [...inputs, outputs[0], gradient].map(byHead);
    const temper = graph.op('Sqrt', [
      graph.cast(graph.op('Shape', [onOutput], { start: 3 }), DataType.FLOAT),
    ]);
    const tempered = (x: Value): Value => graph.op('Div', [x, temper]);
    const weights = graph.op('Softmax', [product(graph, tempered(queries), keys, 0, 1)]);
    const expected = graph.op('ReduceSum', [times(graph, onOutput, output), graph.ints(-1)]);
    const onScores = times(
      graph,
      weights,
      graph.op('Sub', [product(graph, onOutput, values, 0, 1), expected]),
    );
    return [
      () => joined(tempered(product(graph, onScores, keys, 0, 0))),
      () => joined(tempered(product(graph, onScores, queries, 1, 0))),
      () => joined(product(graph, weights, onOutput, 1, 0)),
    ];
  },
};

/** These give whole numbers, through which nothing flows back. */
const COUNTING = ['Shape', 'TopK'];

/** Adds the backward pass to `graph`: from the gradient of one value to those of the `parameters`. */
export function gradientsOf(
  graph: Graph,
  seed: { value: Value; gradient: Value },
  parameters: readonly Value[],
): Value[] {
  const { operators } = graph;
  const dependent = new Set(parameters);
  for (const { type, inputs, outputs } of operators)
    if (!COUNTING.includes(type) && inputs.some((input) => dependent.has(input)))
      for (const output of outputs) dependent.add(output);
  const gradients = new Map([[seed.value, seed.gradient]]);
  for (const operator of operators.toReversed()) {
    const { type, inputs, outputs, attributes } = operator;
    const gradient = outputs.map((output) => gradients.get(output)).find(Boolean);
    if (gradient === undefined) continue;
    const whole = (): Value =>
      graph.op(
        'Concat',
        outputs.map((output) => gradients.get(output) ?? zerosLike(graph, output)),
        attributes,
      );
    const ways = type === 'Split' ? [whole] : (RULES[type]?.(graph, gradient, operator) ?? []);
    inputs.forEach((input, index) => {
      if (!dependent.has(input)) return;
      const [own, others] = [ways.at(index)?.(), gradients.get(input)];
      if (own === undefined) throw new Error(`${type} has no gradient for its input ${index}.`);
      gradients.set(input, others === undefined ? own : graph.op('Add', [others, own]));
    });
  }
  return parameters.map((parameter) => gradients.get(parameter) ?? zerosLike(graph, parameter));
}

/**
 * Ends a graph with the cross-entropy of `logits` against the input `targets`, whose rows hold each class's weight.
 * Its outputs are `loss`, `log_probabilities`, and `gradient NAME` for each parameter.
 */
export function defineLoss(graph: Graph, logits: Value, parameters: readonly Value[]): void {
  const targets = graph.input('targets', ['rows', 'classes']);
  const logProbabilities = graph.op('LogSoftmax', [logits]);
  const weighted = times(
    graph,
    graph.op('Exp', [logProbabilities]),
    graph.op('ReduceSum', [targets, graph.ints(1)]),
  );
  const gradients = gradientsOf(
    graph,
    { value: logits, gradient: graph.op('Sub', [weighted, targets]) },
    parameters,
  );
  graph.output('loss', graph.op('Neg', [graph.op('ReduceSum', [times(graph, targets, logProbabilities)])]));
  graph.output('log_probabilities', logProbabilities);
  parameters.forEach((name, index) => graph.output(`gradient ${name}`, gradients[index]));
}
