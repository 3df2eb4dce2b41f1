import { range } from '../../core/numbers.ts';
import { DataType, Graph, type Value } from '../onnx/graph.ts';
import { crossAttention } from './cross-attention.ts';
import { HIDDEN } from './decoding.ts';
import { audioParts, choose, decoderStep } from './decoder-layers.ts';
import { Layers } from './layers.ts';
import type { Vocabulary } from './vocabulary.ts';

const { BOOL, FLOAT, FLOAT16, INT64 } = DataType;

type Carried = readonly [initial: Value, shape: readonly (number | string)[], type?: DataType];

/**
 * Greedy decoding of a whole batch in one run, as no tensor stays on a GPU from one run to the next.
 *
 * `forced` [positions, windows] holds each window's prompt, and then -1. `penalties` and `transitions`
 * [states, vocabulary] are a `PenaltyTable`. The outputs are by step and window, but for `logits`, which
 * are those after the start token.
 */
export function defineLoopedDecoder(outer: Layers, vocabulary: Vocabulary): void {
  const { graph, config, build } = outer;
  const { width, decoder, vocabularySize } = config;
  const headWidth = width / decoder.heads;
  const forced = graph.input('forced', [config.textPositions, 'windows'], INT64);
  const penalties = graph.input('penalties', ['states', vocabularySize]);
  const transitions = graph.reshape(
    graph.input('transitions', ['states', vocabularySize], DataType.INT32),
    -1,
  );
  const audio = audioOfWindows(outer, graph.input('encoded', ['windows', build.rows, width]));

  const windows = graph.op('Shape', [forced], { start: 1 });
  const forEach = (value: Value, ...shape: number[]): Value =>
    graph.op('Expand', [value, graph.op('Concat', [windows, graph.ints(...shape)], { axis: 0 })]);
  const [zero, none] = [graph.scalar(0), forEach(graph.ints(0), 1)];
  // The cache begins with one hidden position, as not every device multiplies empty matrices.
  const emptyCache = forEach(zero, decoder.heads, 1, headWidth);
  const carried: Carried[] = [
    [none, ['windows', 1], INT64],
    [none, ['windows', 1], INT64],
    [forEach(graph.scalar(1), 1), ['windows', 1]],
    [forEach(zero, vocabularySize), ['windows', vocabularySize]],
    [graph.constant(Float32Array.of(HIDDEN, 0), [1, 1, 1, 2]), [1, 1, 1, 'visible']],
    ...range(2 * decoder.layers).map((): Carried => [
      emptyCache,
      ['windows', decoder.heads, 'cached', headWidth],
    ]),
  ];

  const body = new Graph(undefined, graph);
  const layers = new Layers(body, outer.tensors, config, build);
  const step = body.input('step', [], INT64);
  body.input('goes_on', [], BOOL);
  const [chosen, lastState, wasAlive, lastLogits, mask, ...textCache] = carried.map(
    ([, shape, type], index) => body.input(`carried_${index}`, shape, type),
  );
  const given = body.reshape(body.op('Gather', [forced, step]), -1, 1);
  const isFree = body.op('Less', [given, body.ints(0)]);
  const tokens = body.op('Where', [isFree, chosen, given]);
  const is = (token: number): Value => body.op('Equal', [tokens, body.ints(token)]);
  const moved = body.op('Gather', [
    transitions,
    body.op('Add', [body.op('Mul', [lastState, body.ints(vocabularySize)]), tokens]),
  ]);
  const state = body.op('Where', [isFree, body.cast(moved, INT64), none]);
  const alive = body.op('Where', [is(vocabulary.endOfText), zero, wasAlive]);

  const { logits, newCache, splitHeads, attention } = decoderStep(layers, {
    tokens,
    positions: step,
    mask,
    textCache,
    audio,
  });
  const own = body.op('Gather', [penalties, body.reshape(state, -1)]);
  const { choices, merits, logProbabilities } = choose(
    layers,
    logits,
    vocabulary.suppressed(vocabularySize),
    own,
    body.ints(1),
  );
  const next = [
    choices,
    state,
    alive,
    body.op('Where', [is(vocabulary.startOfTranscript), logits, lastLogits]),
    body.op('Pad', [mask, body.ints(0, 0, 0, 0, 0, 0, 0, 1)]),
    ...textCache.map((cached, index) =>
      body.op('Concat', [cached, splitHeads(newCache[index])], { axis: 2 }),
    ),
  ];
  const records = { choices, merits, log_probabilities: logProbabilities, attention };
  const typeOf = (name: string): DataType => (name === 'choices' ? INT64 : FLOAT);
  body.output(
    'is_unfinished',
    body.op('Greater', [body.op('ReduceMax', [alive], { keepdims: 0 }), zero]),
    BOOL,
  );
  next.forEach((value, index) => body.output(`next_${index}`, value, carried[index][2]));
  for (const [name, value] of Object.entries(records)) body.output(`step_${name}`, value, typeOf(name));

  const [most, always] = [
    graph.reshape(graph.ints(config.textPositions)),
    graph.constant(Uint8Array.of(1), [], BOOL),
  ];
  const results = graph.opWithOutputs(
    next.length + 4,
    'Loop',
    [most, always, ...carried.map(([initial]) => initial)],
    { body },
  );
  graph.output('logits', results[3]);
  Object.keys(records).forEach((name, index) =>
    graph.output(name, results[next.length + index], typeOf(name)),
  );
}

/** Each layer's parts for all windows, made one window at a time, which bounds the memory between them. */
function audioOfWindows({ graph, tensors, config, build }: Layers, encoded: Value): Value[][] {
  const { parts } = crossAttention(config, build);
  const body = new Graph(undefined, graph);
  const window = body.op('Gather', [encoded, body.input('window', [], INT64)]);
  body.output('has_more', body.input('had_more', [], BOOL), BOOL);
  const stored = audioParts(new Layers(body, tensors, config, build), window).flat();
  stored.forEach((value, index) => {
    const type = build.precision === 'fp16' ? FLOAT16 : parts[index % parts.length].type;
    body.output(`part_${index}`, body.op('Squeeze', [value, body.ints(0)]), type);
  });
  const count = graph.reshape(graph.op('Shape', [encoded], { end: 1 }));
  const stacked = graph.opWithOutputs(
    stored.length,
    'Loop',
    [count, graph.constant(Uint8Array.of(1), [], BOOL)],
    { body },
  );
  return range(config.decoder.layers).map((layer) =>
    stacked.slice(layer * parts.length, (layer + 1) * parts.length),
  );
}
