<script lang="ts" module>
  /** Kept while the window is open, so that one can come back for the next hit. */
  let query = $state('');
</script>

<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { getAbortSignal } from 'svelte';
  import type { Hit } from '../../core/api/views.ts';
  import { call } from '../api.ts';
  import { isComposing } from '../keys/keys.ts';
  import Dialog from '../parts/Dialog.svelte';
  import Empty from '../parts/Empty.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { clock, nameOfSpeaker, t } from '../strings/index.ts';

  const PAGE = 50;
  const MOST_HITS = 5000;
  let limit = $state(PAGE);
  let hits = $state.raw<readonly Hit[]>();

  $effect(() => {
    if (query.trim()) void call('search', { query, limit }, getAbortSignal()).then((found) => (hits = found));
    else hits = undefined;
  });

  function open({ recordingId, startMs }: Hit): void {
    app.dialog = undefined;
    app.go({ recordingId, atMs: startMs });
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')];
    const at = stops.indexOf(event.target as HTMLElement);
    if (isComposing(event)) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp')
      stops.at(Math.max(at + (event.key === 'ArrowDown' ? 1 : -1), 0))?.focus();
    else if (event.key === 'Enter' && at === 0 && hits?.length) open(hits[0]);
    else return;
    event.preventDefault();
  }
</script>

<Dialog title={t('Search the project')} width="46rem" onclose={() => (app.dialog = undefined)}>
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
  <div class="stack" role="search" {onkeydown}>
    <input
      data-first
      maxlength="500"
      aria-label={t('Search the project')}
      placeholder={t('Words in any script')}
      bind:value={query}
      oninput={() => (limit = PAGE)}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
    {#if !hits}
      <Empty
        icon={Search}
        title={t('Search every transcript')}
        text={t('Choose a result to go to that moment.')}
      />
    {:else if hits.length === 0}
      <Empty icon={SearchX} title={t('Nothing was found')} text={t('Words must stand in the order typed.')} />
    {:else}
      <p class="fine" role="status">
        {t(hits.length < limit ? 'Results: {count}' : 'The first {count} results', { count: hits.length })}
      </p>
      <ul>
        {#each hits as hit, index (hit)}
          <li>
            {#if hit.recordingId !== hits[index - 1]?.recordingId}<h3 class="clipped">
                {hit.recordingName}
              </h3>{/if}
            <button class="entry" onclick={() => open(hit)}>
              <span class="fine figures">{clock(hit.startMs)}</span>
              <span class="fine clipped">
                {hit.speakerId === null ? '' : nameOfSpeaker({ id: hit.speakerId, name: hit.speakerName })}
              </span>
              <span lang={hit.language || undefined} dir="auto">
                {hit.text.slice(0, hit.from)}<mark>{hit.text.slice(hit.from, hit.to)}</mark>{hit.text.slice(
                  hit.to,
                )}
              </span>
            </button>
          </li>
        {/each}
      </ul>
      {#if hits.length === limit && limit < MOST_HITS}<button
          onclick={() => (limit = Math.min(4 * limit, MOST_HITS))}
        >
          {t('Show more')}
        </button>{/if}
    {/if}
  </div>
</Dialog>

<style>
  div input[data-first] {
    position: sticky;
    top: 0;
    min-height: 2.6rem;
    padding: 0 0.8rem;
    font-size: 1rem;
  }
  ul {
    margin: -0.75rem -0.65rem 0;
  }
  h3 {
    padding: 0.7rem 0.65rem 0.15rem;
  }
  button.entry {
    display: grid;
    grid-template-columns: 3.4rem 6.5rem 1fr;
    align-items: baseline;
  }
</style>
