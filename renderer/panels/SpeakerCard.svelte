<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Play from '@lucide/svelte/icons/play';
  import type { Snippet } from 'svelte';
  import { COLOUR_COUNT, type DraftSpeaker } from '../../core/editing/draft.ts';
  import { changeSpeaker, mergeSpeakers, removeSpeaker, sampleOf } from '../../core/editing/speakers.ts';
  import { range } from '../../core/numbers.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { keyOfSpeaker } from '../editor/speaker-menu.ts';
  import { isComposing } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { menu, speakerColour } from '../parts/menu.svelte.ts';
  import { messages } from '../shell/messages.svelte.ts';
  import { clock, nameOfSpeaker, percent, t } from '../strings/index.ts';

  const {
    desk,
    speaker,
    index,
    talkMs,
    share,
    children,
  }: { desk: Desk; speaker: DraftSpeaker; index: number; talkMs: number; share: number; children: Snippet } =
    $props();
  const { id } = $derived(speaker);
  const unnamed = $derived(nameOfSpeaker({ id, name: '' }));

  const SAMPLE_MS = 8000;

  /** Each letter is saved as it is typed, and all of them are undone as one. */
  let hasTyped = false;

  const tidied = (typed: string): string => typed.replace(/\s+/g, ' ').trim();

  function rename(typed: string): void {
    const [name, speakerId] = [tidied(typed), id];
    desk.change('speaker', (draft) => changeSpeaker(draft, speakerId, { name }), hasTyped);
    hasTyped = true;
  }

  function playSample(): void {
    const sample = sampleOf(desk.draft, id, SAMPLE_MS);
    if (sample) desk.player.playFrom(sample.startMs, sample.endMs);
  }

  function chooseColour(event: Event): void {
    const speakerId = id;
    const items = range(COLOUR_COUNT).map((colour) => ({
      label: t('Colour {number}', { number: colour + 1 }),
      colour,
      isChosen: colour === speaker.colour,
      run: () => desk.change('speaker', (draft) => changeSpeaker(draft, speakerId, { colour })),
    }));
    menu.show(event, t('Colour'), items);
  }

  function chooseMerge(event: Event): void {
    const fromId = id;
    const merges = desk.draft.speakers
      .filter((other) => other.id !== id)
      .map((other) => ({
        label: t('Merge into {name}', { name: nameOfSpeaker(other) }),
        colour: other.colour,
        run: () => desk.change('merge', (draft) => mergeSpeakers(draft, fromId, other.id)),
      }));
    const removal = {
      label: t('Remove'),
      isDangerous: true,
      run: () => desk.change('speaker', (draft) => removeSpeaker(draft, fromId)),
    };
    menu.show(event, nameOfSpeaker(speaker), [
      { label: t('Pseudonym…'), run: askForPseudonym },
      ...(talkMs === 0 ? [removal] : merges),
    ]);
  }

  function askForPseudonym(): void {
    const speakerId = id;
    messages.question = {
      title: t('Pseudonym for {name}', { name: nameOfSpeaker(speaker) }),
      text: t(
        'Every export has it in place of the name, in the text too. Other spellings and nicknames are not found. Leave it empty for none.',
      ),
      field: { label: t('Pseudonym'), value: speaker.pseudonym, isOptional: true },
      action: 'Apply',
      answer: (typed) =>
        desk.change('speaker', (draft) => changeSpeaker(draft, speakerId, { pseudonym: tidied(typed) })),
    };
  }

  /** The field is the user's while they type in it, trailing space and all. */
  function showName(input: HTMLInputElement): void {
    if (speaker.name !== tidied(input.value)) input.value = speaker.name;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || isComposing(event)) return;
    event.preventDefault();
    desk.text.editor.focus();
  }
</script>

<li class="card" style:--own={speakerColour(speaker.colour)}>
  <div class="row">
    <button
      class="quiet icon small"
      title={t('Colour')}
      aria-label={t('Colour')}
      aria-haspopup="menu"
      disabled={!desk.canEdit}
      onclick={chooseColour}
    >
      <span class="dot"></span>
    </button>
    <input
      class="inline grow"
      aria-label={t('Name of {speaker}', { speaker: unnamed })}
      title={t('Rename')}
      placeholder={unnamed}
      readonly={!desk.canEdit}
      onfocus={() => (hasTyped = false)}
      oninput={({ currentTarget }) => rename(currentTarget.value)}
      {onkeydown}
      {@attach showName}
    />
    <IconButton icon={Play} label={t('Play a sample')} small disabled={talkMs === 0} onclick={playSample} />
    <IconButton
      icon={Ellipsis}
      label={t('More')}
      small
      aria-haspopup="menu"
      disabled={!desk.canEdit}
      onclick={chooseMerge}
    />
  </div>
  <div class="row fine talk">
    <progress class="grow" value={share} aria-label={t('Talk time')}></progress>
    <span class="figures amount">{clock(talkMs)} · {percent(share + 0.005)}</span>
    {#if keyOfSpeaker(index)}<kbd>{keyOfSpeaker(index)}</kbd>{/if}
  </div>
  {#if speaker.pseudonym}<p class="fine clipped talk">
      {t('Exported as {name}', { name: speaker.pseudonym })}
    </p>{/if}
  {@render children()}
</li>

<style>
  li {
    padding: 0.35rem 0.4rem 0.5rem;
  }
  .row {
    gap: 0.1rem;
  }
  .dot,
  progress {
    color: var(--own);
  }
  .dot {
    width: 0.8rem;
    height: 0.8rem;
  }
  li input.inline.grow {
    padding-left: 0.3rem;
    font-weight: 600;
  }
  .talk {
    gap: 0.5rem;
    padding: 0 0.3rem 0 0.45rem;
  }
  .amount {
    min-width: 5.5rem;
    text-align: end;
  }
</style>
