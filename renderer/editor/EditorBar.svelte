<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Check from '@lucide/svelte/icons/check';
  import Download from '@lucide/svelte/icons/download';
  import type { ListedRecording } from '../../core/api/views.ts';
  import type { Format } from '../../core/formats/writers.ts';
  import { request, urlOf } from '../api.ts';
  import { hint, run } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { menu } from '../parts/menu.svelte.ts';
  import TopBar from '../shell/TopBar.svelte';
  import { t, type Words } from '../strings/index.ts';
  import type { Desk } from './desk.svelte.ts';

  const { recording, desk }: { recording: ListedRecording; desk: Desk | undefined } = $props();

  const FORMATS: Record<Format, Words> = {
    txt: 'Text',
    srt: 'Subtitles',
    vtt: 'Subtitles',
    json: 'Words with times',
    rttm: 'Speaker turns',
  };
  /** A save that takes less is not worth a flicker. */
  const SLOW_SAVE_MS = 400;

  const isSaved = $derived(desk?.status.isSaved ?? true);
  let isSlow = $state(false);
  $effect(() => {
    isSlow = false;
    const timer = isSaved ? undefined : setTimeout(() => (isSlow = true), SLOW_SAVE_MS);
    return () => clearTimeout(timer);
  });

  async function save(format: string): Promise<void> {
    await desk?.sync.settle();
    // By way of a blob, so that the token does not stay in the browser's list of downloads.
    const file = await (await request(urlOf(`recordings/${recording.id}/export/${format}`))).blob();
    const href = URL.createObjectURL(new Blob([file], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: `${recording.name}.${format}` }).click();
    URL.revokeObjectURL(href);
  }

  const chooseFormat = (event: Event) =>
    menu.show(
      event,
      t('Export'),
      Object.entries(FORMATS).map(([format, label]) => ({
        label: t(label),
        key: `.${format}`,
        run: () => save(format),
      })),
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
  <button aria-haspopup="menu" disabled={!desk?.draft.paragraphs.length} onclick={chooseFormat}>
    <Download size={15} />{t('Export')}
  </button>
</TopBar>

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
