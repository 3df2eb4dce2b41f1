import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A model hub on loopback, for the length of one test. `repositories` maps ids to their files by path.
 * Set `send` on the result to change how a file's bytes go out.
 */
export async function startHub(repositories = {}) {
  const hub = { requests: [], env: {}, send: (response, bytes) => response.end(bytes), honoursRanges: true };
  const answer = (request, response) => {
    hub.requests.push({ url: request.url, range: request.headers.range });
    const [, id, verb, path] =
      /^(?:\/api\/models)?\/([^/]+\/[^/]+)\/(tree|resolve)\/[^/?]+\/?([^?]*)/.exec(request.url) ?? [];
    const files = repositories[id];
    if (!files) return response.writeHead(403).end();
    if (verb === 'tree') return response.end(JSON.stringify(Object.entries(files).map(describe)));
    const from = hub.honoursRanges ? Number(/\d+/.exec(request.headers.range ?? '0')[0]) : 0;
    response.writeHead(from ? 206 : 200, { 'content-length': files[path].length - from });
    return hub.send(response, files[path].subarray(from));
  };
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  hub.env = { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`, HF_TOKEN: '', no_proxy: '127.0.0.1' };
  return Object.assign(hub, { answer, close: () => server.close() });
}

function describe([path, bytes]) {
  const oid = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  const lfs = { oid: createHash('sha256').update(bytes).digest('hex'), size: bytes.length };
  return { type: 'file', path, size: bytes.length, oid, lfs: path.endsWith('.json') ? undefined : lfs };
}
