import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/**
 * @typedef {{ name: string, version: string, description?: string, license?: string, homepage?: string, dependencies?: object, optionalDependencies?: object }} Manifest
 * @param {string} folder
 */
export function manifestOf(folder) {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync(resolve(root, folder, 'package.json'), 'utf8'));
  return /** @type {Manifest} */ (manifest);
}

/** They read tables or native code from their own folders, and so cannot be bundled. */
export const UNBUNDLED = ['fontkit', 'system-ca'];

/**
 * The folders of a package and of all that it needs here, from the root.
 * @param {string} name
 * @param {string} [within]
 * @returns {string[]}
 */
export function withDependencies(name, within = '.') {
  const folder = join(within, 'node_modules', name);
  if (!existsSync(join(root, folder))) return within === '.' ? [] : withDependencies(name, dirname(within));
  const { dependencies, optionalDependencies } = manifestOf(folder);
  const needed = Object.keys({ ...dependencies, ...optionalDependencies });
  return [folder, ...needed.flatMap((other) => withDependencies(other, folder))];
}

/** The packages that the back end loads as it runs. Those that only serve to install a native one are left out. */
export const runtimeFolders = () => [
  ...['onnxruntime-node', 'better-sqlite3'].map((name) => join('node_modules', name)),
  ...[...UNBUNDLED, 'onnxruntime-common', 'bindings', '@echogarden/fvad-wasm'].flatMap((name) =>
    withDependencies(name),
  ),
];

/**
 * Lists the packages that some files belong to, each with its licence.
 * @param {string} name
 * @param {string[]} files
 */
export function writeLicences(name, files) {
  const folders = new Set(
    files
      .flatMap(
        (file) => /^[^\0]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file.replaceAll('\\', '/'))?.[0] ?? [],
      )
      .map((folder) => resolve(root, folder)),
  );
  const licences = [...folders].filter(existsSync).map((folder) => {
    const {
      name,
      version,
      license = 'see its text',
      homepage = `https://www.npmjs.com/package/${name}`,
    } = manifestOf(folder);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(?:licen[cs]e|copying|notice|thirdparty)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), 'utf8'));
    return {
      name: `${name} ${version}`,
      kind: 'library',
      licence: license,
      text: texts.join('\n\n') || `See ${homepage}`,
    };
  });
  mkdirSync(join(root, 'dist/licences'), { recursive: true });
  writeFileSync(join(root, 'dist/licences', name), JSON.stringify(licences));
}
