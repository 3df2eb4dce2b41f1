import { appendFileSync, writeFileSync, closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { parseJson, readJsonIfPresent } from './json-file.ts';

const BYTES_PER_VALUE = { F32: 4, F16: 2, BF16: 2 };
export type FloatFormat = keyof typeof BYTES_PER_VALUE;

/** The format's own limit. */
const LARGEST_HEADER_BYTES = 100_000_000;

const size = z.int().nonnegative();
const headerSchema = z
  .object({ __metadata__: z.unknown().optional() })
  .catchall(z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) }));
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

interface Entry {
  /** Its name in the file. */
  readonly stored: string;
  readonly path: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly position: number;
  readonly length: number;
}

/** The weight files of a Hugging Face checkpoint folder: one, or the shards that its index names. */
export function weightFiles(folder: string): string[] {
  const single = join(folder, 'model.safetensors');
  if (existsSync(single)) return [single];
  const index = readJsonIfPresent(`${single}.index.json`, indexSchema);
  if (!index)
    throw new UserError(`${folder} has no model.safetensors; only safetensors weights can be read.`);
  const shards = [...new Set(Object.values(index.weight_map))].map((name) => join(folder, basename(name)));
  const missing = shards.find((shard) => !existsSync(shard));
  if (missing) throw new UserError(`${missing} is missing from the checkpoint.`);
  return shards;
}

/** The tensors of a checkpoint, read from disk one at a time. Names leave out the `model.` prefix. */
export class Tensors {
  private readonly entries: ReadonlyMap<string, Entry>;

  constructor(private readonly folder: string) {
    this.entries = new Map(weightFiles(folder).flatMap(readHeader));
  }

  /** Writes them all as one file. Those that `change` gives anew are stored in fp32, as rounding would undo small changes. */
  writeTo(path: string, changes: ReadonlyMap<string, (values: Float32Array) => Float32Array>): void {
    let offset = 0;
    const header = [...this.entries].map(([name, { stored, dtype, shape, length }]) => {
      const size = changes.has(name) ? shape.reduce((total, side) => total * side, 4) : length;
      return [
        stored,
        { dtype: changes.has(name) ? 'F32' : dtype, shape, data_offsets: [offset, (offset += size)] },
      ] as const;
    });
    const json = JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(header) });
    const padded = Buffer.from(json + ' '.repeat(8 - (Buffer.byteLength(json) % 8)));
    writeFileSync(
      path,
      Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(padded.length)).buffer), padded]),
    );
    for (const [name, entry] of this.entries) {
      const changed = changes.get(name)?.(this.floats(name, entry.shape));
      appendFileSync(
        path,
        changed ? new Uint8Array(changed.buffer) : readBytes(entry.path, entry.position, entry.length),
      );
    }
    appendFileSync(path, '', { flush: true });
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  /** The tensor as stored. Its shape must be the one given. */
  raw(name: string, shape: readonly number[]): { format: FloatFormat; bytes: Uint8Array } {
    const entry = this.entries.get(name);
    if (!entry) throw new UserError(`${this.folder} is not a whole Whisper checkpoint: it lacks ${name}.`);
    if (!Object.hasOwn(BYTES_PER_VALUE, entry.dtype)) {
      throw new UserError(
        `${entry.path} stores ${name} as ${entry.dtype}; only F32, F16 and BF16 can be read.`,
      );
    }
    const format = entry.dtype as FloatFormat;
    const length = shape.reduce((product, side) => product * side, BYTES_PER_VALUE[format]);
    if (entry.shape.join() !== shape.join() || entry.length !== length) {
      throw new UserError(`${entry.path} does not match config.json: ${name} should be ${shape.join('×')}.`);
    }
    return { format, bytes: readBytes(entry.path, entry.position, length) };
  }

  floats(name: string, shape: readonly number[]): Float32Array {
    const { format, bytes } = this.raw(name, shape);
    if (format === 'F32') return new Float32Array(bytes.buffer);
    const halves = new Uint16Array(bytes.buffer);
    const table = (widened[format] ??= Float32Array.from({ length: 0x10000 }, (_, bits) =>
      widen(bits, format),
    ));
    const values = new Float32Array(halves.length);
    for (let index = 0; index < halves.length; index++) values[index] = table[halves[index]];
    return values;
  }
}

/** The value of every 16-bit pattern, by format. */
const widened: Partial<Record<FloatFormat, Float32Array>> = {};

function widen(bits: number, format: 'F16' | 'BF16'): number {
  const fractionBits = format === 'F16' ? 10 : 7;
  const bias = 2 ** (14 - fractionBits) - 1;
  const exponent = (bits & 0x7fff) >> fractionBits;
  const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent > 2 * bias) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - bias);
}

function readHeader(path: string): [string, Entry][] {
  const fileSize = statSync(path).size;
  const damaged = new UserError(`${path} is cut short or is not a safetensors file.`);
  const headerSize = Number(new DataView(readBytes(path, 0, 8).buffer).getBigUint64(0, true));
  if (8 + headerSize > Math.min(fileSize, LARGEST_HEADER_BYTES)) throw damaged;
  const header = parseJson(path, headerSchema, () => readBytes(path, 8, headerSize));
  return Object.keys(header)
    .filter((name) => name !== '__metadata__')
    .map((name) => {
      const { dtype, shape, data_offsets: offsets } = header[name];
      const [position, end] = offsets.map((offset) => 8 + headerSize + offset);
      if (end > fileSize) throw damaged;
      return [
        name.replace(/^model\./, ''),
        { stored: name, path, dtype, shape, position, length: end - position },
      ];
    });
}

function readBytes(path: string, position: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, 0, length, position);
  } finally {
    closeSync(file);
  }
  return bytes;
}
