// Lays out what the installers ship, for the platform that this runs on: tsx main/setup/stage.ts FOLDER
// TAPESCRIPT_MODELS may name a model pack to put inside.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { PDF_FONTS } from '../export/pdf-fonts.ts';
import { findFfmpeg } from '../media/ffmpeg.ts';
import { SHIPPED_PACK } from '../models/shipped.ts';
import { manifestOf, root, runtimeFolders } from './packages.js';
import { missingProgram } from './system-programs.ts';

const [shell, backEnd] = ['app', 'resources/back-end'].map((name) => resolve(process.argv[2], name));

/** Without their sources and other platforms' files. */
const PARTS_OF: Partial<Record<string, string[]>> = {
  'onnxruntime-node': ['package.json', 'dist', `bin/napi-v6/${process.platform}/${process.arch}`],
  'better-sqlite3': ['package.json', 'LICENSE', 'lib', 'build/Release/better_sqlite3.node'],
};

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
const parts = readdirSync(join(root, 'dist')).filter((name) => name.startsWith('part-'));
for (const file of ['cli.js', 'engine.js', 'backup.js', 'renderer', 'licences', ...parts])
  copy(`dist/${file}`, join(backEnd, file));
for (const file of [
  ...runtimeFolders().flatMap(
    (folder) => PARTS_OF[basename(folder)]?.map((part) => join(folder, part)) ?? folder,
  ),
  ...PDF_FONTS.map((font) => `node_modules/${font}`),
])
  copy(file, join(backEnd, file));
for (const [name, path] of Object.entries({ node: process.execPath, ffmpeg }))
  copy(path, join(backEnd, 'bin', name + (process.platform === 'win32' ? extname(path) : '')));
if (process.env.TAPESCRIPT_MODELS)
  copy(resolve(process.env.INIT_CWD ?? '.', process.env.TAPESCRIPT_MODELS), join(backEnd, SHIPPED_PACK));

const licences = {
  node: ['LICENSE', '../LICENSE'].map((name) => join(dirname(process.execPath), name)),
  ffmpeg: [`${ffmpeg}.LICENSE`],
};
for (const [name, paths] of Object.entries(licences))
  for (const path of paths.filter(existsSync)) copy(path, join(backEnd, `licences/${name}.txt`));
writeFileSync(
  join(backEnd, 'licences/electron.txt'),
  `${readFileSync(join(root, 'node_modules/electron/LICENSE'), 'utf8')}\nChromium's licences are in LICENSES.chromium.html, in the app's folder.`,
);

// The command, for those who have only the installer.
if (process.platform === 'win32')
  writeFileSync(
    join(backEnd, 'tapescript.cmd'),
    '@setlocal\r\n@set "PATH=%~dp0bin;%PATH%"\r\n@"%~dp0bin\\node.exe" "%~dp0cli.js" %*\r\n',
  );
else
  writeFileSync(
    join(backEnd, 'tapescript'),
    '#!/bin/sh\nhere=${0%/*}\nPATH="$here/bin:$PATH" exec "$here/bin/node" "$here/cli.js" "$@"\n',
    { mode: 0o755 },
  );

const { name, version, description, license } = manifestOf('.');
writeFileSync(
  join(shell, 'package.json'),
  JSON.stringify({
    name,
    version,
    description,
    license,
    type: 'module',
    author: 'Tapescript',
    main: 'desktop.js',
  }),
);
writeFileSync(join(backEnd, 'package.json'), JSON.stringify({ type: 'module' }));
