<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import X from '@lucide/svelte/icons/x';
  import IconButton from '../parts/IconButton.svelte';
  import { t } from '../strings/index.ts';
  import { messages } from './messages.svelte.ts';

  const MOST_DETAILS = 500;
</script>

<div class="stack toasts" role="status">
  {#each messages.toasts as toast (toast)}
    <div class="row card">
      {#if toast.isError}<span class="row failure"><CircleAlert size={18} /></span>{/if}
      <div class="grow">
        {toast.text}
        {#if toast.details.length > 0}
          <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
          <div class="details" role="group" aria-label={toast.text} tabindex="0">
            {#each toast.details.slice(0, MOST_DETAILS) as detail, index (index)}<p class="fine">
                {detail}
              </p>{/each}
            {#if toast.details.length > MOST_DETAILS}<p class="fine">
                {t('and {count} more', { count: toast.details.length - MOST_DETAILS })}
              </p>{/if}
          </div>
        {/if}
      </div>
      <IconButton icon={X} label={t('Close')} small onclick={() => messages.dismiss(toast)} />
    </div>
  {/each}
</div>

<style>
  .details {
    max-height: 11rem;
    overflow: auto;
  }
  .toasts {
    position: fixed;
    z-index: 10;
    top: 3.9rem;
    left: 50%;
    align-items: center;
    gap: 0.5rem;
    width: max-content;
    max-width: min(38rem, 90vw);
    translate: -50%;
  }
  .card {
    gap: 0.7rem;
    padding: 0.5rem 0.5rem 0.5rem 0.9rem;
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }
</style>
