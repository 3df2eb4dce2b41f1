// Lays out what the installers ship, for the platform that this runs on: tsx main/setup/stage.ts FOLDER
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findFfmpeg } from '../media/ffmpeg.ts';
import { missingProgram } from './system-programs.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const [shell, backEnd] = ['app', 'resources/back-end'].map((name) => resolve(process.argv[2], name));

/** The packages that are not bundled, as they load native code, without their sources and other platforms' files. */
const PACKAGE_FILES = [
  ...['package.json', 'dist', `bin/napi-v6/${process.platform}/${process.arch}`].map(
    (part) => `onnxruntime-node/${part}`,
  ),
  ...['package.json', 'LICENSE', 'lib', 'build/Release/better_sqlite3.node'].map(
    (part) => `better-sqlite3/${part}`,
  ),
  ...['onnxruntime-common', 'bindings', 'file-uri-to-path'],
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
for (const file of ['cli.js', 'engine.js', 'renderer']) copy(`dist/${file}`, join(backEnd, file));
for (const file of PACKAGE_FILES) copy(`node_modules/${file}`, join(backEnd, 'node_modules', file));
copy('LICENSE', join(backEnd, 'LICENSE'));
for (const [name, path] of Object.entries({ node: process.execPath, ffmpeg }))
  copy(path, join(backEnd, 'bin', name + (process.platform === 'win32' ? extname(path) : '')));

const { name, version, description, license, type } = JSON.parse(
  readFileSync(join(root, 'package.json'), 'utf8'),
) as Record<string, string>;
writeFileSync(
  join(shell, 'package.json'),
  JSON.stringify({ name, version, description, license, type, author: 'Tapescript', main: 'desktop.js' }),
);
writeFileSync(join(backEnd, 'package.json'), JSON.stringify({ type }));
