<script lang="ts">
  import { untrack } from 'svelte';
  import type { ListedRecording } from '../../core/api/views.ts';
  import { channelsOf } from '../../core/channels/tracks.ts';
  import { messageOf } from '../../core/errors.ts';
  import { FRAME_RATES, timecodeAt } from '../../core/timecode.ts';
  import { call } from '../api.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { count, remarkText, t } from '../strings/index.ts';

  const props: { recording: ListedRecording; onclose: () => void } = $props();
  const {
    id: recordingId,
    tracks,
    remarks,
    audio,
    timecode,
    hasText,
    isTranscribed,
  } = untrack(() => props.recording);

  const shownStart = timecode ? timecodeAt(timecode, 0) : '';
  let track = $state(audio.track);
  let channel = $state(audio.channel);
  let transcribesAgain = $state(!hasText);
  let start = $state(shownStart);
  let rate = $state(timecode?.rate ?? '25');
  let failure = $state('');

  const channels = $derived(channelsOf(tracks).filter((each) => track === null || each.track === track - 1));
  const isNewSound = $derived(track !== audio.track || channel !== audio.channel);

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      const chosen = start.trim()
        ? { rate, start: start === shownStart && timecode ? timecode.start : start }
        : null;
      await call('setTimecode', { recordingId, timecode: chosen });
      if (isNewSound)
        await call('setAudio', {
          recordingId,
          audio: { track, channel },
          transcribesAgain: transcribesAgain && (hasText || isTranscribed),
        });
      props.onclose();
    } catch (error) {
      failure = messageOf(error);
    }
  }
</script>

<Dialog title={t('Sound and timecode')} width="36rem" onclose={props.onclose}>
  <form class="stack" {onsubmit}>
    <div class="row">
      <label class="field grow">
        <span>{t('Track')}</span>
        <select bind:value={track} onchange={() => (channel = 'auto')}>
          <option value={null}>{t('Automatic')}</option>
          {#each tracks as { layout, language, title, channels: readable }, index (index)}
            <option value={index + 1} disabled={!readable}>
              {[count(index + 1), layout, language, title].filter(Boolean).join(' · ')}
            </option>
          {/each}
        </select>
      </label>
      <label class="field grow">
        <span>{t('Channel')}</span>
        <select bind:value={channel}>
          <option value="auto">{t('Automatic')}</option>
          {#if channels.length > 1}
            <option value="each">{t('One speaker on each')}</option>
            <option value="mix">{t('All, mixed evenly')}</option>
            {#if channels.some(({ isCentre }) => isCentre)}<option value="centre">
                {t('Centre only')}
              </option>{/if}
            {#each channels.keys() as index (index)}<option value={index + 1}>
                {t('Only channel {number}', { number: index + 1 })}
              </option>{/each}
          {/if}
        </select>
      </label>
    </div>
    {#if isNewSound && hasText}
      <label class="row">
        <input type="checkbox" bind:checked={transcribesAgain} />{t(
          'Transcribe again, in place of the present text',
        )}
      </label>
    {:else if !isNewSound}
      {#each remarks as remark (remark.kind)}<p class="fine">{remarkText(remark)}</p>{/each}
    {/if}
    <div class="row">
      <label class="field grow">
        <span>{t('Start timecode')}</span>
        <input
          class="figures"
          placeholder="10:00:00:00"
          bind:value={start}
          oninput={() => start.includes(';') && (rate = '29.97df')}
        />
      </label>
      <label class="field grow">
        <span>{t('Frames a second')}</span>
        <select bind:value={rate}>
          {#each FRAME_RATES as each (each)}<option value={each}>
              {each.replace('df', ' DF').replace(/97$/, '97 NDF')}
            </option>{/each}
        </select>
      </label>
    </div>
    <label class="row">
      <input
        type="checkbox"
        bind:checked={() => app.preferences.showsTimecode, (showsTimecode) => app.prefer({ showsTimecode })}
      />
      {t('Show timecode where a recording has one')}
    </label>
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      <span class="grow"></span>
      <button type="button" onclick={props.onclose}>{t('Cancel')}</button>
      <button class="primary">{t('Apply')}</button>
    </div>
  </form>
</Dialog>

<style>
  .field {
    flex-basis: 0;
  }
</style>
