<script lang="ts">
  import { messageOf } from '../../core/errors.ts';
  import type { Format } from '../../core/formats/catalogue.ts';
  import { call, desktop } from '../api.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';
  import { unquoted } from '../shell/messages.svelte.ts';
  import ExportFields from './ExportFields.svelte';
  import { tellOutcome } from './files.ts';
  import FormatChoice from './FormatChoice.svelte';

  let formats = $state.raw<Format[]>([app.preferences.exportFormat]);
  let path = $state('');
  let failure = $state('');
  let isBusy = $state(false);

  const close = () => (app.dialog = undefined);
  const toggle = (format: Format) =>
    (formats = formats.includes(format) ? formats.filter((other) => other !== format) : [...formats, format]);

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    isBusy = true;
    try {
      const outcome = await call('exportProject', {
        path: unquoted(path),
        formats,
        options: app.preferences.exportOptions,
      });
      tellOutcome(t('Exported: {count}', { count: outcome.done }), outcome);
      if (app.dialog === 'export') close();
    } catch (error) {
      failure = messageOf(error);
    }
    isBusy = false;
  }
</script>

<Dialog title={t('Export all recordings')} width="42rem" onclose={close}>
  <form class="stack" {onsubmit}>
    <p class="soft">
      {t(
        'Each gets a provenance record: its source’s checksum, the models, and how much was checked. Files of the same name are replaced.',
      )}
    </p>
    <FormatChoice chosen={formats} onchoose={toggle} />
    <ExportFields {formats} hasTimecode={app.library.recordings.some(({ timecode }) => timecode)} />
    <label class="field"><span>{t('Folder')}</span><input data-first required bind:value={path} /></label>
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      {#if desktop}<button
          type="button"
          onclick={async () => (path = (await desktop?.choose('folder'))?.at(0) ?? path)}
        >
          {t('Choose a folder')}
        </button>{/if}
      <span class="grow"></span>
      <button type="button" onclick={close}>{t('Cancel')}</button>
      <button class="primary" disabled={isBusy || formats.length === 0}>
        {t(isBusy ? 'Working…' : 'Export')}
      </button>
    </div>
  </form>
</Dialog>
