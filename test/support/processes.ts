import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const isLinux = process.platform === 'linux';

/** A test may then have a network or a disk of its own. */
export const hasNamespaces = isLinux && spawnSync('unshare', ['-rnm', 'true']).status === 0;

/** Every living process that has this home, whoever its parent is by now. */
export const processesOf = (home) =>
  readdirSync('/proc').flatMap((pid) => {
    try {
      const [env, command] = ['environ', 'cmdline'].map((name) =>
        readFileSync(`/proc/${pid}/${name}`, 'utf8'),
      );
      return env.includes(`TAPESCRIPT_HOME=${home}\0`) ? { pid: Number(pid), command } : [];
    } catch {
      return [];
    }
  });

/** A folder that is being removed meanwhile has none. */
export function filesIn(folder) {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory()
        ? filesIn(join(folder, entry.name))
        : entry.isFile()
          ? join(folder, entry.name)
          : [],
    );
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}

/** Processes, decoded audio and halves of copies. */
export const leftovers = (home, project) => [
  ...processesOf(home).map(({ command }) => command),
  ...filesIn(join(home, 'scratch')),
  ...filesIn(join(project, 'playback-cache')).filter((path) => path.endsWith('.part')),
];
