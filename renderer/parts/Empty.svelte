<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  const {
    icon: Icon,
    title,
    text = '',
    children,
  }: { icon: LucideIcon; title: string; text?: string; children?: Snippet } = $props();
</script>

<div class="stack">
  <span class="badge"><Icon size={22} /></span>
  <strong>{title}</strong>
  {#if text}<p class="soft">{text}</p>{/if}
  {@render children?.()}
</div>

<style>
  div {
    align-items: center;
    gap: 0.5rem;
    max-width: 30rem;
    margin: auto;
    padding: 2rem 1rem;
    text-align: center;
    overflow-wrap: anywhere;
  }
  .badge {
    display: grid;
    place-items: center;
    width: 3rem;
    height: 3rem;
    margin-bottom: 0.25rem;
    border-radius: 50%;
    background: var(--sunken);
    color: var(--soft);
  }
</style>
