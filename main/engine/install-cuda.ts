import { copyFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import prettyBytes from 'pretty-bytes';
import { reasonOf, UserError } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import { withArchive } from '../archive.ts';
import { removeFolder, runtimeFolder, scratchFile } from '../folders.ts';
import { PROVIDER_FILE, providerFolder, providerState, RUNTIME_VERSION } from './cuda-provider.ts';
import { forgetDevices } from './devices.ts';
import { fetchFromNetwork } from '../network.ts';

const PACKAGE = 'microsoft.ml.onnxruntime.gpu.linux';
const LIBRARIES = [PROVIDER_FILE, 'libonnxruntime_providers_shared.so'];
const RUNTIME = 'libonnxruntime.so.1';

/** The package that onnxruntime-node's own installer takes. */
async function download(target: string, reporter: Reporter): Promise<void> {
  const feed = process.env.TAPESCRIPT_NUGET ?? 'https://api.nuget.org/v3-flatcontainer';
  const url = `${feed}/${PACKAGE}/${RUNTIME_VERSION}/${PACKAGE}.${RUNTIME_VERSION}.nupkg`;
  try {
    const { ok, status, body, headers } = await fetchFromNetwork(url);
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    const size = Number(headers.get('content-length'));
    reporter.notice(`Downloading the CUDA provider${size ? ` (${prettyBytes(size)})` : ''}`);
    const onProgress = reporter.stage('Downloading');
    async function* counted(chunks: AsyncIterable<Uint8Array>) {
      let bytes = 0;
      for await (const chunk of chunks) {
        onProgress((bytes += chunk.length) / size);
        yield chunk;
      }
    }
    await writeFile(target, counted(body));
  } catch (error) {
    throw new UserError(`Cannot download ${url} (${reasonOf(error)}).`);
  }
}

/** From that package as a file, from Microsoft's wheel or a folder of the same version, or without any from NuGet. */
export async function installCudaProvider(path: string | undefined, reporter: Reporter): Promise<void> {
  if (providerState() === 'unsupported')
    throw new UserError('ONNX Runtime for Node.js has a CUDA provider only for Linux on x64.');
  const source = path ?? scratchFile('nupkg');
  mkdirSync(runtimeFolder(), { recursive: true });
  const staging = mkdtempSync(join(runtimeFolder(), '.part-'));
  try {
    if (path === undefined) await download(source, reporter);
    const version = /[.-](\d+\.\d+\.\d+)/.exec(basename(source))?.[1] ?? RUNTIME_VERSION;
    if (version !== RUNTIME_VERSION)
      throw new UserError(`${source} is of version ${version}, and ${RUNTIME_VERSION} is needed.`);
    await withArchive(source, async (archive) => {
      for (const library of LIBRARIES) {
        const read = [...archive].find(
          ([name]) => basename(name) === library && !name.includes('arm64'),
        )?.[1];
        if (!read) throw new UserError(`${source} has no ${library}.`);
        writeFileSync(join(staging, library), await read(), { flush: true });
      }
    });
    const home = dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));
    copyFileSync(join(home, 'bin/napi-v6/linux/x64', RUNTIME), join(staging, RUNTIME));
    removeFolder(providerFolder());
    renameSync(staging, providerFolder());
    forgetDevices();
  } finally {
    removeFolder(staging);
    if (path === undefined) rmSync(source, { force: true });
  }
}
