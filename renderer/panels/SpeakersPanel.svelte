<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Users from '@lucide/svelte/icons/users-round';
  import X from '@lucide/svelte/icons/x';
  import { getAbortSignal } from 'svelte';
  import type { NameSuggestion } from '../../core/api/views.ts';
  import { addSpeaker, changeSpeaker, lanesOf } from '../../core/editing/speakers.ts';
  import { sum } from '../../core/numbers.ts';
  import { totalMs } from '../../core/spans.ts';
  import { call } from '../api.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { installedAs } from '../library/models.ts';
  import SpeakerCount from '../library/SpeakerCount.svelte';
  import Empty from '../parts/Empty.svelte';
  import IconButton from '../parts/IconButton.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { messages } from '../shell/messages.svelte.ts';
  import { t } from '../strings/index.ts';
  import SpeakerCard from './SpeakerCard.svelte';

  const { desk, hidden }: { desk: Desk; hidden: boolean } = $props();
  const { id: recordingId, isTranscribed } = $derived(desk.recording);
  const { speakers, turns } = $derived(desk.draft);

  const talkMs = $derived(new Map([...lanesOf(turns)].map(([id, lane]) => [id, totalMs(lane)])));
  const allMs = $derived(sum(talkMs.values()) || 1);

  let wanted = $state<number | null>(null);
  let isRegrouping = $state(false);
  let suggestions = $state.raw<readonly NameSuggestion[]>([]);

  async function suggest(): Promise<void> {
    suggestions = [];
    // A suggestion is a convenience, and its failure no news.
    suggestions = await call('suggestNames', { recordingId }, getAbortSignal()).catch(() => []);
  }

  // Regrouping changes whose voice a speaker is.
  $effect(() => {
    if (isTranscribed && !isRegrouping) void suggest();
  });

  async function regroup(event: Event): Promise<void> {
    event.preventDefault();
    isRegrouping = true;
    try {
      await desk.sync.settle();
      const found = await call('recluster', { recordingId, speakers: wanted });
      messages.say(t('Voices found: {count}', { count: found.speakers }));
    } finally {
      isRegrouping = false;
    }
  }
</script>

<div class="stack" style:display={hidden ? 'none' : undefined}>
  {#if speakers.length === 0}
    <Empty
      icon={Users}
      title={t('No speakers yet')}
      text={isTranscribed ? '' : t('Voices are told apart once the words are done.')}
    />
  {:else}
    <ul class="stack">
      {#each speakers as speaker, index (speaker.id)}
        {const ownMs = $derived(talkMs.get(speaker.id) ?? 0)}
        {const suggestion = $derived(
          speaker.name ? undefined : suggestions.find(({ speakerId }) => speakerId === speaker.id),
        )}
        <SpeakerCard {desk} {speaker} {index} talkMs={ownMs} share={ownMs / allMs}>
          {#if suggestion}
            {const { speakerId, name, recordingName } = $derived(suggestion)}
            <div class="row suggestion">
              <span class="grow">
                {t('Sounds like {name} in “{recording}”.', { name, recording: recordingName })}
              </span>
              <button
                class="small"
                onclick={() => desk.change('speaker', (draft) => changeSpeaker(draft, speakerId, { name }))}
              >
                {t('Use the name')}
              </button>
              <IconButton
                icon={X}
                label={t('Not the same person')}
                small
                onclick={() => (suggestions = suggestions.filter((other) => other !== suggestion))}
              />
            </div>
          {/if}
        </SpeakerCard>
      {/each}
    </ul>
  {/if}
  <button disabled={!desk.canEdit} onclick={() => desk.change('speaker', addSpeaker)}>
    <Plus size={15} />{t('Add a speaker')}
  </button>
  {#if isTranscribed && speakers.length > 0}
    <form class="stack" onsubmit={regroup}>
      <div class="row">
        <SpeakerCount bind:value={wanted} />
        <button disabled={isRegrouping || !desk.canEdit}>{t(isRegrouping ? 'Working…' : 'Regroup')}</button>
      </div>
      <p class="fine">{t('Sorts the voices anew. Your text, names and own assignments are kept.')}</p>
      {#if installedAs('voices').length === 0}
        <p class="fine">
          {t('A speaker model would tell voices apart better in new recordings.')}
          <button type="button" class="link" onclick={() => (app.dialog = 'models')}>{t('Models')}</button>
        </p>
      {/if}
    </form>
  {/if}
</div>

<style>
  ul,
  form {
    gap: 0.5rem;
  }
  form {
    margin-top: 0.25rem;
    padding-top: 0.85rem;
    border-top: 1px solid var(--line);
  }
  form .row {
    align-items: end;
  }
  .suggestion {
    gap: 0.3rem;
    margin-top: 0.45rem;
    padding: 0.4rem 0.2rem 0.4rem 0.55rem;
    border-radius: 7px;
    background: var(--accent-wash);
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }
</style>
