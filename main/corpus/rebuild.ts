import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../../core/audio.ts';
import { asJsonLines } from '../../core/corpus/manifest.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { safeFileName } from '../../core/formats/file-names.ts';
import { mapConcurrently } from '../../core/lists.ts';
import type { OnProgress } from '../../core/progress.ts';
import { scratchFile } from '../folders.ts';
import { inputOf, runFfmpegOrFail } from '../media/ffmpeg.ts';
import { makeWhole, writeWhole } from '../write-whole.ts';
import { textOfSample, type Sample } from './sample-lists.ts';
import type { Upstream, UpstreamSample } from './upstreams.ts';

/** A listed length is of the same audio, but for rounding. */
const LENGTH_SLACK_SECONDS = 0.1;

/** With ffmpeg's default resampler, as asr-ja-bench's own audio was made. Gives the seconds written. */
async function writeFlac(bytes: Uint8Array, part: UpstreamSample['part'], target: string): Promise<number> {
  const source = scratchFile('audio');
  const window = part ? ['-ss', part[0].toFixed(6), '-t', (part[1] - part[0]).toFixed(6)] : [];
  const format = `-vn -map_metadata -1 -ac 1 -ar ${SAMPLE_RATE} -sample_fmt s16 -f flac`.split(' ');
  try {
    writeFileSync(source, bytes);
    await runFfmpegOrFail([...window, ...inputOf(source), ...format, `file:${target}`], 'ffmpeg');
  } finally {
    rmSync(source, { force: true });
  }
  // FLAC's first block gives the number of samples.
  return (await readFile(target)).readUInt32BE(22) / SAMPLE_RATE;
}

/**
 * Rebuilds one subset into `out`, or without that only checks its transcripts. Gives every sample that is missing or
 * mismatched. With any of these, the manifest is named as partial, so that it is not taken for the benchmark.
 */
export async function rebuildSubset(
  subset: { name: string; samples: readonly Sample[]; upstream: Upstream; path: string },
  out: string | undefined,
  onProgress: OnProgress,
): Promise<string[]> {
  const { name, samples } = subset;
  const wanted = new Map(samples.map((sample) => [sample.id, sample]));
  const [rows, faults] = [new Map<string, object>(), new Map<string, string>()];
  if (out !== undefined) mkdirSync(join(out, name), { recursive: true });

  const rebuild = async (
    listed: Sample,
    { id, texts, audio: read, part }: UpstreamSample,
  ): Promise<object> => {
    const text = textOfSample(listed, texts);
    if (typeof text !== 'string') throw new Error(text.fault);
    if (out === undefined) return {};
    if (!read) throw new Error('its audio is missing');
    const audio = `${name}/${safeFileName(id)}.flac`;
    const duration = await makeWhole(join(out, audio), async (draft) => {
      const seconds = await writeFlac(await read(), part, draft);
      if (Math.abs(seconds - (listed.duration ?? seconds)) <= LENGTH_SLACK_SECONDS)
        return listed.duration ?? seconds;
      throw new UserError(`its audio lasts ${seconds.toFixed(2)} s, and should last ${listed.duration ?? 0}`);
    });
    return { id, audio, text, duration };
  };
  await subset.upstream(subset.path, async (group) => {
    await mapConcurrently(group, availableParallelism(), async (found) => {
      const listed = wanted.get(found.id);
      if (!listed || rows.has(found.id)) return;
      await rebuild(listed, found).then(
        (row) => rows.set(found.id, row),
        (error: unknown) => faults.set(found.id, reasonOf(error)),
      );
      onProgress((rows.size + faults.size) / samples.length);
    });
  });

  const lacking = samples.filter(({ id }) => !rows.has(id));
  if (out !== undefined) {
    const [whole, partial] = ['', '.partial'].map((suffix) => join(out, `${name}.jsonl${suffix}`));
    writeWhole(
      lacking.length > 0 ? partial : whole,
      asJsonLines(samples.flatMap(({ id }) => rows.get(id) ?? [])),
    );
    if (lacking.length === 0) rmSync(partial, { force: true });
  }
  return lacking.map(({ id }) => `${name}: ${id}: ${faults.get(id) ?? 'it is missing'}.`);
}
