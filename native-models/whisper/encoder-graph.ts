import { range } from '../../core/numbers.ts';
import { mergeFrames } from './frames.ts';
import { DataType, type Value } from '../onnx/graph.ts';
import { AUDIO_POSITIONS } from './config.ts';
import { logMel, WINDOW_SAMPLES } from './features.ts';
import type { Layers } from './layers.ts';

/** `samples` [1, 1, 480000] and the `frames` to keep → `encoded` [rows, width], and the frame that each row `starts` at. */
export function defineEncoder(layers: Layers): void {
  const { encoded, starts } = encode(layers);
  layers.graph.output('encoded', encoded);
  layers.graph.output('starts', starts, DataType.INT64);
}

export function encode(layers: Layers): { encoded: Value; starts: Value } {
  const { graph, config, build } = layers;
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
  let starts = graph.input('frames', undefined, DataType.INT64);
  const [early, late] = ['early', 'late'].map((name) => graph.input(name, undefined, DataType.INT64));
  const mergingLayer = build.rows < AUDIO_POSITIONS ? Math.ceil(encoder.layers / 6) : undefined;
  x = graph.op('Gather', [x, starts]);
  for (const index of range(encoder.layers)) {
    const layer = `encoder.layers.${index}`;
    if (index === mergingLayer) {
      const fewer = mergeFrames(graph, x, layers.normalize(`${layer}.self_attn_layer_norm`, x), build.rows);
      [x, starts] = [fewer.merged, graph.op('Gather', [starts, fewer.starts])];
    }
    x = encoderLayer(
      layers,
      layer,
      x,
      mergingLayer === undefined ? undefined : index < mergingLayer ? early : late,
    );
  }
  return { encoded: graph.op('Gather', [layers.normalize('encoder.layer_norm', x), late]), starts };
}

/** `seen` lists the rows that attention sees, if not each once. */
export function encoderLayer(layers: Layers, layer: string, x: Value, seen?: Value): Value {
  const { graph, config } = layers;
  const attended = layers.attention(`${layer}.self_attn`, x, (project) => {
    const parts = (['q', 'k', 'v'] as const).map((part) =>
      graph.reshape(
        seen && part !== 'q' ? graph.op('Gather', [project(part), seen]) : project(part),
        1,
        -1,
        config.width,
      ),
    );
    return layers.inProductPrecision(parts, (all) =>
      graph.op('ms.MultiHeadAttention', all, { num_heads: config.encoder.heads }),
    );
  });
  return layers.feedForward(layer, attended, config.encoder);
}
