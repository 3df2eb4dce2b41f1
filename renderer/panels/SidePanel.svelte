<script lang="ts">
  import { untrack } from 'svelte';
  import { marksOf } from '../../core/editing/marks.ts';
  import type { Desk, Panel } from '../editor/desk.svelte.ts';
  import { provide } from '../keys/keys.ts';
  import { count, t } from '../strings/index.ts';
  import HistoryPanel from './HistoryPanel.svelte';
  import Picture from './Picture.svelte';
  import QuotesPanel from './QuotesPanel.svelte';
  import { Review } from './review.svelte.ts';
  import ReviewPanel from './ReviewPanel.svelte';
  import SpeakersPanel from './SpeakersPanel.svelte';

  const { desk }: { desk: Desk } = $props();
  const review = new Review(untrack(() => desk));

  const PANELS: Panel[] = ['Speakers', 'Review', 'Quotes', 'History'];
  const counts: Partial<Record<Panel, number>> = $derived({
    Review: review.listed.length,
    Quotes: marksOf(desk.draft.marks, 'quote').length,
  });

  const focusTab = () => document.getElementById(`tab-${desk.panel}`)?.focus();

  $effect(() =>
    provide({
      focusPanel: focusTab,
      nextConcern: () => review.step(1),
      previousConcern: () => review.step(-1),
      acceptConcern: () => review.accept(),
    }),
  );

  function onkeydown({ key }: KeyboardEvent): void {
    const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? PANELS.length - 1 : 0;
    desk.panel = PANELS[(PANELS.indexOf(desk.panel) + step) % PANELS.length];
    if (step) focusTab();
  }
</script>

<aside>
  {#if desk.recording.hasPicture}<Picture {desk} />{/if}
  <div class="row" role="tablist">
    {#each PANELS as panel (panel)}
      {const isOpen = $derived(panel === desk.panel)}
      <button
        role="tab"
        id="tab-{panel}"
        aria-selected={isOpen}
        aria-controls="panel"
        tabindex={isOpen ? 0 : -1}
        onclick={() => (desk.panel = panel)}
        {onkeydown}
      >
        {t(panel)}{#if counts[panel]}<span class="figures">
            {counts[panel] > 999 ? `${count(999)}+` : count(counts[panel])}
          </span>{/if}
      </button>
    {/each}
  </div>
  <div class="grow" role="tabpanel" id="panel" aria-labelledby="tab-{desk.panel}">
    <!-- It stays alive, as it looks for known voices only once. -->
    <SpeakersPanel {desk} hidden={desk.panel !== 'Speakers'} />
    {#if desk.panel === 'Review'}<ReviewPanel {desk} {review} />{/if}
    {#if desk.panel === 'Quotes'}<QuotesPanel {desk} />{/if}
    {#if desk.panel === 'History'}<HistoryPanel {desk} />{/if}
  </div>
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    border-left: 1px solid var(--line);
    contain: strict;
  }
  [role='tablist'] {
    flex: none;
    gap: 0;
    height: 2.75rem;
    padding: 0 0.4rem;
    border-bottom: 1px solid var(--line);
  }
  button {
    flex: auto;
    gap: 0.3rem;
    height: 100%;
    padding: 0 0.2rem;
    border: 0;
    border-radius: 0;
    background-color: transparent;
    color: var(--soft);
    font-size: 0.8125rem;
    outline-offset: -3px;
  }
  button[aria-selected='true'] {
    color: var(--ink);
    box-shadow: 0 -2px var(--accent) inset;
  }
  span {
    padding: 0 0.35rem;
    border-radius: 1rem;
    background: var(--line);
    color: var(--ink);
    font-size: 0.6875rem;
  }
  [role='tabpanel'] {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    min-height: 0;
    padding: 0.85rem;
    overflow: auto;
  }
</style>
