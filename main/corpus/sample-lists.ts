import { createCipheriv, createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { asJsonLines, jsonLines, type Entry } from '../../core/corpus/manifest.ts';
import { applyPatch, patchBetween } from '../../core/corpus/patches.ts';
import { UserError } from '../../core/errors.ts';
import { digestOf } from '../checksum.ts';
import { prepareFolder } from '../export/bulk.ts';
import { isFolder } from '../media/find-media.ts';
import { writeWhole } from '../write-whole.ts';
import { readText, someOf } from './items.ts';

const offset = z.int().nonnegative();
const sample = z.object({
  id: z.coerce.string(),
  duration: z.number().optional(),
  upstream_sha256: z.string().toLowerCase(),
  text_sha256: z.string().toLowerCase(),
  patch: z
    .array(z.tuple([offset, offset, z.string()]).readonly())
    .readonly()
    .nullish(),
  sealed: z.base64().optional(),
});
export type Sample = z.infer<typeof sample>;

const exclusion = z.object({ id: z.coerce.string(), reason: z.string() });

const recordsIn = <T>(path: string, shape: z.ZodType<T>): T[] =>
  jsonLines(path, readText(path), shape).map(({ record }) => record);

export const readExclusions = (path: string) =>
  new Map(recordsIn(path, exclusion).map(({ id, reason }) => [id, reason]));

/** Each subset's folder, given the lists' own folder or its `data`. */
export function listedSubsets(lists: string): Map<string, string> {
  const data = isFolder(join(lists, 'data')) ? join(lists, 'data') : lists;
  const names = (isFolder(data) ? readdirSync(data) : []).filter((name) =>
    existsSync(join(data, name, 'samples.jsonl')),
  );
  if (names.length === 0) throw new UserError(`${lists}: there is no data/<subset>/samples.jsonl here.`);
  return new Map(names.sort().map((name) => [name, join(data, name)]));
}

export function readSamples(folder: string): Sample[] {
  const path = join(folder, 'excluded.jsonl');
  const excluded = existsSync(path) ? readExclusions(path) : undefined;
  return recordsIn(join(folder, 'samples.jsonl'), sample).filter(({ id }) => !excluded?.has(id));
}

/** Its own inverse. The key is known only to those who have the upstream text, and differs for each correction. */
function underSeal(bytes: Buffer, upstream: string, textDigest: string): Buffer {
  const key = createHash('sha256')
    .update(textDigest + upstream)
    .digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(bytes);
}

/** The benchmark's transcript, or why it cannot be had from these. */
export function textOfSample(listed: Sample, upstreams: readonly string[]): string | { fault: string } {
  const upstream = upstreams.find((text) => digestOf(text) === listed.upstream_sha256);
  if (upstream === undefined) return { fault: 'its upstream transcript does not match upstream_sha256' };
  const text =
    listed.sealed === undefined
      ? applyPatch(upstream, listed.patch ?? [])
      : underSeal(Buffer.from(listed.sealed, 'base64'), upstream, listed.text_sha256).toString();
  if (text === undefined) return { fault: 'its patch does not fit its transcript' };
  return digestOf(text) === listed.text_sha256
    ? text
    : { fault: 'its patched transcript does not match text_sha256' };
}

/** A patch that holds more of a transcript than this would give it away. */
const MOST_SHOWN = 0.5;

function sampleOf({ id, seconds, text = '' }: Entry, upstream: string): Sample {
  const patch = patchBetween(upstream, text);
  const listed = { id, duration: seconds, upstream_sha256: digestOf(upstream), text_sha256: digestOf(text) };
  if (patch.length === 0) return listed;
  return patch.map(([, , replacement]) => replacement).join('').length <= MOST_SHOWN * text.length
    ? { ...listed, patch }
    : { ...listed, sealed: underSeal(Buffer.from(text), upstream, listed.text_sha256).toString('base64') };
}

/** Writes the lists from which those who have `upstream` can rebuild `corrected`. */
export function publishLists(
  folder: string,
  upstream: readonly Entry[],
  corrected: readonly Entry[],
  reasons: ReadonlyMap<string, string>,
) {
  const originals = new Map(upstream.map(({ id, ...original }) => [id, original]));
  const strangers = corrected.filter(
    ({ id, text }) => text === undefined || originals.get(id)?.text === undefined,
  );
  if (strangers.length > 0)
    throw new UserError(
      `These do not have a text in both corpora: ${someOf(strangers.map(({ id }) => id))}.`,
    );
  const samples = corrected
    .filter(({ id }) => !reasons.has(id))
    .map((entry) =>
      sampleOf(
        { ...entry, seconds: entry.seconds ?? originals.get(entry.id)?.seconds },
        originals.get(entry.id)?.text ?? '',
      ),
    );
  const kept = new Set(samples.map(({ id }) => id));
  const excluded = upstream
    .filter(({ id }) => !kept.has(id))
    .map(({ id }) => ({ id, reason: reasons.get(id) ?? 'out_of_scope' }));
  prepareFolder(folder);
  writeWhole(join(folder, 'samples.jsonl'), asJsonLines(samples));
  writeWhole(join(folder, 'excluded.jsonl'), asJsonLines(excluded));
  return { samples, excluded };
}
