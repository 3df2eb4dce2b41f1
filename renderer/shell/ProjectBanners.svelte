<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Wrench from '@lucide/svelte/icons/wrench';
  import { locale, t } from '../strings/index.ts';
  import { app } from './app.svelte.ts';

  const { repair, troubles } = $derived(app.library);
  let dismissed = $state<string>();
</script>

{#if repair && JSON.stringify(repair) !== dismissed}
  <div class="banner" role="alert">
    <Wrench size={16} />
    <span class="grow">
      <strong>{t('This project was damaged, and has been repaired.')}</strong>
      {#if repair.backupAtMs !== null}
        {t('Restored from the backup of {time}.', {
          time: new Date(repair.backupAtMs).toLocaleString(locale(), {
            dateStyle: 'long',
            timeStyle: 'short',
          }),
        })}
      {/if}
      {#if repair.older.length > 0}{t('Any later changes are missing from: {names}.', {
          names: repair.older.slice(0, 20).join(', ') + (repair.older.length > 20 ? '…' : ''),
        })}{/if}
      {#if repair.lost.length > 0}{t('In no backup, and lost: {names}.', {
          names: repair.lost.join(', '),
        })}{/if}
    </span>
    <button class="small" onclick={() => (dismissed = JSON.stringify(repair))}>{t('Close')}</button>
  </div>
{/if}
{#if troubles.queue ?? troubles.backup}
  <div class="banner grave" role="alert">
    <TriangleAlert size={16} />{t(troubles.queue ? 'The queue is waiting.' : 'No backup could be made.')}
    {troubles.queue ?? troubles.backup}
  </div>
{/if}
