<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Play from '@lucide/svelte/icons/play';
  import { tick } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import {
    takeSpeakers,
    takeText,
    textOfTokens,
    tokensOf,
    type Difference,
  } from '../../core/editing/differences.ts';
  import { wordsIn, type Draft } from '../../core/editing/draft.ts';
  import { lanesOf } from '../../core/editing/speakers.ts';
  import { clamp } from '../../core/numbers.ts';
  import { mapSpeakers } from '../../core/scoring/speaker-errors.ts';
  import { crop } from '../../core/spans.ts';
  import { separatorBetween } from '../../core/text/words.ts';
  import { textOf } from '../../core/transcript.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { nameOfSpeaker, t } from '../strings/index.ts';

  const {
    desk,
    sides,
    differences,
    isExact,
  }: { desk: Desk; sides: readonly Draft[]; differences: readonly Difference[]; isExact: boolean } = $props();

  const PAGE = 40;
  const CONTEXT_WORDS = 5;
  const MARGIN_MS = 700;

  let current = $state(0);
  const taken = new SvelteMap<number, number>();
  const first = $derived(current - (current % PAGE));
  let list = $state<HTMLElement>();

  const leftIds = $derived(mapSpeakers(sides[0].turns, sides[1].turns));

  /** Each side has names of its own, so the right also says whom it means on the left. */
  function nameOn(side: number, speaker: Draft['speakers'][number]): string {
    const twin = side === 1 && sides[0].speakers.find(({ id }) => id === leftIds.get(speaker.id));
    return [...new Set([speaker, twin || speaker].map(nameOfSpeaker))].join(' = ');
  }

  /** What differs, between the words around it. For speakers, their names before what is said. */
  function partsOf(difference: Difference, side: number): [string, string, string] {
    const draft = sides[side];
    if (difference.kind === 'speaker') {
      const talkers = draft.speakers.filter(
        ({ id }) => crop(lanesOf(draft.turns).get(id) ?? [], difference).length > 0,
      );
      const said = [...wordsIn(draft, difference)]
        .slice(0, 2 * CONTEXT_WORDS)
        .map(({ paragraph, word }) => textOf(paragraph, [word]));
      const text = said.reduce((soFar, word) => soFar + separatorBetween(soFar, word) + word, '');
      return [
        '',
        talkers.map((speaker) => nameOn(side, speaker)).join(' + ') || t('Nobody'),
        text && `: ${text.trim()}`,
      ];
    }
    const [tokens, { from, to }] = [tokensOf(draft), difference.words[side]];
    const [before, own, after] = [
      tokens.slice(Math.max(from - CONTEXT_WORDS, 0), from),
      tokens.slice(from, to),
      tokens.slice(to, to + CONTEXT_WORDS),
    ].map(textOfTokens);
    return [
      before + separatorBetween(before, own || after),
      own,
      separatorBetween(own || before, after) + after,
    ];
  }

  async function goTo(index: number): Promise<void> {
    current = clamp(index, 0, differences.length - 1);
    const { startMs, endMs } = differences[current];
    desk.player.playFrom(Math.max(startMs - MARGIN_MS, 0), endMs + MARGIN_MS);
    await tick();
    list?.querySelector<HTMLElement>('[aria-current=true] button')?.focus();
  }

  function take(index: number, side: number): void {
    const [difference, source] = [differences[index], sides[side]];
    if (difference.kind === 'speaker')
      desk.change('assign', (draft) => takeSpeakers(draft, source, difference));
    else desk.change('replace', (draft) => takeText(draft, source, difference.words[side], isExact));
    taken.set(index, side);
    if (index + 1 < differences.length) void goTo(index + 1);
    else current = index;
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = ['ArrowUp', 'ArrowDown'].indexOf(event.key);
    const side = ['ArrowLeft', 'ArrowRight'].indexOf(event.key);
    if (Math.max(step, side) < 0 || (event.target as Element).closest('select')) return;
    event.preventDefault();
    if (step >= 0) void goTo(current + 2 * step - 1);
    else if (desk.canEdit && !event.repeat) take(current, side);
  }
</script>

<svelte:window {onkeydown} />

<ol bind:this={list} aria-label={t('Differences')}>
  {#each differences.slice(first, first + PAGE) as difference, place (first + place)}
    {const index = $derived(first + place)}
    <li aria-current={index === current}>
      <button class="quiet small figures" onclick={() => goTo(index)}>
        <Play size={12} />{desk.labelTime(difference.startMs)}
      </button>
      {#each [0, 1] as side (side)}
        {const [before, own, after] = $derived(partsOf(difference, side))}
        <button
          class="entry"
          aria-pressed={taken.get(index) === side}
          disabled={!desk.canEdit}
          onclick={() => take(index, side)}
        >
          <span dir="auto">{before}<mark class={{ none: !own }}>{own}</mark>{after}</span>
          {#if taken.get(index) === side}<Check size={16} />{/if}
        </button>
      {/each}
    </li>
  {/each}
</ol>
<div class="row">
  <span class="fine grow">
    <kbd>↑</kbd> <kbd>↓</kbd>
    {t('Step and listen')} &ensp; <kbd>←</kbd> <kbd>→</kbd>
    {t('Take that side into the transcript')}
  </span>
  <span class="fine figures" role="status">
    {t('{number} of {count}', { number: current + 1, count: differences.length })}
  </span>
  <button disabled={current === 0} onclick={() => goTo(current - 1)}>{t('Previous')}</button>
  <button disabled={current + 1 === differences.length} onclick={() => goTo(current + 1)}>{t('Next')}</button>
</div>

<style>
  ol {
    min-height: 8rem;
    overflow: auto;
  }
  li {
    display: grid;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 0.5rem;
    padding: 0.15rem 0;
    border-top: 1px solid var(--line);
  }
  li[aria-current='true'] {
    box-shadow: inset 3px 0 var(--accent);
  }
  li > .quiet {
    justify-self: start;
    margin-left: 0.4rem;
    scroll-margin: 3rem;
  }
  button.entry {
    display: flex;
    justify-content: space-between;
    color: var(--soft);
  }
  button.entry[aria-pressed='true'] {
    background-color: var(--accent-wash);
  }
  mark {
    padding: 0 0.15rem;
    border-radius: 3px;
    background: var(--warning-wash);
    color: var(--ink);
    font-weight: 600;
  }
  mark.none {
    padding: 0;
    border-left: 3px solid var(--warning);
  }
</style>
