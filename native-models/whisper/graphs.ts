import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Tensors, weightFiles } from '../checkpoint/safetensors.ts';
import { writeGraph } from '../onnx/graph-file.ts';
import { readConfig, type WhisperConfig } from './config.ts';
import { defineAudioCache, defineDecoder } from './decoder-graph.ts';
import { defineEncoder } from './encoder-graph.ts';
import { Layers, type Build } from './layers.ts';
import { defineLoopedDecoder } from './looped-graph.ts';
import { Vocabulary } from './vocabulary.ts';

/** Raise this with any change to what the graphs hold, so that cached ones are built anew. */
const GRAPH_VERSION = 8;

export interface Checkpoint {
  readonly folder: string;
  readonly config: WhisperConfig;
  readonly vocabulary: Vocabulary;
}

export function openCheckpoint(folder: string): Checkpoint {
  return { folder, config: readConfig(folder), vocabulary: new Vocabulary(folder) };
}

/** Changes when the checkpoint's files do. Sizes and times stand in for gigabytes of content. */
export function graphsVersion({ folder, config }: Checkpoint): string {
  const files = [
    ...weightFiles(folder),
    ...['tokenizer.json', 'vocab.json'].map((name) => join(folder, name)),
  ];
  const stamps = files.filter(existsSync).map((file) => [statSync(file).size, statSync(file).mtimeMs]);
  return JSON.stringify([GRAPH_VERSION, config, stamps]);
}

const DEFINITIONS = {
  encoder: defineEncoder,
  'audio-cache': defineAudioCache,
  decoder: (layers, vocabulary) => defineDecoder(layers, vocabulary.suppressed(layers.config.vocabularySize)),
  'looped-decoder': defineLoopedDecoder,
} satisfies Record<string, (layers: Layers, vocabulary: Vocabulary) => void>;

export type GraphName = keyof typeof DEFINITIONS;

export function buildGraph(
  { folder, config, vocabulary }: Checkpoint,
  name: GraphName,
  build: Build,
  target: string,
): void {
  writeGraph(target, name, (graph) =>
    DEFINITIONS[name](new Layers(graph, new Tensors(folder), config, build), vocabulary),
  );
}
