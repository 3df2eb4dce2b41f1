import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Licence } from '../core/api/views.ts';
import { findFfmpeg } from './media/ffmpeg.ts';
import { CATALOGUE } from './models/catalogue.ts';
import { installedModels } from './models/store.ts';
import { SOFTWARE } from './software.ts';

/** The build and the staging write these beside the bundle. */
function written(name: string): string | undefined {
  const url = new URL(`./licences/${name}`, import.meta.url);
  return existsSync(url) ? readFileSync(url, 'utf8') : undefined;
}

/** Its licence depends on how it was built, so it is asked. */
function ffmpegLicence(): Licence[] {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) return [];
  const { stdout, stderr } = spawnSync(ffmpeg, ['-L'], { encoding: 'utf8', windowsHide: true });
  const said = stdout.replace(/\s+/g, ' ');
  const [, lesser, version] = /GNU (Lesser )?General Public License.*?version ([\d.]+)/.exec(said) ?? [];
  return [
    {
      name: `ffmpeg ${/version (\S+)/.exec(stderr)?.[1] ?? ''}`,
      kind: 'program',
      licence: version ? `${lesser ? 'LGPL' : 'GPL'}-${version}-or-later` : 'not redistributable',
      text: [
        stdout,
        stderr,
        'Its source is at https://ffmpeg.org/download.html',
        written('ffmpeg.txt') ?? '',
      ].join('\n'),
    },
  ];
}

export function listLicences(): Licence[] {
  const program = (name: string, text: string | undefined): Licence[] =>
    text === undefined ? [] : [{ name, kind: 'program', licence: 'MIT', text }];
  const models = new Map(
    [...CATALOGUE.keys(), ...installedModels().map(({ source }) => source)].map((source) => [
      source.id,
      source,
    ]),
  );
  const libraries = ['back-end.json', 'window.json'].flatMap(
    (name) => JSON.parse(written(name) ?? '[]') as Licence[],
  );
  return [
    ...program(SOFTWARE, written('tapescript.txt')),
    ...program(
      `Node.js ${process.versions.node}`,
      written('node.txt') ?? 'See https://github.com/nodejs/node/blob/main/LICENSE',
    ),
    ...program('Electron, with Chromium', written('electron.txt')),
    ...ffmpegLicence(),
    ...[...models.values()].map(({ id, licence }): Licence => ({
      name: id,
      kind: 'model',
      licence: licence ?? 'as its makers state',
      text: id.startsWith('local/')
        ? 'It was imported or tuned here.'
        : `See https://huggingface.co/${id.split('/').slice(0, 2).join('/')}`,
    })),
    ...[...new Map(libraries.map((each) => [each.name, each])).values()].sort((a, b) =>
      a.name.localeCompare(b.name, 'en'),
    ),
  ];
}
