<script lang="ts">
  import type { HistoryEntry } from '../../core/api/views.ts';
  import type { EditKind } from '../../core/editing/edit.ts';
  import { call } from '../api.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { locale, t, type Words } from '../strings/index.ts';

  const { desk }: { desk: Desk } = $props();
  const recordingId = $derived(desk.recording.id);

  const LABELS: Record<EditKind, Words> = {
    typing: 'Typing',
    replace: 'Replace',
    speaker: 'Speaker',
    assign: 'Speaker changed',
    merge: 'Speakers merged',
    relabel: 'Voices sorted',
    timing: 'Boundary moved',
    checked: 'Checked',
    quote: 'Quote',
    'off-record': 'Off the record',
    import: 'Import',
    retranscribe: 'Transcribed again',
    restore: 'Restored',
    undo: 'Undo',
    redo: 'Redo',
  };
  const REFRESH_DELAY_MS = 300;

  let limit = $state(50);
  let entries = $state.raw<readonly HistoryEntry[]>();
  const revision = $derived(desk.status.revision);
  const timeFormat = $derived(
    new Intl.DateTimeFormat(locale(), { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' }),
  );

  let delayMs = 0;
  $effect(() => {
    const request = { recordingId, limit };
    const timer =
      revision > 0
        ? setTimeout(() => void call('history', request).then((found) => (entries = found)), delayMs)
        : undefined;
    delayMs = REFRESH_DELAY_MS;
    return () => clearTimeout(timer);
  });

  async function show(entry?: HistoryEntry): Promise<void> {
    await desk.sync.settle();
    const draft = await (entry
      ? call('earlierDraft', { recordingId, entryId: entry.id })
      : call('machineDraft', { recordingId }));
    desk.setPreview({
      draft,
      entryId: entry?.id,
      title: entry ? timeFormat.format(entry.atMs) : t('The machine’s text'),
    });
  }
</script>

<div class="stack">
  <p class="fine">
    {t('Every change is kept. Choose one to see the text as it was then, and to restore it.')}
  </p>
  <ol>
    <li>
      <button
        class="entry"
        aria-current={desk.preview !== undefined && desk.preview.entryId === undefined}
        disabled={!desk.recording.isTranscribed}
        onclick={() => show()}
      >
        <strong>{t('The machine’s text')}</strong>
      </button>
    </li>
    {#each entries ?? [] as entry (entry.id)}
      <li>
        <button class="entry" aria-current={desk.preview?.entryId === entry.id} onclick={() => show(entry)}>
          <span class="row">
            <span class="grow">{t(LABELS[entry.kind])}</span><span class="fine figures">
              {timeFormat.format(entry.atMs)}
            </span>
          </span>
          <span class="fine clipped gist" dir="auto">
            {#if entry.removed}<del>{entry.removed}</del>{/if}
            {#if entry.added}<ins>{entry.added}</ins>{/if}
          </span>
        </button>
      </li>
    {/each}
  </ol>
  {#if entries?.length === limit}<button onclick={() => (limit *= 4)}>{t('Show more')}</button>{/if}
</div>

<style>
  ol {
    margin: 0 -0.55rem;
  }
  .gist {
    display: block;
  }
  ins {
    color: var(--good);
    text-decoration: none;
  }
</style>
