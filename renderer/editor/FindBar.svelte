<script lang="ts">
  import {
    closeSearchPanel,
    findNext,
    findPrevious,
    openSearchPanel,
    replaceAll,
    replaceNext,
    SearchQuery,
    setSearchQuery,
  } from '@codemirror/search';
  import CaseSensitive from '@lucide/svelte/icons/case-sensitive';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import WholeWord from '@lucide/svelte/icons/whole-word';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { isComposing, provide } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { t } from '../strings/index.ts';
  import type { Desk } from './desk.svelte.ts';
  import { wholeWordTest } from './text-units.ts';

  const { desk }: { desk: Desk } = $props();
  const editor = $derived(desk.text.editor);

  const COUNT_DELAY_MS = 200;
  const LONGEST_SEED = 100;

  let isOpen = $state(false);
  let search = $state('');
  let replace = $state('');
  let caseSensitive = $state(false);
  let isWholeWord = $state(false);
  let matches = $state<number>();
  let field = $state<HTMLInputElement>();

  const query = $derived(
    new SearchQuery({
      search,
      replace,
      caseSensitive,
      literal: true,
      test: isWholeWord ? wholeWordTest : undefined,
    }),
  );

  async function open(): Promise<void> {
    const { from, to } = desk.text.selection;
    if (to > from && to - from < LONGEST_SEED) search = editor.state.sliceDoc(from, to);
    openSearchPanel(editor);
    editor.dispatch({ effects: setSearchQuery.of(query) });
    isOpen = true;
    await tick();
    field?.select();
  }

  function close(): void {
    isOpen = false;
    closeSearchPanel(editor);
    editor.focus();
  }

  $effect(() => provide({ find: open }));
  $effect(() => {
    if (isOpen) editor.dispatch({ effects: setSearchQuery.of(query) });
  });
  $effect(() => {
    matches = undefined;
    if (!isOpen || !query.valid || desk.draft.paragraphs.length === 0) return undefined;
    const timer = setTimeout(
      () => (matches = [...{ [Symbol.iterator]: () => query.getCursor(editor.state) }].length),
      COUNT_DELAY_MS,
    );
    return () => clearTimeout(timer);
  });

  function onkeydown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && search && event.target instanceof HTMLInputElement)
      (event.target === field ? (event.shiftKey ? findPrevious : findNext) : replaceNext)(editor);
  }
</script>

{#if isOpen}
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
  <div class="row wraps" role="search" aria-label={t('Find and replace')} {onkeydown}>
    <input
      class="grow"
      aria-label={t('Find')}
      placeholder={t('Find')}
      bind:this={field}
      bind:value={search}
    />
    <span class="fine figures matches" role="status">
      {matches === undefined ? '' : t('Results: {count}', { count: matches })}
    </span>
    <IconButton
      icon={CaseSensitive}
      label={t('Match case')}
      aria-pressed={caseSensitive}
      onclick={() => (caseSensitive = !caseSensitive)}
    />
    <IconButton
      icon={WholeWord}
      label={t('Whole words')}
      aria-pressed={isWholeWord}
      onclick={() => (isWholeWord = !isWholeWord)}
    />
    <IconButton
      icon={ChevronUp}
      label={t('Previous')}
      disabled={!search}
      onclick={() => findPrevious(editor)}
    />
    <IconButton icon={ChevronDown} label={t('Next')} disabled={!search} onclick={() => findNext(editor)} />
    <input class="grow" aria-label={t('Replace with')} placeholder={t('Replace with')} bind:value={replace} />
    <button disabled={!search || !desk.canEdit} onclick={() => replaceNext(editor)}>{t('Replace')}</button>
    <button disabled={!search || !desk.canEdit} onclick={() => replaceAll(editor)}>{t('Replace all')}</button>
    <IconButton icon={X} label={t('Close')} onclick={close} />
  </div>
{/if}

<style>
  div {
    gap: 0.3rem;
    padding: 0.45rem 0.75rem;
    border-bottom: 1px solid var(--line);
    background: var(--page);
  }
  div input.grow {
    flex-basis: 7rem;
  }
  .matches {
    min-width: 5.5rem;
    text-align: center;
  }
</style>
