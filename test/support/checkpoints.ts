import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildGraph, openCheckpoint } from '../../native-models/whisper/graphs.ts';
import { Whisper } from '../../native-models/whisper/whisper.ts';
import { newFolder, TINY } from './paths.ts';

export const CPU = { device: 'cpu', threads: 2 } as const;

const built = new Map();

export function loadWhisper(
  folder,
  { precision = 'int8', beams = 1, batchBytes = 1e9, threads = 2, isLooped = false } = {},
) {
  const checkpoint = openCheckpoint(folder);
  const folderOf = (name, build) => {
    const key = JSON.stringify([folder, name, build]);
    if (!built.has(key)) buildGraph(checkpoint, name, build, built.set(key, newFolder()).get(key));
    return built.get(key);
  };
  return Whisper.load(checkpoint, {
    folderOf,
    precision,
    beams,
    batchBytes,
    isLooped,
    compute: { ...CPU, threads },
  });
}

/** whisper-tiny in memory, to be changed and saved in another layout. */
export function readTiny() {
  const json = (name) => JSON.parse(readFileSync(join(TINY, name), 'utf8'));
  const file = readFileSync(join(TINY, 'model.safetensors'));
  const start = 8 + Number(file.readBigUInt64LE());
  const header = Object.entries(JSON.parse(file.toString('utf8', 8, start))).filter(
    ([name]) => name !== '__metadata__',
  );
  const tensors = Object.fromEntries(
    header.map(([name, { shape, data_offsets: offsets }]) => {
      const values = new Float32Array(
        Uint8Array.prototype.slice.call(file, start + offsets[0], start + offsets[1]).buffer,
      );
      return [name, { shape, values }];
    }),
  );
  const files = Object.fromEntries(
    ['config.json', 'generation_config.json', 'tokenizer.json'].map((name) => [name, json(name)]),
  );
  return { tensors, files };
}

const NARROW = {
  F32: (values) => values,
  BF16: (values) => new Uint16Array(new Uint32Array(values.buffer).map((bits) => (bits + 0x8000) >>> 16)),
  F16: (values) =>
    new Uint16Array(
      new Uint32Array(values.buffer).map((bits, index) => {
        const size = Math.abs(values[index]);
        const magnitude =
          size < 2 ** -14 ? Math.round(size * 2 ** 24) : ((bits & 0x7fffffff) - (112 << 23) + 0x1000) >> 13;
        return ((bits >>> 16) & 0x8000) | magnitude;
      }),
    ),
};

export function safetensors(entries, dtype = 'F32') {
  let offset = 0;
  const data = entries.map(([, { values }]) => Buffer.from(NARROW[dtype](values).buffer));
  const header = entries.map(([name, { shape }], index) => [
    name,
    { dtype, shape, data_offsets: [offset, (offset += data[index].length)] },
  ]);
  const json = Buffer.from(JSON.stringify(Object.fromEntries(header)));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

export function saveCheckpoint({ tensors, files }, { dtype = 'F32', shards = 1 } = {}) {
  const folder = newFolder();
  const entries = Object.entries(tensors);
  const fileOf = (index) =>
    shards === 1 ? 'model.safetensors' : `model-0000${(index % shards) + 1}-of-0000${shards}.safetensors`;
  for (let shard = 0; shard < shards; shard++) {
    writeFileSync(
      join(folder, fileOf(shard)),
      safetensors(
        entries.filter((_, index) => index % shards === shard),
        dtype,
      ),
    );
  }
  const index = { weight_map: Object.fromEntries(entries.map(([name], place) => [name, fileOf(place)])) };
  for (const [name, content] of Object.entries(
    shards > 1 ? { ...files, 'model.safetensors.index.json': index } : files,
  )) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}
