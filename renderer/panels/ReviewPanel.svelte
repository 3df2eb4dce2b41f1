<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import { indexAt } from '../../core/editing/draft.ts';
  import { checkedShare, marksOf, utterancesIn } from '../../core/editing/marks.ts';
  import { insertParagraph } from '../../core/editing/passages.ts';
  import { CONCERN_KINDS, type Concern } from '../../core/editing/review.ts';
  import { groupBy } from '../../core/lists.ts';
  import { firstWhere } from '../../core/numbers.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { lineStart } from '../editor/draft-field.ts';
  import { hint, run } from '../keys/keys.ts';
  import Empty from '../parts/Empty.svelte';
  import IconButton from '../parts/IconButton.svelte';
  import { count, percent, t, type Words } from '../strings/index.ts';
  import type { Review } from './review.svelte.ts';

  const { desk, review }: { desk: Desk; review: Review } = $props();

  const LABELS: Record<Concern['kind'], Words> = {
    damage: 'Damage in the file',
    'no-text': 'Speech without text',
    unsaid: 'Text that nobody says',
    loop: 'Repetition removed',
    invention: 'Invented text removed',
    script: 'Wrong script',
    speaker: 'Unsure speaker',
    confidence: 'Unsure words',
    overlap: 'Overlap',
  };
  /** Only the concerns near the present one are drawn; ten hours have thousands. */
  const PAGE = 40;

  const share = $derived(checkedShare(desk.draft.paragraphs, marksOf(desk.draft.marks, 'checked')));
  const byKind = $derived(groupBy(review.all, ({ kind }) => kind));
  const { listed, current } = $derived(review);
  const place = $derived(
    current ? firstWhere(listed.length, (index) => review.compare(listed[index], current) >= 0) : 0,
  );
  let first = $derived(Math.floor(Math.min(place, Math.max(listed.length - 1, 0)) / PAGE) * PAGE);

  const textOf = (concern: Concern): string =>
    concern.kind === 'overlap'
      ? utterancesIn(desk.draft, concern)
          .map(({ text }) => text)
          .join(' / ')
      : concern.text;
  const isMissing = ({ kind }: Concern): boolean =>
    kind === 'no-text' || kind === 'loop' || kind === 'invention';

  const reveal = (item: HTMLElement): void => item.scrollIntoView({ block: 'nearest' });

  function typeHere(concern: Concern): void {
    desk.change('typing', (draft) => insertParagraph(draft, concern));
    const from = lineStart(
      desk.text.editor.state,
      desk.draft.paragraphs.findLastIndex(
        ({ text }, index) => !text && index <= indexAt(desk.draft.paragraphs, concern.startMs),
      ),
    );
    desk.text.select({ from, to: from });
    desk.text.editor.focus();
  }
</script>

<div class="stack panel">
  <div>
    <div class="row"><strong>{t('{share} checked', { share: percent(share) })}</strong></div>
    <progress class="good" value={share} aria-label={t('Checked')}></progress>
  </div>
  {#if review.all.length === 0}
    <Empty
      icon={CircleCheck}
      title={t('Nothing is left to review')}
      text={t('Doubtful words, missed speech and overlaps are listed here.')}
    />
  {:else}
    <div class="row wraps kinds">
      {#each CONCERN_KINDS.filter((kind) => byKind.has(kind)) as kind (kind)}
        <button
          class="small"
          aria-pressed={!review.hidden.has(kind)}
          onclick={() => review.hidden.delete(kind) || review.hidden.add(kind)}
        >
          {t(LABELS[kind])} <span class="figures">{count(byKind.get(kind)?.length ?? 0)}</span>
        </button>
      {/each}
    </div>
    <div class="row steps">
      <label class="row grow fine">
        <input type="checkbox" bind:checked={review.isWorstFirst} />{t('Worst first')}
      </label>
      <IconButton icon={ChevronUp} label={hint('previousConcern')} onclick={() => run('previousConcern')} />
      <IconButton icon={ChevronDown} label={hint('nextConcern')} onclick={() => run('nextConcern')} />
      <button
        class="small"
        title={hint('acceptConcern')}
        disabled={!current || !desk.canEdit}
        onclick={() => run('acceptConcern')}
      >
        <Check size={14} />{t('Accept')}
      </button>
    </div>
    <ol class="grow">
      {#if first > 0}<li>
          <button class="entry fine" onclick={() => (first -= PAGE)}>{t('Show earlier')}</button>
        </li>{/if}
      {#each listed.slice(first, first + PAGE) as concern, index (index)}
        {const isCurrent = $derived(current !== undefined && review.compare(concern, current) === 0)}
        <li {@attach isCurrent && reveal}>
          <button class="entry" aria-current={isCurrent} onclick={() => review.visit(concern)}>
            <span class="row fine">
              <span class="grow">{t(LABELS[concern.kind])}</span><span class="figures">
                {desk.labelTime(concern.startMs)}
              </span>
            </span>
            <span class="clipped text" dir="auto">{textOf(concern)}</span>
          </button>
          {#if isCurrent && isMissing(concern)}
            <div class="row wraps remedies">
              <button class="small" disabled={!desk.canEdit} onclick={() => typeHere(concern)}>
                {t('Type it yourself')}
              </button>
              <button
                class="small"
                disabled={!desk.canEdit}
                onclick={() => (desk.mark(concern), run('again'))}
              >
                {t('Transcribe again')}
              </button>
            </div>
          {/if}
        </li>
      {/each}
      {#if first + PAGE < listed.length}<li>
          <button class="entry fine" onclick={() => (first += PAGE)}>{t('Show more')}</button>
        </li>{/if}
    </ol>
  {/if}
</div>

<style>
  .panel {
    gap: 0.6rem;
    min-height: 0;
  }
  progress {
    margin-top: 0.3rem;
  }
  .kinds,
  .steps {
    gap: 0.25rem;
  }
  .kinds button {
    border-color: var(--line);
    border-radius: 1rem;
    background-color: transparent;
    color: var(--soft);
    font-size: 0.75rem;
  }
  .kinds button[aria-pressed='true'] {
    border-color: var(--edge);
    background-color: var(--raised);
    color: var(--ink);
  }
  .kinds button[aria-pressed='false'] {
    text-decoration: line-through;
  }
  ol {
    min-height: 8rem;
    margin: 0 -0.85rem -0.85rem;
    padding: 0.3rem;
    overflow: auto;
    border-top: 1px solid var(--line);
  }
  .text {
    display: block;
  }
  .remedies {
    padding: 0.4rem 0.65rem;
  }
</style>
