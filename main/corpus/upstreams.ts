import { readFile } from 'node:fs/promises';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { stemOf } from '../../core/corpus/manifest.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { decodeText } from '../../core/readers/read.ts';
import { withArchive, type Archive } from '../archive.ts';
import { findFiles } from '../media/find-media.ts';
import { requireEntries } from './items.ts';

export interface UpstreamSample {
  readonly id: string;
  /** Where a corpus has several forms of a transcript, the list's hash says which is meant. */
  readonly texts: readonly string[];
  /** The bytes of an audio file. Undefined if the corpus lacks it. */
  readonly audio: (() => Promise<Uint8Array>) | undefined;
  /** The part of that file, in seconds. */
  readonly part?: readonly [start: number, end: number];
}

/** Hands over a corpus's samples in groups. Their audio can be read only until `take` ends. */
export type Upstream = (path: string, take: (samples: UpstreamSample[]) => Promise<void>) => Promise<void>;

/** A corpus with a list of transcripts and WAV files, at any depth. */
const listed =
  (
    samplesOf: (linesOf: (name: string) => Promise<string[]>, sounds: Archive) => Promise<UpstreamSample[]>,
  ): Upstream =>
  (path, take) =>
    withArchive(path, async (archive) => {
      const linesOf = async (wanted: string): Promise<string[]> => {
        const found = [...archive].filter(([name]) => `/${name}`.endsWith(`/${wanted}`));
        if (found.length === 0) throw new UserError(`${path}: it has no ${wanted}.`);
        const [name, read] = found.sort(
          ([a], [b]) => Number(b.includes('basic5000')) - Number(a.includes('basic5000')),
        )[0];
        return decodeText(`${path}: ${name}`, await read())
          .split(/\r?\n/)
          .filter((line) => line.trim());
      };
      const sounds = [...archive].filter(([name]) => /\.(?:wav|flac)$/i.test(name));
      // TEDxJP-10K keeps each talk as downloaded beside its 16 kHz copy, which is the one meant.
      sounds.sort(([a], [b]) => a.length - b.length);
      await take(
        await samplesOf(
          linesOf,
          new Map(sounds.map(([name, read]) => [stemOf(name).replace(/\.16k$/, ''), read])),
        ),
      );
    });

const asIsOrTrimmed = (text: string): string[] => [text, text.trim()];

const jsut = listed(async (linesOf, sounds) =>
  (await linesOf('transcript_utf8.txt')).map((line) => {
    const [id, ...text] = line.split(':');
    return { id, texts: asIsOrTrimmed(text.join(':')), audio: sounds.get(id) };
  }),
);

/** Four speakers read each line of its script. */
const jvnv = listed(async (linesOf, sounds) => {
  const script = new Map(
    (await linesOf('transcription.csv')).map((line) => [line.split('|')[0], line.split('|').at(-1) ?? '']),
  );
  return [...sounds].flatMap(([id, audio]) => {
    const text = script.get(id) ?? script.get(id.replace(/^[^_]*_/, ''));
    return text === undefined ? [] : { id, texts: asIsOrTrimmed(text), audio };
  });
});

const kaldi = listed(async (linesOf, sounds) => {
  const segments = new Map(
    (await linesOf('segments')).map((line) => line.trim().split(/\s+/)).map(([id, ...rest]) => [id, rest]),
  );
  let held: { talk: string; bytes: Promise<Buffer> } | undefined;
  return (await linesOf('text')).map((line) => {
    const [, id, text] = /^\s*(\S+)\s?(.*)/s.exec(line) ?? [];
    const [talk, start, end] = segments.get(id) ?? [];
    const read = sounds.get(talk);
    const audio = read && (() => (held?.talk === talk ? held : (held = { talk, bytes: read() })).bytes);
    return { id, texts: asIsOrTrimmed(text), audio, part: [Number(start), Number(end)] };
  });
});

/** Hugging Face's layout: an audio column holds a file's bytes and its path. One row group is in memory at a time. */
const parquet =
  (audioColumns: readonly string[], textColumns: readonly string[]): Upstream =>
  async (path, take) => {
    const names = await findFiles(path, (name) => /\.parquet$/i.test(name));
    if (names.length === 0) throw new UserError(`${path}: there are no parquet files here.`);
    for (const name of names) {
      const fail = (error: unknown): never => {
        throw new UserError(`${name}: it cannot be read as parquet (${reasonOf(error)}).`);
      };
      const file = await asyncBufferFromFile(name).catch(fail);
      const metadata = await parquetMetadataAsync(file).catch(fail);
      const present = parquetSchema(metadata).children.map(({ element }) => element.name);
      const columns = [...audioColumns, ...textColumns].filter((column) => present.includes(column));
      if (!textColumns.some((column) => columns.includes(column)))
        fail(`it has no column ${textColumns.join(' or ')}`);
      let rowEnd = 0;
      for (const group of metadata.row_groups) {
        const rowStart = rowEnd;
        rowEnd += Number(group.num_rows);
        const rows = await parquetReadObjects({
          file,
          metadata,
          columns,
          rowStart,
          rowEnd,
          utf8: false,
        }).catch(fail);
        await take(
          rows.map((row: Record<string, unknown>) => {
            const cells = audioColumns.map(
              (column) => row[column] as string | { bytes?: Uint8Array; path?: string } | undefined,
            );
            const bytes = cells
              .flatMap((cell) => (typeof cell === 'string' ? [] : cell?.bytes ? [cell.bytes] : []))
              .at(0);
            return {
              id: stemOf(
                cells.map((cell) => (typeof cell === 'string' ? cell : cell?.path)).find(Boolean) ?? '',
              ),
              texts: textColumns.map((column) => row[column]).filter((text) => typeof text === 'string'),
              audio: bytes && (() => Promise.resolve(bytes)),
            };
          }),
        );
      }
    }
  };

export const UPSTREAMS: Record<string, Upstream> = {
  jsut,
  jvnv,
  tedxjp10k: kaldi,
  fleurs: parquet(['path', 'audio'], ['raw_transcription', 'transcription']),
  'speech-bsd': parquet(['ja_wav', 'ja_audio', 'audio'], ['ja_sentence']),
};

export const fromManifest: Upstream = (path, take) =>
  take(
    requireEntries(path).map(({ id, text = '', audio }) => ({
      id,
      texts: [text],
      audio: audio === undefined ? undefined : () => readFile(audio),
    })),
  );
