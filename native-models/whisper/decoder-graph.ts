import { range } from '../../core/numbers.ts';
import { DataType, type Value } from '../onnx/graph.ts';
import { AUDIO_POSITIONS } from './config.ts';
import { crossAttention, partName } from './cross-attention.ts';
import type { Layers } from './layers.ts';
import { textCacheNames } from './text-cache.ts';

/** `encoded` [1500, width] → what each layer of the decoder attends to. */
export function defineAudioCache(layers: Layers): void {
  const { graph, config } = layers;
  const cross = crossAttention(config, layers.precision);
  const encoded = layers.operand(graph.input('encoded', [AUDIO_POSITIONS, config.width]));
  for (const layer of range(config.decoder.layers)) {
    const project = (part: string): Value =>
      layers.project(`decoder.layers.${layer}.encoder_attn.${part}_proj`, encoded);
    const stored = cross.store(graph, project('k'), project('v'));
    cross.parts.forEach((part, index) => {
      graph.output(partName(part, layer), stored[index], part.type);
    });
  }
}

/**
 * One step for a batch of windows, each with the same number of new tokens. `mask` says which cached and new
 * tokens each of those may see, so one graph serves a prompt, a greedy step and all beams of a search.
 *
 * Outputs, by window and token: `new_cache`, the keys and values to append; `attention`, of the alignment
 * heads; `logits`; and `choices`, the best tokens outside `suppressed`, with their `log_probabilities` and
 * their `merits`, which are those plus the caller's `penalties`.
 */
export function defineDecoder(layers: Layers, suppressed: readonly number[]): void {
  const { graph, config, tensors } = layers;
  const { width, decoder, vocabularySize } = config;
  const headWidth = width / decoder.heads;
  const tokens = graph.input('tokens', ['windows', 'tokens'], DataType.INT64);
  const positions = graph.input('positions', ['windows', 'tokens'], DataType.INT64);
  const mask = graph.input('mask', ['windows', 1, 'tokens', 'visible']);
  const textCache = textCacheNames(config).map((name) =>
    graph.input(name, ['windows', decoder.heads, 'cached', headWidth]),
  );
  const cross = crossAttention(config, layers.precision);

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
      const stored = cross.parts.map((part) =>
        graph.input(partName(part, index), ['windows', decoder.heads, ...part.shape], part.type),
      );
      const { weights, output } = cross.attend(graph, splitHeads(project('q')), stored);
      const heads = config.alignmentHeads.filter((head) => head.layer === index).map(({ head }) => head);
      if (heads.length > 0) alignment.push(graph.op('Gather', [weights, graph.ints(...heads)], { axis: 1 }));
      return swapHeadsAndTokens(output);
    });
    x = layers.feedForward(layer, x, decoder);
  }

  const final = layers.operand(layers.normalize('decoder.layer_norm', x));
  const outputLayer = tensors.has('proj_out.weight') ? 'proj_out' : 'decoder.embed_tokens';
  const logits = layers.multiply(outputLayer, final, vocabularySize);
  const suppression = new Float32Array(vocabularySize);
  for (const token of suppressed) suppression[token] = -1e9;
  const allowed = graph.op('LogSoftmax', [graph.op('Add', [logits, graph.vector(suppression)])]);
  const choiceCount = graph.input('choice_count', [1], DataType.INT64);
  const penalised = graph.op('Add', [allowed, graph.input('penalties', ['rows', vocabularySize])]);
  const [merits, choices] = graph.opWithOutputs(2, 'TopK', [penalised, choiceCount]);

  graph.output('new_cache', graph.op('Concat', newCache, { axis: 1 }));
  graph.output('attention', swapHeadsAndTokens(graph.op('Concat', alignment, { axis: 1 })));
  graph.output('logits', logits);
  graph.output('choices', choices, DataType.INT64);
  graph.output('log_probabilities', graph.op('GatherElements', [allowed, choices], { axis: 1 }));
  graph.output('merits', merits);
}
