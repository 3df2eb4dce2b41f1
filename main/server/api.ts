import { createReadStream, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import { CLIP, EXPORT, REQUESTS, type CallName } from '../../core/api/contract.ts';
import { UserError } from '../../core/errors.ts';
import { FORMATS, MOST_TRANSCRIPT_BYTES } from '../../core/formats/catalogue.ts';
import { clipName, safeFileName } from '../../core/formats/file-names.ts';
import { RecordingExport } from '../export/recording-export.ts';
import { scratchFile } from '../folders.ts';
import { handlersOf } from '../workstation/handlers.ts';
import type { Workstation } from '../workstation/workstation.ts';
import type { Env } from './guard.ts';

/** Several times an edit that replaces all of a day-long transcript. */
const MOST_BODY_BYTES = 256e6;

const sendFile = async (context: Context<Env, string>, path: string | undefined): Promise<Response> =>
  (path === undefined ? undefined : await serveStatic({ path })(context, () => Promise.resolve())) ??
  context.notFound();

const limitTo = (maxSize: number) =>
  bodyLimit({ maxSize, onError: (context) => context.json({ error: 'The request is too large.' }, 413) });

const bodyOf = (context: Context<Env, string>): Promise<unknown> =>
  context.req.json().catch(() => {
    throw new UserError('The request is not JSON.');
  });

/** The file is made whole first, so that a failure is told and not sent as half a file. */
async function sendMade(
  context: Context<Env, string>,
  name: string,
  make: (path: string, notes: string[]) => Promise<void>,
): Promise<Response> {
  const [path, notes] = [scratchFile('export'), [] as string[]];
  const remove = (): void => rmSync(path, { force: true });
  await make(path, notes).catch((error: unknown) => {
    remove();
    throw error;
  });
  const headers = {
    'content-type': 'application/octet-stream',
    'x-about': encodeURIComponent(JSON.stringify({ name, notes })),
  };
  return context.body(
    Readable.toWeb(
      createReadStream(path, { highWaterMark: 1 << 20 }).once('close', remove),
    ) as ReadableStream,
    200,
    headers,
  );
}

export function apiOf(workstation: Workstation): Hono<Env> {
  const api = new Hono<Env>();

  // Ids mean something only within a project, so a window that has missed a switch must not go on.
  api.use(async (context, next) => {
    await workstation.reopening;
    const expected = context.req.query('project');
    if (expected === undefined || expected === workstation.open.project.folder) return next();
    return context.json({ error: 'Another project has been opened.' }, 409);
  });

  api.get('/news', (context) =>
    streamSSE(context, async (stream) => {
      const stop = workstation.listen(
        (news) => void stream.writeSSE({ data: JSON.stringify(news), retry: 500 }),
      );
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      stop();
    }),
  );

  api.get('/recordings/:id{\\d+}/:file{sound|peaks|picture|source}', async (context) => {
    const { project, cache } = workstation.open;
    const recording = project.recordings.get(Number(context.req.param('id')));
    const file = context.req.param('file') as 'sound' | 'peaks' | 'picture' | 'source';
    if (file !== 'source') return sendFile(context, cache.pathOf(recording.id, file));
    const response = await sendFile(
      context,
      recording.hasPicture ? await project.sources.locate(recording) : undefined,
    );
    // Whatever its name, a user's file is never a page.
    response.headers.set('content-type', 'application/octet-stream');
    return response;
  });

  api.put('/media', async (context) => {
    const { open } = workstation;
    const name = context.req.query('name') ?? '';
    return context.json(
      await open.add((onAdded) => open.project.sources.admitCopy(name, context.env.incoming, onAdded)),
    );
  });

  api.put('/models', async (context) => context.json(await workstation.models.import(context.env.incoming)));

  api.put('/recordings/:id{\\d+}/transcript', limitTo(MOST_TRANSCRIPT_BYTES), async (context) => {
    const { open } = workstation;
    const { importTranscript, isUntimed } = await import('../project/imports.ts');
    const tiers = (context.req.query('tiers') ?? '').split('\n').filter(Boolean);
    const file = {
      name: context.req.query('name') ?? '',
      bytes: new Uint8Array(await context.req.arrayBuffer()),
      tiers,
    };
    if (isUntimed(file.name, file.bytes)) {
      await open.attach(
        Number(context.req.param('id')),
        await (await import('../script-file.ts')).scriptIn(file.name, file.bytes),
      );
      return context.json(null);
    }
    return context.json(
      await open.importing(() => importTranscript(open.project, Number(context.req.param('id')), file)),
    );
  });

  const limit = limitTo(MOST_BODY_BYTES);
  api.post('/export', limit, async (context) => {
    const { recordingId, format, options } = EXPORT.parse(await bodyOf(context));
    const exported = new RecordingExport(
      workstation.open.project,
      workstation.open.cache,
      recordingId,
      options,
    );
    return sendMade(
      context,
      safeFileName(exported.publication.name) + FORMATS[format].suffix,
      (path, notes) =>
        writeFile(
          path,
          exported.render(format, (line) => notes.push(line)),
        ),
    );
  });
  api.post('/clip', limit, async (context) => {
    const { recordingId, format, span, options } = CLIP.parse(await bodyOf(context));
    const exported = new RecordingExport(
      workstation.open.project,
      workstation.open.cache,
      recordingId,
      options,
    );
    return sendMade(context, `${clipName(safeFileName(exported.publication.name), span)}.${format}`, (path) =>
      exported.clip(span, format, path),
    );
  });
  for (const name of Object.keys(REQUESTS) as CallName[]) {
    api.post(`/${name}`, limit, async (context) => {
      const body = await bodyOf(context);
      const answer = await handlersOf(workstation)[name](REQUESTS[name].parse(body) as never);
      return context.body(JSON.stringify(answer ?? null), 200, { 'content-type': 'application/json' });
    });
  }
  return api;
}
