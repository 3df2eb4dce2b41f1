<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { getAbortSignal, untrack } from 'svelte';
  import type { CallAnswer } from '../../core/api/contract.ts';
  import { marksOf } from '../../core/editing/marks.ts';
  import { messageOf } from '../../core/errors.ts';
  import { FORMATS, type Format } from '../../core/formats/catalogue.ts';
  import { call } from '../api.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';
  import ExportFields from './ExportFields.svelte';
  import { saveExport } from './files.ts';
  import FormatChoice from './FormatChoice.svelte';

  const { desk, onclose }: { desk: Desk; onclose: () => void } = $props();

  const { exportFormat: format, exportOptions: options } = $derived(app.preferences);
  const withheld = $derived(marksOf(desk.draft.marks, 'off-record').length);
  let preview = $state.raw<CallAnswer<'previewExport'>>();
  let failure = $state('');
  let isBusy = $state(false);

  $effect(() => {
    const [body, signal] = [
      { recordingId: untrack(() => desk.recording.id), format, options },
      getAbortSignal(),
    ];
    failure = '';
    void untrack(() => desk.sync.settle()).then(
      async () => (preview = await call('previewExport', body, signal)),
    );
  });

  async function save(): Promise<void> {
    isBusy = true;
    await saveExport(desk, format, options).then(onclose, (error: unknown) => (failure = messageOf(error)));
    isBusy = false;
  }
</script>

<Dialog title={t('Export')} width="62rem" {onclose}>
  <div class="columns">
    <div class="stack">
      <FormatChoice chosen={[format]} onchoose={(exportFormat: Format) => app.prefer({ exportFormat })} />
    </div>
    <div class="stack">
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <pre
        class={{ prose: FORMATS[format].holds === 'prose' }}
        role="region"
        tabindex="0"
        aria-label={t('Preview')}>{preview?.text}{preview?.isCut ? '\n…' : ''}</pre>
      <ExportFields formats={[format]} hasTimecode={desk.recording.timecode !== null} />
    </div>
  </div>
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
  <div class="row">
    <span class="grow fine">
      {withheld > 0 ? t('Passages off the record, which are left out: {count}.', { count: withheld }) : ''}
      {format === 'html' ? t('The page holds the sound, with any name that is spoken in it.') : ''}
    </span>
    <button onclick={onclose}>{t('Cancel')}</button>
    <button class="primary" data-first disabled={isBusy} onclick={save}>
      <Download size={15} />{isBusy ? t('Working…') : `${t('Export')} ${FORMATS[format].suffix}`}
    </button>
  </div>
</Dialog>

<style>
  .columns {
    display: grid;
    grid-template-columns: 15.5rem minmax(0, 1fr);
    gap: 1.25rem;
  }
  pre {
    height: min(22rem, 42vh);
    margin: 0;
    padding: 0.8rem 1rem;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    font:
      0.8125rem/1.6 ui-monospace,
      'DejaVu Sans Mono',
      Consolas,
      var(--fonts);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  pre.prose {
    font: 0.9rem/1.65 var(--fonts);
  }
</style>
