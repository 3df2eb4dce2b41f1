import type { CallAnswer, CallName, CallRequest } from '../core/api/contract.ts';
import type { DesktopBridge, News } from '../core/api/views.ts';
import { UserError } from '../core/errors.ts';

export const desktop = (window as { tapescript?: DesktopBridge }).tapescript;

const identity: { token: string; project?: string } = {
  token: new URLSearchParams(location.search).get('token') ?? '',
};

/** From now on, the back end refuses this window's requests if it has another project open. */
export function bindToProject(folder: string): void {
  identity.project ??= folder;
}

export const urlOf = (path: string, query: Record<string, string> = {}): string =>
  `/api/${path}?${new URLSearchParams({ ...identity, ...query }).toString()}`;

/** What the back end refuses is a `UserError`. Any other error means that it could not be reached. */
export async function request(url: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({ error: response.statusText }))) as {
    error: string;
  };
  throw new UserError(error);
}

export async function call<Name extends CallName>(
  name: Name,
  body: CallRequest<Name>,
  signal?: AbortSignal,
): Promise<CallAnswer<Name>> {
  const headers = { 'content-type': 'application/json' };
  return (
    await request(urlOf(name), { method: 'POST', headers, body: JSON.stringify(body), signal })
  ).json() as Promise<CallAnswer<Name>>;
}

export async function upload<Answer>(kind: 'media' | 'models', file: File): Promise<Answer> {
  const url = urlOf(kind, { name: file.name });
  return (await request(url, { method: 'PUT', body: file })).json() as Promise<Answer>;
}

/** The browser connects again by itself after a break. */
export function listen(onNews: (news: News) => void, onConnection: (isConnected: boolean) => void): void {
  const source = new EventSource(urlOf('news'));
  source.onmessage = ({ data }: MessageEvent<string>) => onNews(JSON.parse(data) as News);
  source.onopen = () => onConnection(true);
  source.onerror = () => onConnection(false);
}
