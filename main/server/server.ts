import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createAdaptorServer } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { z } from 'zod';
import { messageOf, reasonOf, UserError } from '../../core/errors.ts';
import type { Workstation } from '../workstation/workstation.ts';
import { apiOf } from './api.ts';
import { isSecret, ownOriginOnly, tokenOnly, type Env } from './guard.ts';

// The build puts the window's files beside the bundle that holds this one.
const RENDERER_FOLDER = fileURLToPath(new URL('./renderer', import.meta.url));

const newSecret = (): string => randomBytes(24).toString('base64url');

export interface Addresses {
  readonly address: string;
  /** Leads to the address once. A browser is started with this, as other users can read its command line. */
  readonly launchAddress: string;
}

/** Serves the workstation to this machine alone, and only to those who know the token. */
export async function serve(workstation: Workstation, port: number, token = newSecret()): Promise<Addresses> {
  let ticket = newSecret();
  const app = new Hono<Env>()
    .use(ownOriginOnly)
    .get('/launch/:ticket', async (context, next) => {
      if (!isSecret(context.req.param('ticket'), ticket)) return next();
      ticket = newSecret();
      return context.redirect(`/?token=${token}`);
    })
    .use(tokenOnly(token))
    .route('/api', apiOf(workstation))
    .get('/', async (context) =>
      context.html(
        (await readFile(join(RENDERER_FOLDER, 'index.html'), 'utf8')).replaceAll('"./', `"/app/${token}/`),
      ),
    )
    .get(
      '/app/*',
      serveStatic({ root: RENDERER_FOLDER, rewriteRequestPath: (path) => path.replace(/^\/app\/[^/]*/, '') }),
    )
    .onError((error, context) =>
      error instanceof z.ZodError
        ? context.json({ error: z.prettifyError(error) }, 400)
        : context.json({ error: messageOf(error) }, error instanceof UserError ? 400 : 500),
    );
  // Copying a long video into the project may take any time.
  const server = createAdaptorServer({ fetch: app.fetch, serverOptions: { requestTimeout: 0 } }) as Server;
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new UserError(`Cannot listen on port ${port} (${reasonOf(error)}).`);
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { address: `${origin}/?token=${token}`, launchAddress: `${origin}/launch/${ticket}` };
}
