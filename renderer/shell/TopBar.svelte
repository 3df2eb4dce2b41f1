<script lang="ts">
  import Boxes from '@lucide/svelte/icons/boxes';
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import Search from '@lucide/svelte/icons/search';
  import Settings from '@lucide/svelte/icons/settings';
  import type { Snippet } from 'svelte';
  import { hint, run } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { t } from '../strings/index.ts';

  const { children }: { children: Snippet } = $props();
</script>

<header class="row">
  {@render children()}
  <button class="search" title={hint('search')} onclick={() => run('search')}>
    <Search size={15} />{t('Search the project')}
  </button>
  <IconButton icon={Boxes} label={hint('models')} onclick={() => run('models')} />
  <IconButton icon={Keyboard} label={hint('shortcuts')} onclick={() => run('shortcuts')} />
  <IconButton icon={Settings} label={hint('settings')} onclick={() => run('settings')} />
</header>

<style>
  header {
    flex: none;
    gap: 0.3rem;
    height: 3.25rem;
    padding: 0 0.75rem;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  .search {
    justify-content: start;
    min-width: min(13rem, 15vw);
    margin: 0 0.4rem;
    border-color: transparent;
    background-color: var(--sunken);
    color: var(--soft);
    font-weight: 400;
  }
</style>
