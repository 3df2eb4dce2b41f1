import { range } from '../../core/numbers.ts';
import type { Value } from '../onnx/graph.ts';
import { crossAttention } from './cross-attention.ts';
import type { Layers } from './layers.ts';

/** From one window's `encoded` [rows, width] to the parts that each layer of the decoder attends to. */
export function audioParts(layers: Layers, encoded: Value): Value[][] {
  const { graph, config } = layers;
  const operand = layers.operand(encoded);
  return range(config.decoder.layers).map((layer) => {
    const project = (part: string): Value =>
      layers.project(`decoder.layers.${layer}.encoder_attn.${part}_proj`, operand);
    return crossAttention(config, layers.build).store(graph, project('k'), project('v'));
  });
}

export interface StepInputs {
  /** [windows, tokens] */
  readonly tokens: Value;
  readonly positions: Value;
  /** Which cached and new tokens each new one may see: [windows, 1, tokens, cached + tokens]. */
  readonly mask: Value;
  /** Keys and values for each layer in turn: [windows, heads, cached, head width]. */
  readonly textCache: readonly Value[];
  readonly audio: readonly (readonly Value[])[];
}

/** One step for a batch of windows. The results have a row for each window's token; `attention` is the alignment heads'. */
export function decoderStep(layers: Layers, { tokens, positions, mask, textCache, audio }: StepInputs) {
  const { graph, config, tensors } = layers;
  const { width, decoder, vocabularySize } = config;
  const headWidth = width / decoder.heads;
  const cross = crossAttention(config, layers.build);
  const shape = (...parts: Value[]): Value => graph.op('Concat', parts, { axis: 0 });
  const headsShape = shape(graph.op('Shape', [tokens]), graph.ints(decoder.heads, headWidth));
  const cachedAndNew = shape(
    graph.op('Shape', [textCache[0]], { start: 2, end: 3 }),
    graph.op('Shape', [tokens], { start: 1 }),
  );
  const swapHeadsAndTokens = (value: Value): Value => graph.transpose(value, 0, 2, 1, 3);
  const splitHeads = (rows: Value): Value => swapHeadsAndTokens(graph.op('Reshape', [rows, headsShape]));
  const score = (queries: Value, keys: Value): Value =>
    graph.op('ms.FusedMatMul', [queries, keys], { transB: 1, alpha: { float: headWidth ** -0.5 } });

  const embedded = graph.op('Add', [
    layers.embed('decoder.embed_tokens.weight', vocabularySize, tokens),
    layers.embed('decoder.embed_positions.weight', config.textPositions, positions),
  ]);
  let x = graph.reshape(embedded, -1, width);
  const newCache: Value[] = [];
  const alignment: Value[] = [];
  for (const index of range(decoder.layers)) {
    const layer = `decoder.layers.${index}`;
    x = layers.attention(`${layer}.self_attn`, x, (project) => {
      const [queries, keys, values] = [project('q'), project('k'), project('v')];
      newCache.push(keys, values);
      // Cached and new tokens are scored apart, which saves copying the cache at every step.
      const byHead = splitHeads(queries);
      const scores = [score(byHead, textCache[2 * index]), score(byHead, splitHeads(keys))];
      const weights = graph.op('Softmax', [graph.op('Add', [graph.op('Concat', scores, { axis: 3 }), mask])]);
      const [onCached, onNew] = graph.opWithOutputs(2, 'Split', [weights, cachedAndNew], { axis: 3 });
      const fromCached = graph.op('MatMul', [onCached, textCache[2 * index + 1]]);
      return swapHeadsAndTokens(
        graph.op('Add', [fromCached, graph.op('MatMul', [onNew, splitHeads(values)])]),
      );
    });
    x = layers.attention(`${layer}.encoder_attn`, x, (project) => {
      const { weights, output } = cross.attend(graph, splitHeads(project('q')), audio[index]);
      const heads = config.alignmentHeads.filter((head) => head.layer === index).map(({ head }) => head);
      if (heads.length > 0) alignment.push(graph.op('Gather', [weights, graph.ints(...heads)], { axis: 1 }));
      return swapHeadsAndTokens(output);
    });
    x = layers.feedForward(layer, x, decoder);
  }

  const final = layers.operand(layers.normalize('decoder.layer_norm', x));
  const logits = layers.multiply(
    tensors.has('proj_out.weight') ? 'proj_out' : 'decoder.embed_tokens',
    final,
    vocabularySize,
  );
  return {
    logits,
    newCache,
    splitHeads,
    attention: swapHeadsAndTokens(graph.op('Concat', alignment, { axis: 1 })),
  };
}

/** The `count` best tokens outside `suppressed`. Their `merits` are their log probabilities plus the `penalties`. */
export function choose(
  { graph, config }: Layers,
  logits: Value,
  suppressed: readonly number[],
  penalties: Value,
  count: Value,
) {
  const suppression = new Float32Array(config.vocabularySize);
  for (const token of suppressed) suppression[token] = -1e9;
  const allowed = graph.op('LogSoftmax', [graph.op('Add', [logits, graph.vector(suppression)])]);
  const [merits, choices] = graph.opWithOutputs(2, 'TopK', [graph.op('Add', [allowed, penalties]), count]);
  return { choices, merits, logProbabilities: graph.op('GatherElements', [allowed, choices], { axis: 1 }) };
}
