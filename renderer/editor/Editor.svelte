<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import { getAbortSignal, untrack } from 'svelte';
  import type { ListedRecording } from '../../core/api/views.ts';
  import { messageOf } from '../../core/errors.ts';
  import { call } from '../api.ts';
  import Empty from '../parts/Empty.svelte';
  import { t } from '../strings/index.ts';
  import { Desk } from './desk.svelte.ts';
  import DeskView from './DeskView.svelte';
  import EditorBar from './EditorBar.svelte';

  const { recording }: { recording: ListedRecording } = $props();

  // The desk outlives the recording's row by a moment when that is deleted.
  let known = $state.raw(untrack(() => recording));
  $effect.pre(() => {
    known = recording;
  });

  let desk = $state.raw<Desk>();
  let failure = $state<string>();

  $effect(() => {
    call('draft', { recordingId: untrack(() => known.id), sinceRevision: null }, getAbortSignal()).then(
      (answer) => 'draft' in answer && (desk = new Desk(() => known, answer)),
      (error: unknown) => (failure = messageOf(error)),
    );
  });
</script>

<EditorBar {recording} {desk} />
{#if desk}
  <DeskView {desk} />
{:else}
  <main class="row grow" aria-busy={!failure}>
    {#if failure}
      <Empty icon={CircleAlert} title={t('The transcript cannot be opened')} text={failure} />
    {:else}
      <p class="soft">{t('Opening…')}</p>
    {/if}
  </main>
{/if}

<style>
  p {
    margin: auto;
    animation: appear 0.2s 0.4s both;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
