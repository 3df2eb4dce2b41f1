<script lang="ts">
  import { untrack } from 'svelte';
  import { request, urlOf } from '../api.ts';
  import Meter from '../parts/Meter.svelte';
  import { t } from '../strings/index.ts';
  import { Peaks } from '../waveform/peaks.ts';
  import Waveform from '../waveform/Waveform.svelte';
  import type { Desk } from './desk.svelte.ts';
  import { prepare } from './preparation.svelte.ts';
  import Transport from './Transport.svelte';

  const { desk }: { desk: Desk } = $props();
  const recordingId = untrack(() => desk.recording.id);

  const sound = prepare(recordingId, 'sound', () => true);
  const isReady = $derived(sound.status?.state === 'ready');
  const isMissing = $derived(desk.recording.isMissing);
  let peaks = $state.raw<Peaks>();

  // A file that has been relinked is worth another try.
  $effect(() => {
    if (!isMissing && untrack(() => sound.status?.state) === 'failed') untrack(sound.retry);
  });

  $effect(() => {
    if (!isReady) return;
    untrack(() => desk.player.load(urlOf(`recordings/${recordingId}/sound`)));
    void request(urlOf(`recordings/${recordingId}/peaks`)).then(
      async (response) => (peaks = new Peaks(new Uint8Array(await response.arrayBuffer()))),
    );
  });
</script>

<section aria-label={t('Playback')}>
  <Transport {desk} {isReady} />
  {#if peaks}
    <Waveform {desk} {peaks} />
  {:else}
    <div class="row waiting">
      {#if sound.status?.state === 'failed'}
        <span class="failure">{t('The sound cannot be played.')}</span>
        <span class="fine">{sound.status.reason}</span>
        <button class="small" onclick={sound.retry}>{t('Try again')}</button>
      {:else if sound.status?.state === 'preparing'}
        <div class="row meter">
          <Meter label={t('Preparing the sound')} fraction={sound.status.fraction} />
        </div>
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    grid-column: 1 / -1;
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
  .waiting {
    flex-direction: column;
    justify-content: center;
    height: 10.5rem;
    padding: 0 2rem;
    overflow-wrap: anywhere;
  }
  .meter {
    width: 20rem;
  }
</style>
