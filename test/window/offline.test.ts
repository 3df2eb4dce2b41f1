import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tapescript } from '../support/cli.ts';
import { CLI, newFolder, ROOT, SEGMENTATION_ID, TINY_ID } from '../support/paths.ts';
import { hasNamespaces } from '../support/processes.ts';

/** Chromium asks the kernel whether it has an IPv6 route, by addressing a UDP socket. That sends nothing. */
const ROUTE_QUERY = /^\d+<Chrome_ChildIOT> connect\(\d+<UDPv6:.*htons\(443\).*"2001:4860:4860::8888"/;

/** Runs Node where there is only loopback, and gives each system call by which any process tried to reach more. */
function traced(parameters, env = {}) {
  const log = join(newFolder(), 'trace');
  const strace = [
    'strace',
    '-f',
    '--seccomp-bpf',
    '-Y',
    '-yy',
    '-e',
    'trace=connect,sendto,sendmsg,sendmmsg,execve',
    '-s',
    '0',
    '-o',
    log,
  ];
  const { stdout, stderr } = spawnSync(
    'unshare',
    ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...strace, process.execPath, ...parameters],
    { cwd: ROOT, env: { ...process.env, ...env }, encoding: 'utf8' },
  );
  const calls = readFileSync(log, 'utf8').split('\n');
  const isOutward = (call) =>
    /htons\(53\)|systemd\/resolve/.test(call) ||
    (/sa_family=AF_INET/.test(call) && !/"(?:127\.0\.0\.1|::1)"/.test(call));
  return {
    stdout,
    stderr,
    calls: calls.join('\n'),
    outward: calls.filter((call) => isOutward(call) && !ROUTE_QUERY.test(call)),
  };
}

describe.skipIf(!hasNamespaces)('with no network but loopback', () => {
  test('a pack is dropped, and a recording transcribed, corrected, searched and exported, and no process reaches out', async () => {
    const pack = join(newFolder(), 'models.tar');
    await tapescript(['models', 'pack', TINY_ID, SEGMENTATION_ID, '--out', pack]);
    const { stdout, stderr, calls, outward } = traced([
      '--import',
      'tsx',
      'test/support/offline-run.ts',
      pack,
    ]);
    expect(stdout, stderr).toMatch(/in the cellar.*\[\]/s);
    expect(calls).toMatch(/execve\(".*ffmpeg"/);
    expect(outward).toEqual([]);
  });

  test('the same trace shows a download that is asked for', () => {
    const { stderr, outward } = traced([CLI, 'models', 'pull', 'some/model'], {
      TAPESCRIPT_HOME: newFolder(),
      HF_ENDPOINT: 'https://hub.test',
      no_proxy: '*',
    });
    expect(stderr).toContain('hub.test is unreachable');
    expect(outward).not.toEqual([]);
  });
});
