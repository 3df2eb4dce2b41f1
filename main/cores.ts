import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const QUOTA_FILE = '/sys/fs/cgroup/cpu.max';

/** A container may see every core and be allowed the time of two, and Node 20 counts only what it sees. */
export function usableCores(): number {
  const [quota, period] = existsSync(QUOTA_FILE)
    ? readFileSync(QUOTA_FILE, 'utf8').split(' ').map(Number)
    : [];
  return Math.min(availableParallelism(), Math.ceil(quota / period) || Infinity);
}
