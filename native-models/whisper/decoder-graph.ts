import { range } from '../../core/numbers.ts';
import { DataType } from '../onnx/graph.ts';
import { crossAttention, partName } from './cross-attention.ts';
import { audioParts, choose, decoderStep } from './decoder-layers.ts';
import type { Layers } from './layers.ts';
import { textCacheNames } from './text-cache.ts';

/** `encoded` [rows, width] → what each layer of the decoder attends to. */
export function defineAudioCache(layers: Layers): void {
  const { graph, config, build } = layers;
  audioParts(layers, graph.input('encoded', [build.rows, config.width])).forEach((stored, layer) => {
    crossAttention(config, build).parts.forEach((part, index) =>
      graph.output(partName(part, layer), stored[index], part.type),
    );
  });
}

/** One step in each run. The mask lets one graph serve a prompt, a greedy step and all beams of a search. */
export function defineDecoder(layers: Layers, suppressed: readonly number[]): void {
  const { graph, config, build } = layers;
  const { decoder, vocabularySize } = config;
  const { logits, newCache, attention } = decoderStep(layers, {
    tokens: graph.input('tokens', undefined, DataType.INT64),
    positions: graph.input('positions', undefined, DataType.INT64),
    mask: graph.input('mask', undefined),
    textCache: textCacheNames(config).map((name) => graph.input(name, undefined)),
    audio: range(decoder.layers).map((layer) =>
      crossAttention(config, build).parts.map((part) =>
        graph.input(partName(part, layer), undefined, part.type),
      ),
    ),
  });
  const [penalties, count] = [
    graph.input('penalties', ['rows', vocabularySize]),
    graph.input('choice_count', [1], DataType.INT64),
  ];
  const { choices, merits, logProbabilities } = choose(layers, logits, suppressed, penalties, count);
  graph.output('new_cache', graph.op('Concat', newCache, { axis: 1 }));
  graph.output('attention', attention);
  graph.output('logits', logits);
  graph.output('choices', choices, DataType.INT64);
  graph.output('log_probabilities', logProbabilities);
  graph.output('merits', merits);
}
