<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { isComposing } from '../keys/keys.ts';
  import { t } from '../strings/index.ts';

  const {
    title,
    width = '32rem',
    onclose,
    children,
  }: { title: string; width?: string; onclose: () => void; children: Snippet } = $props();
  const id = $props.id();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    (
      dialog.querySelector<HTMLElement>('[data-first]') ?? dialog.querySelector<HTMLElement>('.body')
    )?.focus();
    // A dialog that is taken off the page does not hand the focus back by itself.
    return () =>
      queueMicrotask(
        () => document.activeElement === document.body && opener instanceof HTMLElement && opener.focus(),
      );
  }
</script>

<dialog
  aria-labelledby={id}
  closedby="any"
  style:width
  {onclose}
  onkeydown={(event) => event.key === 'Escape' && isComposing(event) && event.preventDefault()}
  {@attach open}
>
  <div class="row head">
    <h2 {id} class="grow">{title}</h2>
    <button class="quiet icon" aria-label={t('Close')} onclick={onclose}><X size={18} /></button>
  </div>
  <div class="body stack" tabindex="-1">{@render children()}</div>
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    max-width: calc(100vw - 2rem);
    max-height: 86vh;
    margin-top: 7vh;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--surface);
    color: inherit;
    box-shadow: var(--shadow);
  }
  dialog::backdrop {
    background: light-dark(#1f1d1a59, #000000a6);
  }
  .head {
    padding: 1rem 1rem 0.25rem 1.5rem;
  }
  h2 {
    font-size: 1.0625rem;
    overflow-wrap: anywhere;
  }
  .body {
    gap: 1rem;
    padding: 0.5rem 1.5rem 1.5rem;
    overflow: auto;
    outline: none;
  }
</style>
