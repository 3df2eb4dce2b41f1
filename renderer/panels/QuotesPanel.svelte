<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Highlighter from '@lucide/svelte/icons/highlighter';
  import Scissors from '@lucide/svelte/icons/scissors';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Mark } from '../../core/editing/draft.ts';
  import { isCovered, marksOf, removeMark, setNote, utterancesIn } from '../../core/editing/marks.ts';
  import { withPauses } from '../../core/editing/passages.ts';
  import { copyCitation } from '../editor/actions.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { hint } from '../keys/keys.ts';
  import Empty from '../parts/Empty.svelte';
  import IconButton from '../parts/IconButton.svelte';
  import { speakerColour } from '../parts/menu.svelte.ts';
  import { nameOfSpeaker, t } from '../strings/index.ts';
  import { offerClip } from '../transfer/files.ts';

  const { desk }: { desk: Desk } = $props();
  const quotes = $derived(marksOf(desk.draft.marks, 'quote'));

  let hasTyped = false;

  function writeNote(id: number, note: string): void {
    desk.change('quote', (draft) => setNote(draft, id, note), hasTyped);
    hasTyped = true;
  }

  function visit(quote: Mark): void {
    desk.player.playFrom(quote.startMs, quote.endMs);
    desk.mark(quote);
  }

  const remove = (id: number) => desk.change('quote', (draft) => removeMark(draft, id));
</script>

{#if quotes.length === 0}
  <Empty
    icon={Highlighter}
    title={t('No quotes yet')}
    text={t('Select some words, then choose: {command}', { command: hint('quote') })}
  />
{:else}
  <ul class="stack">
    {#each quotes as quote (quote.id)}
      {const utterances = $derived(utterancesIn(desk.draft, quote))}
      {const speaker = $derived(desk.draft.speakers.find(({ id }) => id === utterances.at(0)?.speakerId))}
      <li class="card">
        <div class="row head fine">
          <strong class="clipped" style:color={speakerColour(speaker?.colour)}>
            {speaker ? nameOfSpeaker(speaker) : ''}
          </strong>
          <span class="figures">{desk.labelTime(quote.startMs)}</span>
          <span class="grow checked">
            {isCovered(quote, marksOf(desk.draft.marks, 'checked')) ? `✓ ${t('Checked')}` : ''}
          </span>
          <IconButton
            icon={Copy}
            label={t('Copy with speaker and time')}
            small
            onclick={() => copyCitation(desk, quote)}
          />
          <IconButton
            icon={Scissors}
            label={t('Save a clip')}
            small
            aria-haspopup="menu"
            onclick={(event: Event) => offerClip(desk, withPauses(desk.draft, quote), event)}
          />
          <IconButton
            icon={Trash}
            label={t('Remove')}
            small
            disabled={!desk.canEdit}
            onclick={() => remove(quote.id)}
          />
        </div>
        <button class="entry" title={t('Play')} onclick={() => visit(quote)}>
          <span dir="auto">{utterances.map(({ text }) => text).join(' ') || '…'}</span>
        </button>
        <textarea
          class="inline"
          rows="1"
          aria-label={t('Note')}
          placeholder={t('Add a note')}
          readonly={!desk.canEdit}
          value={quote.note}
          onfocus={() => (hasTyped = false)}
          oninput={({ currentTarget }) => writeNote(quote.id, currentTarget.value)}></textarea>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    gap: 0.5rem;
  }
  li {
    padding: 0.3rem;
  }
  .head {
    gap: 0.35rem;
    padding-left: 0.6rem;
  }
  .checked {
    color: var(--good);
    white-space: nowrap;
  }
  button.entry {
    padding: 0.2rem 0.6rem;
  }
  .entry span {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 6;
    line-clamp: 6;
  }
  textarea {
    display: block;
    width: 100%;
    color: var(--soft);
    font-size: 0.8125rem;
  }
</style>
