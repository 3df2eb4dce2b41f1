// Lays out what the installers ship, for the platform that this runs on: tsx main/setup/stage.ts FOLDER
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findFfmpeg } from '../media/ffmpeg.ts';
import { missingProgram } from './system-programs.ts';
import { PDF_FONTS } from '../export/pdf-fonts.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const [shell, backEnd] = ['app', 'resources/back-end'].map((name) => resolve(process.argv[2], name));

const manifestOf = (folder: string) =>
  JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8')) as Record<string, unknown>;

function withDependencies(name: string): string[] {
  const needed = Object.keys(manifestOf(`node_modules/${name}`).dependencies ?? {});
  const isNested = (other: string): boolean =>
    existsSync(join(root, 'node_modules', name, 'node_modules', other));
  return [
    name,
    ...needed.flatMap((other) => withDependencies(isNested(other) ? `${name}/node_modules/${other}` : other)),
  ];
}

/** The packages that are not bundled, as they load native code or tables, without their sources and other platforms' files. */
const PACKAGE_FILES = [
  ...['package.json', 'dist', `bin/napi-v6/${process.platform}/${process.arch}`].map(
    (part) => `onnxruntime-node/${part}`,
  ),
  ...['package.json', 'LICENSE', 'lib', 'build/Release/better_sqlite3.node'].map(
    (part) => `better-sqlite3/${part}`,
  ),
  ...['onnxruntime-common', 'bindings', 'fontkit', '@echogarden/fvad-wasm'].flatMap(withDependencies),
  ...PDF_FONTS,
];

const copy = (from: string, to: string): void =>
  cpSync(resolve(root, from), to, { recursive: true, dereference: true });

const ffmpeg = findFfmpeg();
if (!ffmpeg) throw missingProgram('ffmpeg');
if (!ffmpeg.includes('ffmpeg-static'))
  console.error(
    `ffmpeg-static is missing, so ${ffmpeg} is shipped, which may run only on systems like this one.`,
  );

for (const folder of [shell, backEnd]) rmSync(folder, { recursive: true, force: true });
for (const file of ['desktop.js', 'preload.cjs']) copy(`dist/${file}`, join(shell, file));
for (const file of [
  'cli.js',
  'engine.js',
  'renderer',
  ...readdirSync(join(root, 'dist')).filter((name) => name.startsWith('part-')),
])
  copy(`dist/${file}`, join(backEnd, file));
for (const file of PACKAGE_FILES) copy(`node_modules/${file}`, join(backEnd, 'node_modules', file));
copy('LICENSE', join(backEnd, 'LICENSE'));
for (const [name, path] of Object.entries({ node: process.execPath, ffmpeg }))
  copy(path, join(backEnd, 'bin', name + (process.platform === 'win32' ? extname(path) : '')));

const { name, version, description, license, type } = manifestOf('.');
writeFileSync(
  join(shell, 'package.json'),
  JSON.stringify({ name, version, description, license, type, author: 'Tapescript', main: 'desktop.js' }),
);
writeFileSync(join(backEnd, 'package.json'), JSON.stringify({ type }));
