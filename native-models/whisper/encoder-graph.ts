import { range } from '../../core/numbers.ts';
import type { Value } from '../onnx/graph.ts';
import { AUDIO_POSITIONS } from './config.ts';
import { logMel, WINDOW_SAMPLES } from './features.ts';
import type { Layers } from './layers.ts';

/** `samples` [1, 1, 480000] → `encoded` [1500, width]. */
export function defineEncoder(layers: Layers): void {
  const { graph, config } = layers;
  const { width, melBands, encoder } = config;
  const convolve = (name: string, x: Value, channels: number, stride: number): Value => {
    const parameters = [
      layers.weight(`${name}.weight`, width, channels, 3),
      layers.weight(`${name}.bias`, width),
    ];
    return graph.op('ms.Gelu', [graph.op('Conv', [x, ...parameters], { pads: [1, 1], strides: [stride] })]);
  };

  const features = logMel(graph, graph.input('samples', [1, 1, WINDOW_SAMPLES]), melBands);
  const stem = convolve('encoder.conv2', convolve('encoder.conv1', features, melBands, 1), width, 2);
  let x = graph.op('Add', [
    graph.transpose(graph.reshape(stem, width, AUDIO_POSITIONS), 1, 0),
    layers.weight('encoder.embed_positions.weight', AUDIO_POSITIONS, width),
  ]);
  for (const index of range(encoder.layers)) {
    const layer = `encoder.layers.${index}`;
    x = layers.attention(`${layer}.self_attn`, x, (project) => {
      const parts = (['q', 'k', 'v'] as const).map((part) => graph.reshape(project(part), 1, -1, width));
      return graph.op('ms.MultiHeadAttention', parts, { num_heads: encoder.heads });
    });
    x = layers.feedForward(layer, x, encoder);
  }
  graph.output('encoded', layers.normalize('encoder.layer_norm', x));
}
