<script lang="ts">
  import { messageOf } from '../../core/errors.ts';
  import { READ_EXTENSIONS, readExtensionOf } from '../../core/formats/catalogue.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { t } from '../strings/index.ts';
  import { importTranscript } from './files.ts';

  const { recordingId, onclose }: { recordingId: number; onclose: () => void } = $props();

  let file = $state.raw<File>();
  let tiers = $state('');
  let failure = $state('');
  let isBusy = $state(false);
  let chooser = $state<HTMLInputElement>();
  const hasTiers = $derived(['eaf', 'textgrid'].includes(readExtensionOf(file?.name ?? '') ?? ''));

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (!file) return;
    isBusy = true;
    await importTranscript(recordingId, file, hasTiers ? tiers : '').then(
      onclose,
      (error: unknown) => (failure = messageOf(error)),
    );
    isBusy = false;
  }
</script>

<Dialog title={t('Import a transcript')} {onclose}>
  <form class="stack" {onsubmit}>
    <p class="soft">
      {t(
        'Its text replaces this one. A file with only speaker turns keeps the text and labels it. You can undo either.',
      )}
    </p>
    <p class="fine">SRT · WebVTT · JSON · ELAN · Praat · RTTM · CSV · CTM · STM · Audacity</p>
    <p class="soft">
      {t('A TXT or Word file without times is attached: its words are timed from the sound.')}
    </p>
    <input
      type="file"
      hidden
      accept={[...READ_EXTENSIONS, 'docx'].map((extension) => `.${extension}`).join()}
      bind:this={chooser}
      onchange={({ currentTarget }) => (file = currentTarget.files?.[0])}
    />
    <div class="row">
      <button type="button" data-first onclick={() => chooser?.click()}>{t('Choose a file')}</button>
      <span class="grow clipped">{file?.name}</span>
    </div>
    {#if hasTiers}
      <label class="field">
        <span>{t('Tiers, one to a line')}</span><textarea
          rows="2"
          placeholder={t('Automatic')}
          bind:value={tiers}></textarea>
      </label>
    {/if}
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      <span class="grow"></span>
      <button type="button" onclick={onclose}>{t('Cancel')}</button>
      <button class="primary" disabled={isBusy || !file}>{t(isBusy ? 'Working…' : 'Import')}</button>
    </div>
  </form>
</Dialog>
