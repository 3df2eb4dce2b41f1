import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { REQUESTS, type CallName } from '../../core/api/contract.ts';
import { transcriptOf } from '../../core/editing/draft.ts';
import { UserError } from '../../core/errors.ts';
import { WRITERS, type Format } from '../../core/formats/writers.ts';
import { handlersOf } from '../workstation/handlers.ts';
import type { Workstation } from '../workstation/workstation.ts';
import type { Env } from './guard.ts';

/** Several times an edit that replaces all of a day-long transcript. */
const MOST_BODY_BYTES = 256e6;

const sendFile = async (context: Context<Env, string>, path: string | undefined): Promise<Response> =>
  (path === undefined ? undefined : await serveStatic({ path })(context, () => Promise.resolve())) ??
  context.notFound();

export function apiOf(workstation: Workstation): Hono<Env> {
  const api = new Hono<Env>();

  // Ids mean something only within a project, so a window that has missed a switch must not go on.
  api.use(async (context, next) => {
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

  api.get('/recordings/:id{\\d+}/export/:format', (context) => {
    const { drafts, recordings } = workstation.open.project;
    const { id, name } = recordings.get(Number(context.req.param('id')));
    const format = z.enum(Object.keys(WRITERS) as Format[]).parse(context.req.param('format'));
    return context.text(WRITERS[format](transcriptOf(drafts.read(id)), name));
  });

  api.put('/media', async (context) => {
    const { open } = workstation;
    const name = context.req.query('name') ?? '';
    return context.json(
      await open.add((onAdded) => open.project.sources.admitCopy(name, context.env.incoming, onAdded)),
    );
  });

  const limit = bodyLimit({
    maxSize: MOST_BODY_BYTES,
    onError: (context) => context.json({ error: 'The request is too large.' }, 413),
  });
  for (const name of Object.keys(REQUESTS) as CallName[]) {
    api.post(`/${name}`, limit, async (context) => {
      const body: unknown = await context.req.json().catch(() => {
        throw new UserError('The request is not JSON.');
      });
      const answer = await handlersOf(workstation)[name](REQUESTS[name].parse(body) as never);
      return context.body(JSON.stringify(answer ?? null), 200, { 'content-type': 'application/json' });
    });
  }
  return api;
}
