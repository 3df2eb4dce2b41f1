<script lang="ts">
  import AudioLines from '@lucide/svelte/icons/audio-lines';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Film from '@lucide/svelte/icons/film';
  import type { Job, ListedRecording } from '../../core/api/views.ts';
  import { call } from '../api.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { menu, speakerColour } from '../parts/menu.svelte.ts';
  import { app } from '../shell/app.svelte.ts';
  import { messages } from '../shell/messages.svelte.ts';
  import { clock, nameOfLanguage, nameOfSpeaker, percent, t } from '../strings/index.ts';
  import { askToRelink } from './adding.svelte.ts';

  const { recording, jobState }: { recording: ListedRecording; jobState: Job['state'] | undefined } =
    $props();
  const recordingId = $derived(recording.id);

  const NAMED_SPEAKERS = 4;

  function rename(): void {
    messages.question = {
      title: t('Rename'),
      field: { label: t('Name of the recording'), value: recording.name },
      action: 'Rename',
      answer: (name) => call('renameRecording', { recordingId, name }),
    };
  }

  function remove(): void {
    messages.question = {
      title: t('Delete “{name}”?', { name: recording.name }),
      text: t(
        'Its transcript, its history and any copy in the project are erased for good. Your original file is not touched.',
      ),
      action: 'Delete',
      isDangerous: true,
      answer: () => call('deleteRecording', { recordingId }),
    };
  }

  const transcribe = () => call('transcribe', { recordingId, range: null, options: {} });
</script>

<li>
  <button class="entry" title={recording.path} onclick={() => app.go({ recordingId })}>
    <span class="kind soft">
      {#if recording.hasPicture}<Film size={18} />{:else}<AudioLines size={18} />{/if}
    </span>
    <span class="grow">
      <strong class="clipped">{recording.name}</strong>
      <span class="row fine people">
        {#each recording.speakers.slice(0, NAMED_SPEAKERS) as speaker (speaker.id)}
          <span class="dot" style:color={speakerColour(speaker.colour)}></span><span class="clipped">
            {nameOfSpeaker(speaker)}
          </span>
        {/each}
        {#if recording.speakers.length > NAMED_SPEAKERS}<span class="figures">
            {t('and {count} more', { count: recording.speakers.length - NAMED_SPEAKERS })}
          </span>{/if}
      </span>
    </span>
    <span class="fine clipped">{recording.language ? nameOfLanguage(recording.language) : ''}</span>
    <span class="fine figures length">{recording.durationMs ? clock(recording.durationMs) : ''}</span>
  </button>
  <div class="fine state">
    {#if recording.isMissing}
      <span class="failure">{t('File missing')}</span>
      <button class="link" onclick={askToRelink}>{t('Relink')}</button>
    {:else if jobState === 'failed'}
      <span class="failure">{t('Failed')}</span>
    {:else if jobState}
      {t('In the queue')}
    {:else if !recording.isTranscribed}
      <button class="small" onclick={transcribe}>{t('Transcribe')}</button>
    {:else if !recording.hasText}
      {t('No speech was found')}
    {:else}
      {t('{share} checked', { share: percent(recording.checkedShare) })}
      <progress class="good" value={recording.checkedShare} aria-label={t('Checked')}></progress>
    {/if}
  </div>
  <IconButton
    icon={Ellipsis}
    label={t('More')}
    aria-haspopup="menu"
    onclick={(event: Event) =>
      menu.show(event, recording.name, [
        { label: t('Rename'), run: rename },
        { label: t('Delete'), isDangerous: true, run: remove },
      ])}
  />
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 10rem auto;
    align-items: center;
    gap: 0.9rem;
    padding: 0.25rem 0.6rem 0.25rem 0.25rem;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  button.entry {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) 6rem 4rem;
    gap: 0.85rem;
    min-height: 3.6rem;
  }
  strong {
    display: block;
  }
  .kind {
    display: grid;
    place-items: center;
    width: 2.25rem;
    height: 2.25rem;
    border-radius: 8px;
    background: var(--sunken);
  }
  .people {
    gap: 0.3rem;
  }
  .dot {
    width: 0.5rem;
    height: 0.5rem;
  }
  .people .clipped {
    margin-right: 0.5rem;
  }
  .length {
    text-align: end;
  }
  progress {
    margin-top: 0.2rem;
  }
</style>
