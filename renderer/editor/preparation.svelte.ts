import type { Preparation } from '../../core/api/views.ts';
import { call } from '../api.ts';
import { app } from '../shell/app.svelte.ts';

const POLL_MS = 300;

/**
 * Has the back end make a playable copy, for as long as the calling component lives and `isWanted` holds.
 * It is asked again and again, as a request that waited would hold one of the browser's few connections.
 */
export function prepare(
  recordingId: number,
  copy: 'sound' | 'picture',
  isWanted: () => boolean,
): { status: Preparation | undefined; retry: () => unknown } {
  let tries = $state(0);
  const preparation = $state({ status: undefined as Preparation | undefined, retry: () => (tries += 1) });
  const dueTry = $derived(isWanted() && app.isConnected ? tries : undefined);
  $effect(() => {
    if (dueTry === undefined) return undefined;
    const stop = new AbortController();
    let timer: number | undefined;
    const ask = async (): Promise<void> => {
      const status = await call('prepare', { recordingId, copy }, stop.signal);
      // The recording's length is known only now.
      if (status.state === 'ready' && timer !== undefined) await app.refreshLibrary();
      preparation.status = status;
      if (status.state === 'preparing') timer = window.setTimeout(() => void ask(), POLL_MS);
    };
    void ask();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  });
  return preparation;
}
