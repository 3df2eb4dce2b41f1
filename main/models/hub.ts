import { basename } from 'node:path';
import { HubApiError, listFiles, type ListFileEntry } from '@huggingface/hub';
import { reasonOf, UserError } from '../../core/errors.ts';
import { checkpointPaths, ONNX_FILE, type ModelSource } from './catalogue.ts';
import { fetchFromNetwork } from '../network.ts';

export interface RemoteFile {
  readonly url: string;
  readonly headers: Record<string, string>;
  /** Its name in the model's folder. Never a path, whatever the hub says. */
  readonly name: string;
  readonly size: number;
  /** The hub knows large files by SHA-256, and small ones by git's SHA-1 of a blob. */
  readonly checksum: { readonly algorithm: 'sha256' | 'git'; readonly hex: string };
}

const LISTING_TIMEOUT_MS = 30_000;

/** The files that make up a model. `HF_ENDPOINT` and `HF_TOKEN` mean what they do to the hub's own tools. */
export async function listModelFiles(source: ModelSource): Promise<RemoteFile[]> {
  const hubUrl = (process.env.HF_ENDPOINT ?? 'https://huggingface.co').replace(/\/$/, '');
  const token = process.env.HF_TOKEN;
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const name = source.id.split('/').slice(0, 2).join('/');
  const revision = source.revision ?? 'main';
  const entries: ListFileEntry[] = [];
  try {
    const request: typeof fetch = (url) =>
      fetchFromNetwork(url as string, { headers, signal: AbortSignal.timeout(LISTING_TIMEOUT_MS) });
    for await (const entry of listFiles({
      repo: { type: 'model', name },
      revision,
      hubUrl,
      recursive: true,
      fetch: request,
    })) {
      if (entry.type === 'file') entries.push(entry);
    }
  } catch (error) {
    throw new UserError(
      error instanceof HubApiError
        ? `Cannot download ${source.id}: ${refusal(error.statusCode)}.`
        : `Cannot download ${source.id}: ${new URL(hubUrl).host} is unreachable (${reasonOf(error)}).`,
    );
  }
  const paths = entries.map((entry) => entry.path);
  const wanted = {
    whisper: checkpointPaths(paths),
    onnx: onnxPaths(paths, source),
    plda: paths.filter((path) => /^plda\/\w+\.npz$/.test(path)),
  }[source.kind];
  if (wanted.length === 0) {
    const lack = {
      whisper: 'safetensors checkpoint',
      onnx: source.file ?? `single ONNX file; name one as ${name}/FILE.onnx`,
      plda: 'PLDA',
    }[source.kind];
    throw new UserError(`Cannot download ${source.id}: it has no ${lack}.`);
  }
  return entries
    .filter((entry) => wanted.includes(entry.path))
    .map(({ path, size, lfs, oid }) => {
      const sha256 = source.sha256 ?? lfs?.oid;
      return {
        url: `${hubUrl}/${name}/resolve/${revision}/${path.split('/').map(encodeURIComponent).join('/')}`,
        headers,
        name: source.kind === 'onnx' ? ONNX_FILE : basename(path),
        size: lfs?.size ?? size,
        checksum: sha256 ? { algorithm: 'sha256', hex: sha256 } : { algorithm: 'git', hex: oid ?? '' },
      };
    });
}

export function refusal(status: number): string {
  // The hub answers 401 for a repository that does not exist, so as not to reveal private ones.
  if (status === 401 || status === 404) return `there is no such model, or it is private (HTTP ${status})`;
  return status === 403 ? 'access was refused (HTTP 403)' : `the server answered HTTP ${status}`;
}

function onnxPaths(paths: readonly string[], { file }: ModelSource): string[] {
  if (file) return paths.filter((path) => path === file);
  const all = paths.filter((path) => path.endsWith('.onnx'));
  return all.length === 1 ? all : all.filter((path) => /^(?:onnx\/)?model\.onnx$/.test(path)).slice(0, 1);
}
