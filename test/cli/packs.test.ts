import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UserError } from '../../core/errors.ts';
import { installPack } from '../../main/models/pack.ts';
import { tapescript } from '../support/cli.ts';
import { startHub } from '../support/hub.ts';
import { fileWith, newFolder, SAMPLE, SEGMENTATION_ID, TINY, TINY_ID } from '../support/paths.ts';
import { filesIn, isLinux } from '../support/processes.ts';

const CONTENT = 'some weights';

function packOf({ id = 'some/model', name = 'model.safetensors', entry = {}, format = 1 } = {}) {
  const archive = pack();
  const sha256 = createHash('sha256').update(CONTENT).digest('hex');
  archive.entry(
    { name: 'tapescript-models.json' },
    JSON.stringify({ format, models: [{ id, files: [{ name, bytes: CONTENT.length, sha256 }] }] }),
  );
  archive.entry({ name: `${id}/${name}`, ...entry }, entry.type ? '' : CONTENT);
  archive.finalize();
  return buffer(archive);
}

function useHome() {
  const outer = newFolder();
  vi.stubEnv('TAPESCRIPT_HOME', join(outer, 'a/b/home'));
  onTestFinished(() => void vi.unstubAllEnvs());
  return outer;
}

test('a pack equips a machine that has nothing, and may be imported twice', async () => {
  const [path, env] = [join(newFolder(), 'মডেল.pack'), { TAPESCRIPT_HOME: newFolder() }];
  expect((await tapescript(['models', 'pack', TINY_ID, SEGMENTATION_ID, '--out', path])).code).toBe(0);
  for (const time of [1, 2])
    expect((await tapescript(['models', 'import', path], env)).lines, `time ${time}`).toEqual([
      `${TINY_ID} is installed.`,
      `${SEGMENTATION_ID} is installed.`,
    ]);
  expect((await tapescript(['transcribe', SAMPLE, '--model', TINY_ID, '--offline'], env)).stdout).toContain(
    'basement',
  );
});

test.each([
  [{ name: '../../../escaped.json' }, /not the name of a model file/],
  [{ name: '..\\escaped.json' }, /not the name of a model file/],
  [{ name: 'pytorch_model.bin' }, /not the name of a model file/],
  [{ id: '../../escaped' }, /not the id of a model/],
  [{ entry: { name: '../../escaped.json' } }, /is missing/],
  [{ entry: { type: 'symlink', linkname: '../..' } }, /is missing/],
  [{ id: SEGMENTATION_ID, name: 'model.onnx' }, /is not the model of that name/],
  [{ format: 2 }, /newer Tapescript/],
])('a pack with %j writes nothing', async (fault, message) => {
  const outer = useHome();
  await expect(installPack('pack', [await packOf(fault)])).rejects.toThrow(message);
  expect(filesIn(outer)).toEqual([]);
});

test('a pack that is cut or changed anywhere installs the right bytes or nothing', async () => {
  const whole = await packOf();
  await fc.assert(
    fc.asyncProperty(fc.nat(2200), fc.nat(255), fc.boolean(), async (at, value, isCut) => {
      const outer = useHome();
      const bytes = isCut ? whole.subarray(0, at) : Buffer.from(whole).fill(value, at, at + 1);
      const outcome = await installPack('pack', [bytes]).catch((error) => error);
      const weights = filesIn(outer).filter((path) => path.endsWith('safetensors'));
      if (outcome instanceof Error) expect([outcome instanceof UserError, weights]).toEqual([true, []]);
      else expect(weights.map((path) => readFileSync(path, 'utf8'))).toEqual([CONTENT]);
    }),
    { numRuns: 150 },
  );
});

test('a pickle in a model folder is neither run nor copied', async () => {
  const [folder, home] = [newFolder(), newFolder()];
  fileWith('pytorch_model.bin', `cos\nmkdir\n(V${folder}/ran\ntR.`, folder);
  for (const name of ['config.json', 'tokenizer.json'])
    fileWith(name, readFileSync(join(TINY, name)), folder);
  for (const command of [
    ['models', 'import', folder],
    ['transcribe', SAMPLE, '--model', folder],
  ]) {
    const { code, lines } = await tapescript(
      command,
      command[0] === 'models' ? { TAPESCRIPT_HOME: home } : {},
    );
    expect([code, lines.join()]).toEqual([1, expect.stringContaining('safetensors')]);
  }
  expect([existsSync(join(folder, 'ran')), filesIn(home)]).toEqual([false, []]);
});

test.skipIf(!isLinux)(
  'a download goes through the proxy, and trusts the system’s certificates and no others',
  async () => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(newFolder(), name));
    execFileSync(
      'openssl',
      [
        ...'req -x509 -newkey rsa:2048 -nodes -subj /CN=hub.test -addext subjectAltName=DNS:hub.test'.split(
          ' ',
        ),
        '-keyout',
        key,
        '-out',
        cert,
      ],
      { stdio: 'ignore' },
    );
    const hub = await startHub({ 'some/model': { 'model.safetensors': Buffer.from(CONTENT) } });
    const secure = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, hub.answer);
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      secure.emit('connection', socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const pull = (more) =>
      tapescript(['models', 'pull', 'some/model'], {
        TAPESCRIPT_HOME: newFolder(),
        HF_ENDPOINT: 'https://hub.test',
        HF_TOKEN: '',
        https_proxy: `http://127.0.0.1:${proxy.address().port}`,
        no_proxy: '',
        ...more,
      });
    expect(await pull({})).toMatchObject({
      code: 1,
      lines: [expect.stringContaining('self-signed certificate')],
    });
    expect((await pull({ SSL_CERT_FILE: cert })).code).toBe(0);
    expect(new Set(tunnels)).toEqual(new Set(['hub.test:443']));
  },
);
