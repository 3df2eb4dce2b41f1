import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { sum } from '../../core/numbers.ts';
import { CLI } from '../support/paths.ts';

/** The resident memory of a process and its descendants, on Linux. */
function treeKilobytes(pid) {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return own + sum(children.map(treeKilobytes));
  } catch {
    return 0;
  }
}

/** Runs the built command, and gives its output, wall time and peak memory. */
export async function measure(parameters, env = {}) {
  const startedMs = performance.now();
  const running = promisify(execFile)(process.execPath, [CLI, ...parameters], {
    maxBuffer: 1e9,
    env: { ...process.env, ...env },
  });
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, treeKilobytes(running.child.pid))), 100);
  const { stdout } = await running.finally(() => clearInterval(watch));
  return {
    stdout,
    seconds: +((performance.now() - startedMs) / 1000).toFixed(2),
    mb: Math.round((peak * 1024) / 1e6),
  };
}

export const costOf = async (parameters, env?) => {
  const { seconds, mb } = await measure(parameters, env);
  return { seconds, mb };
};

export const jsonOf = async (...parameters) => JSON.parse((await measure(parameters)).stdout);
