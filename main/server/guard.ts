import { timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';

export interface Env {
  Bindings: HttpBindings;
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The editor writes its own style sheet.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "media-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  // No recording or text may stay behind in a browser's cache.
  'cache-control': 'no-store',
};

export function isSecret(given: string | undefined, secret: string): boolean {
  const [a, b] = [given ?? '', secret].map((text) => Buffer.from(text));
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Refuses other sites, whether they call this address or point a name of their own at it. */
export const ownOriginOnly: MiddlewareHandler<Env> = async (context, next) => {
  const { incoming, outgoing } = context.env;
  for (const [name, value] of Object.entries(HEADERS)) outgoing.setHeader(name, value);
  const { host = '', origin = `http://${host}` } = incoming.headers;
  const isOwnHost = ['127.0.0.1', 'localhost'].some(
    (name) => host === `${name}:${incoming.socket.localPort ?? 0}`,
  );
  if (!isOwnHost || origin !== `http://${host}`)
    return context.json({ error: 'This request comes from another site.' }, 403);
  return next();
};

/** Not in a cookie, which every other server on this machine would be sent. Pages and media cannot set a header. */
const tokenOf = ({ req }: Context<Env>): string | undefined =>
  /^Bearer (.*)/.exec(req.header('authorization') ?? '')?.[1] ??
  req.query('token') ??
  /^\/app\/([^/]*)/.exec(req.path)?.[1];

export const tokenOnly =
  (token: string): MiddlewareHandler<Env> =>
  async (context, next) =>
    isSecret(tokenOf(context), token)
      ? next()
      : context.json({ error: 'Open the address that Tapescript printed when it started.' }, 401);
