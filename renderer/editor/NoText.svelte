<script lang="ts">
  import AudioLines from '@lucide/svelte/icons/audio-lines';
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import { insertParagraph } from '../../core/editing/passages.ts';
  import { call } from '../api.ts';
  import ModelsNeeded from '../library/ModelsNeeded.svelte';
  import Empty from '../parts/Empty.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';
  import type { Desk } from './desk.svelte.ts';

  const { desk }: { desk: Desk } = $props();
  const { id: recordingId, isTranscribed, durationMs } = $derived(desk.recording);
  const job = $derived(app.library.jobs.find((job) => job.recordingId === recordingId));

  function typeByHand(): void {
    const startMs = desk.player.timeMs;
    desk.change('typing', (draft) => insertParagraph(draft, { startMs, endMs: startMs }));
    requestAnimationFrame(() => desk.text.editor.focus());
  }
</script>

<div class="row grow">
  {#if job?.state === 'waiting'}
    <div class="needed"><ModelsNeeded /></div>
  {:else if job?.state === 'failed'}
    <Empty icon={CircleAlert} title={t('The recording could not be transcribed')} text={job.reason ?? ''} />
  {:else if job}
    <Empty
      icon={Hourglass}
      title={t('The text appears here as it is recognised')}
      text={t('You can listen meanwhile, and correct it as soon as it comes.')}
    />
  {:else}
    <Empty icon={AudioLines} title={t(isTranscribed ? 'No speech was found' : 'Not transcribed yet')}>
      <div class="row">
        {#if !isTranscribed}
          <button
            class="primary"
            onclick={() => call('transcribe', { recordingId, range: null, options: {} })}
          >
            {t('Transcribe')}
          </button>
        {/if}
        <button disabled={durationMs === 0} onclick={typeByHand}>{t('Type it yourself')}</button>
      </div>
    </Empty>
  {/if}
</div>

<style>
  .grow {
    overflow: auto;
  }
  .needed {
    width: min(42rem, 90%);
    margin: auto;
  }
</style>
