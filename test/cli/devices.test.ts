import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { providerState, RUNTIME_VERSION } from '../../main/engine/cuda-provider.ts';
import { tapescript } from '../support/cli.ts';
import { fileWith, SAMPLE } from '../support/paths.ts';
import { newHome } from '../support/window.ts';

const hasProvider = providerState() !== 'unsupported';

test('doctor tests the engine, and names the device', async () => {
  const { code, stdout } = await tapescript(['doctor']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Engine +works\n[^]*\nDevice +\w+/)]);
});

test.runIf(hasProvider)(
  'the CUDA provider is named when missing, and installed from a feed or a file of the right version',
  async () => {
    const files = ['cuda', 'shared'].map((name) => [
      `runtimes/linux-x64/native/libonnxruntime_providers_${name}.so`,
      Buffer.alloc(100),
    ]);
    const archive = zipSync(Object.fromEntries(files));
    const asked = [];
    const server = createServer(
      (request, response) => asked.push(request.url) && response.end(archive),
    ).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const env = { TAPESCRIPT_HOME: newHome(), TAPESCRIPT_NUGET: `http://127.0.0.1:${server.address().port}` };
    const onCuda = async () => (await tapescript(['diarize', SAMPLE, '--device', 'cuda'], env)).lines;

    expect(await onCuda()).toEqual([expect.stringContaining('doctor --install-cuda')]);
    expect(
      (
        await tapescript(['doctor', '--install-cuda', fileWith('gpu.1.2.3.nupkg', archive)], env)
      ).lines.join(),
    ).toContain('version 1.2.3');
    expect([asked, readdirSync(join(env.TAPESCRIPT_HOME, 'runtime'))]).toEqual([[], []]);
    expect((await tapescript(['doctor', '--install-cuda'], env)).stdout).toMatch(
      /Engine +works[^]*CUDA provider +installed/,
    );
    expect(asked).toEqual([expect.stringContaining(`gpu.linux.${RUNTIME_VERSION}.nupkg`)]);
    // These files are no libraries.
    expect(await onCuda()).toEqual([expect.stringContaining('Failed to load')]);
  },
);
