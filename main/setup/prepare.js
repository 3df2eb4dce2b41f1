// Plain JavaScript, as this runs before there is anything to compile TypeScript with.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifestOf, root, runtimeFolders, UNBUNDLED, writeLicences } from './packages.js';

/**
 * Does `work` unless the stamp shows that it was done for this `state`.
 * @param {string} stampPath
 * @param {string} state
 * @param {() => unknown} work
 */
async function unlessDone(stampPath, state, work) {
  const stamp = createHash('sha256').update(state).digest('hex');
  if (existsSync(stampPath) && readFileSync(stampPath, 'utf8') === stamp) return;
  await work();
  writeFileSync(stampPath, stamp);
}

function installPackages() {
  console.error('Installing packages…');
  const { status } = spawnSync('npm ci --include=dev --loglevel=error', {
    cwd: root,
    shell: true,
    // Standard output is kept for results.
    stdio: ['ignore', 2, 2],
    // Its install script would download the CUDA provider, which nobody has asked for.
    env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' },
  });
  if (status !== 0) {
    console.error('error: The packages could not be installed. The first run needs the npm registry.');
    process.exit(1);
  }
}

async function build() {
  const esbuild = await import('esbuild');
  // Bundled packages load several times faster than their thousand files.
  const shared = { absWorkingDir: root, bundle: true, external: ['electron', ...UNBUNDLED] };
  /** @type {import('esbuild').BuildOptions} */
  const forNode = {
    ...shared,
    outdir: 'dist',
    platform: 'node',
    format: 'esm',
    banner: {
      js: "#!/usr/bin/env node\nconst require = (await import('node:module')).createRequire(import.meta.url);",
    },
    logLevel: 'error',
  };
  for (const name of existsSync(join(root, 'dist')) ? readdirSync(join(root, 'dist')) : [])
    if (name.startsWith('part-') || name === 'node_modules')
      rmSync(join(root, 'dist', name), { recursive: true });
  // In parts, so that a command does not read the libraries of all the others.
  const command = await esbuild.build({
    ...forNode,
    metafile: true,
    entryPoints: { cli: 'main/cli/main.ts' },
    splitting: true,
    chunkNames: 'part-[hash]',
  });
  const others = await esbuild.build({
    ...forNode,
    metafile: true,
    entryPoints: {
      backup: 'main/project/backup-process.ts',
      desktop: 'main/desktop/main.ts',
      engine: 'main/engine/process.ts',
      programs: 'main/setup/programs.ts',
    },
  });
  // A sandboxed window cannot load its preload script as a module.
  await esbuild.build({
    ...shared,
    entryPoints: ['main/desktop/preload.ts'],
    outfile: 'dist/preload.cjs',
    format: 'cjs',
  });
  await esbuild.stop();
  writeLicences('back-end.json', [
    ...[command, others].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...runtimeFolders(),
    ...Object.keys(manifestOf('.').dependencies ?? {}).map((name) => `node_modules/${name}`),
  ]);
  cpSync(join(root, 'LICENSE'), join(root, 'dist/licences/tapescript.txt'));
}

async function buildWindow() {
  // Whatever the shell says: any other value has Svelte compiled for debugging.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  const built = await build({ configFile: join(root, '.config/vite.config.ts') });
  const files = [built]
    .flat()
    .flatMap((each) => ('output' in each ? each.output : []))
    .flatMap((file) =>
      file.type === 'chunk'
        ? file.moduleIds
        : file.originalFileNames.map((name) => join(root, 'renderer', name)),
    );
  writeLicences('window.json', files);
}

/**
 * Sizes and times, which take a few milliseconds to check.
 * @param {string[]} folders
 */
function sourceState(folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  return [...files, 'package.json', 'package-lock.json']
    .map((file) => {
      const { size, mtimeMs } = statSync(join(root, file));
      return `${file} ${size} ${mtimeMs}`;
    })
    .join('\n');
}

// npm runs the prepare script before it packs, and has by then installed the packages of a git address.
const isPacking = process.env.npm_lifecycle_event === 'prepare';
if (!isPacking || !existsSync(join(root, 'node_modules')))
  await unlessDone(
    join(root, 'node_modules/.installed'),
    readFileSync(join(root, 'package-lock.json'), 'utf8'),
    installPackages,
  );
await unlessDone(join(root, 'dist/.built'), sourceState(['core', 'native-models', 'main']), build);
await unlessDone(join(root, 'dist/.window-built'), sourceState(['core', 'renderer']), buildWindow);
if (!isPacking) await import(new URL('../../dist/programs.js', import.meta.url).href);
