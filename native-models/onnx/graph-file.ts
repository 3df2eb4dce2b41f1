import { appendFileSync, closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Graph } from './graph.ts';

/** ONNX Runtime maps weights into memory, and its kernels expect them aligned. */
const ALIGNMENT = 4096;

export const graphPath = (folder: string, name: string): string => join(folder, `${name}.onnx`);

/** Writes a graph into `folder`. Weights stream to a file beside it, so only one is in memory at a time. */
export function writeGraph(folder: string, name: string, define: (graph: Graph) => void): void {
  const fileName = `${name}.weights`;
  const file = openSync(join(folder, fileName), 'w');
  let size = 0;
  try {
    const graph = new Graph({
      fileName,
      append(bytes) {
        const offset = size;
        size += Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT;
        appendFileSync(file, bytes);
        appendFileSync(file, new Uint8Array(size - offset - bytes.length));
        return offset;
      },
    });
    define(graph);
    fsyncSync(file);
    writeFileSync(graphPath(folder, name), graph.serialize(), { flush: true });
  } finally {
    closeSync(file);
  }
}
