import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { CLI, TEST_HOME } from './paths.ts';

/** Starts the built command, in a process group of its own as a shell would. */
export function start(parameters, env = {}) {
  const child = spawn(process.execPath, [CLI, ...parameters], {
    env: { ...process.env, TAPESCRIPT_HOME: TEST_HOME, ...env },
    detached: true,
  });
  const result = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [code]]) => ({
      code,
      stdout,
      // Progress lines come only when a stage happens to be slow.
      lines: stderr.split('\n').filter((line) => line && !/^[█░]/.test(line)),
    }),
  );
  return { child, result };
}

export const tapescript = (parameters, env?) => start(parameters, env).result;
