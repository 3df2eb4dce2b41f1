<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Check from '@lucide/svelte/icons/check';
  import Columns from '@lucide/svelte/icons/columns-2';
  import Download from '@lucide/svelte/icons/download';
  import FileInput from '@lucide/svelte/icons/file-input';
  import Sliders from '@lucide/svelte/icons/sliders-horizontal';
  import type { ListedRecording } from '../../core/api/views.ts';
  import CompareDialog from '../compare/CompareDialog.svelte';
  import { hint, provide, run } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import TopBar from '../shell/TopBar.svelte';
  import { t } from '../strings/index.ts';
  import ExportDialog from '../transfer/ExportDialog.svelte';
  import ImportDialog from '../transfer/ImportDialog.svelte';
  import type { Desk } from './desk.svelte.ts';
  import SourceDialog from './SourceDialog.svelte';

  const { recording, desk }: { recording: ListedRecording; desk: Desk | undefined } = $props();

  /** A save that takes less is not worth a flicker. */
  const SLOW_SAVE_MS = 400;

  const isSaved = $derived(desk?.status.isSaved ?? true);
  let isSlow = $state(false);
  $effect(() => {
    isSlow = false;
    const timer = isSaved ? undefined : setTimeout(() => (isSlow = true), SLOW_SAVE_MS);
    return () => clearTimeout(timer);
  });

  const hasContent = $derived(
    desk !== undefined && desk.draft.paragraphs.length + desk.draft.turns.length > 0,
  );
  let dialog = $state<'export' | 'import' | 'source' | 'compare'>();
  const onclose = () => (dialog = undefined);

  $effect(() =>
    provide({
      export: () => hasContent && (dialog = 'export'),
      import: () => desk?.canEdit && (dialog = 'import'),
      compare: () => hasContent && (dialog = 'compare'),
      source: () => (dialog = 'source'),
    }),
  );
</script>

<TopBar>
  <IconButton icon={ArrowLeft} label={hint('library')} onclick={() => run('library')} />
  <div class="row grow">
    <h1 class="clipped" title={recording.path}>{recording.name}</h1>
    {#if desk}
      <span class="row fine saved" data-saved={isSaved}>
        {#if desk.status.failure !== undefined && !isSaved}
          <span class="failure">{t('Not saved')}</span>
        {:else if isSlow}
          {t('Saving…')}
        {:else}
          <Check size={14} />{t('Saved')}
        {/if}
      </span>
    {/if}
  </div>
  <IconButton icon={Columns} label={hint('compare')} disabled={!hasContent} onclick={() => run('compare')} />
  <IconButton icon={Sliders} label={hint('source')} onclick={() => run('source')} />
  <IconButton
    icon={FileInput}
    label={hint('import')}
    disabled={!desk?.canEdit}
    onclick={() => run('import')}
  />
  <button title={hint('export')} disabled={!hasContent} onclick={() => run('export')}>
    <Download size={15} />{t('Export')}
  </button>
</TopBar>
{#if dialog === 'export' && desk}<ExportDialog {desk} {onclose} />{/if}
{#if dialog === 'compare' && desk}<CompareDialog {desk} {onclose} />{/if}
{#if dialog === 'import'}<ImportDialog recordingId={recording.id} {onclose} />{/if}
{#if dialog === 'source'}<SourceDialog {recording} {onclose} />{/if}

<style>
  h1 {
    font-size: 1rem;
  }
  .saved {
    gap: 0.25rem;
    margin: 0 0.5rem;
    white-space: nowrap;
  }
</style>
