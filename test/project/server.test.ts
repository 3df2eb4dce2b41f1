import { request } from 'node:http';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startBackEnd } from '../support/window.ts';
import { sampleProject, useBackEnd } from '../support/workstation.ts';

/** `fetch` would not send a Host of our choosing. */
async function send({ port }, path, headers = {}, body = undefined) {
  const [response] = await once(
    request({ host: '127.0.0.1', port, path, headers, method: body === undefined ? 'GET' : 'POST' }).end(
      body,
    ),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('a request without the token, or with a foreign Host or Origin, is refused', async () => {
  const backEnd = await useBackEnd({ project: await sampleProject() });
  const { token, port } = backEnd;
  const page = await send(backEnd, `/?token=${token}`);
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  const script = /src="([^"]+)"/.exec(page.body)[1];
  for (const [path, body] of [
    [`/?token=${token}`],
    [script],
    [`/api/recordings/1/sound?token=${token}`],
    [`/api/library?token=${token}`, '{}'],
  ]) {
    const status = async (path, headers?) => (await send(backEnd, path, headers, body)).status;
    expect(await status(path, { origin: `http://127.0.0.1:${port}` })).toBe(200);
    expect(await status(path.replace(token, ''))).toBe(401);
    expect(await status(path.replace(token, 'x'.repeat(token.length)))).toBe(401);
    for (const host of [`rebound.example:${port}`, `127.0.0.1.example:${port}`, '127.0.0.1:1'])
      expect(await status(path, { host })).toBe(403);
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
      expect(await status(path, { origin })).toBe(403);
  }
  expect((await send(backEnd, `/app/${token}/%2e%2e/cli.js`)).status).not.toBe(200);
  expect((await send(backEnd, '/launch/guess')).status).toBe(401);
});

test('sound is served in ranges and never cached, and a bad request is named', async () => {
  const backEnd = await useBackEnd({ project: await sampleProject() });
  const authorization = `Bearer ${backEnd.token}`;
  expect(
    await send(backEnd, '/api/recordings/1/sound', { authorization, range: 'bytes=100-199' }),
  ).toMatchObject({
    status: 206,
    headers: { 'content-length': '100', 'cache-control': 'no-store' },
  });
  expect(await send(backEnd, '/api/library', { authorization }, '{')).toMatchObject({
    status: 400,
    body: expect.stringContaining('not JSON'),
  });
  expect((await send(backEnd, '/api/library?project=another', { authorization }, '{}')).status).toBe(409);
  await expect(backEnd.call('draft', { recordingId: 'one' })).rejects.toThrow(/recordingId/);
  await expect(backEnd.draft(9)).rejects.toThrow(/no longer in the project/);

  const before = await backEnd.draft();
  const paragraphs = [
    { id: before.paragraphs[0].id, before: { text: '' }, after: { text: 'changed' } },
    { id: 1, before: {}, after: null },
  ];
  const { revision } = await backEnd.call('draft', { recordingId: 1, sinceRevision: null });
  const edit = { speakers: [], turns: [], marks: [], paragraphs };
  await expect(
    backEnd.call('edit', {
      recordingId: 1,
      baseRevision: revision,
      windowId: 1,
      editId: 1,
      kind: 'typing',
      joinsLast: false,
      edit,
    }),
  ).rejects.toThrow(/not there/);
  expect(await backEnd.draft()).toEqual(before);
});

test('a project has one workstation at a time, which can switch to another', async () => {
  const backEnd = await useBackEnd();
  await expect(startBackEnd({ home: backEnd.home, project: backEnd.project })).rejects.toThrow(
    /already open in another Tapescript/,
  );
  await backEnd.call('openProject', { path: await sampleProject() });
  expect((await backEnd.call('library')).recordings).toMatchObject([{ name: 'sample' }]);
  expect((await (await useBackEnd({ project: backEnd.project })).call('library')).recordings).toEqual([]);
});
