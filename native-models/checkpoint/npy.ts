import { UserError } from '../../core/errors.ts';

const TYPES = { f4: Float32Array, f8: Float64Array, i1: Int8Array, u1: Uint8Array, i8: BigInt64Array };

/** A NumPy array file's values, row by row. Only plain numbers are read, never a pickle. */
export function readNpy(name: string, file: Buffer): Float64Array {
  const start = file.length > 10 && file[6] === 1 ? 10 + file.readUInt16LE(8) : 0;
  const header = file.toString('latin1', 0, start);
  const type = /'descr': '[<|](f4|f8|i1|u1|i8)'/.exec(header)?.[1] as keyof typeof TYPES | undefined;
  if (!type || (file.length - start) % TYPES[type].BYTES_PER_ELEMENT !== 0)
    throw new UserError(`${name} is not a NumPy array of numbers.`);
  const values = Float64Array.from<number | bigint>(
    new TYPES[type](new Uint8Array(file.subarray(start)).buffer),
    Number,
  );
  const rows = Number(/'fortran_order': True, 'shape': \((\d+), \d+\)/.exec(header)?.[1] ?? 1);
  const columns = values.length / rows;
  return values.map((_, index) => values[(index % columns) * rows + Math.floor(index / columns)]);
}
