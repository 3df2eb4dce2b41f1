<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import type { ModelView } from '../../core/api/views.ts';
  import { call } from '../api.ts';
  import IconButton from '../parts/IconButton.svelte';
  import Meter from '../parts/Meter.svelte';
  import { isWords, size, t } from '../strings/index.ts';

  const { model, children }: { model: ModelView; children?: Snippet } = $props();

  const ROLES = {
    recognition: 'Speech recognition',
    segmentation: 'Speech and speaker activity',
    voices: 'Speaker model',
    detection: 'Voice detection',
  } as const;
  const progress = $derived(model.download === 'queued' ? undefined : model.download);
</script>

<li class="row">
  <div class="grow">
    <div class="name">{model.id}</div>
    <div class="fine">{t(isWords(model.purpose) ? model.purpose : ROLES[model.role])}</div>
    {#if model.failure}<div class="failure" role="alert">{model.failure}</div>{/if}
  </div>
  {#if model.download}
    <div class="row download">
      <Meter
        label={t(progress ? 'Downloading' : 'Queued')}
        fraction={progress?.fraction ?? 0}
        leftMs={progress?.leftMs}
      />
      <IconButton icon={X} label={t('Cancel')} onclick={() => call('stopDownload', { id: model.id })} />
    </div>
  {:else}
    <span class="soft figures">{model.bytes ? size(model.bytes) : ''}</span>
    {@render children?.()}
  {/if}
</li>

<style>
  li {
    gap: 1rem;
    padding: 0.55rem 0;
    border-top: 1px solid var(--line);
  }
  .name {
    font-weight: 500;
    overflow-wrap: anywhere;
  }
  .failure {
    font-size: 0.8125rem;
  }
  .download {
    width: 17rem;
  }
</style>
