import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';
import { systemCertsAsync } from 'system-ca';
import { EnvHttpProxyAgent, fetch, type Dispatcher } from 'undici';

let dispatcher: Promise<Dispatcher> | undefined;

/** Node's own fetch knows neither the proxy nor the root certificates that an employer has set up. */
async function openDispatcher(): Promise<Dispatcher> {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  const found = await Promise.allSettled([systemCertsAsync(), extra ? readFile(extra, 'utf8') : []]);
  const tls = { ca: [...rootCertificates, ...found.flatMap((each) => ('value' in each ? each.value : []))] };
  return new EnvHttpProxyAgent({ connect: tls, requestTls: tls, proxyTls: tls });
}

/** The one way out of the machine. */
export async function fetchFromNetwork(
  url: string,
  options: { headers?: Record<string, string>; signal?: AbortSignal } = {},
): Promise<Response> {
  dispatcher ??= openDispatcher();
  return fetch(url, { ...options, dispatcher: await dispatcher });
}
