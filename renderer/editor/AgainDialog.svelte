<script lang="ts">
  import { untrack } from 'svelte';
  import { heardIn, replacePassage, withPauses } from '../../core/editing/passages.ts';
  import { call } from '../api.ts';
  import JobFields from '../library/JobFields.svelte';
  import Dialog from '../parts/Dialog.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { clock, t } from '../strings/index.ts';
  import type { Desk } from './desk.svelte.ts';
  import { paragraphAt } from './draft-field.ts';

  const { desk, onclose }: { desk: Desk; onclose: () => void } = $props();

  const { passage, recording, text, sync } = untrack(() => desk);
  const recordingId = recording.id;
  const language = paragraphAt(text.editor.state, text.selection.from)?.language ?? '';
  let choice = $state({ language: language || 'auto', model: app.preferences.model });
  let isWhole = $state(!passage);

  const range = $derived(
    isWhole || !passage ? { startMs: 0, endMs: recording.durationMs } : withPauses(sync.draft, passage),
  );

  async function transcribe(): Promise<void> {
    await call('transcribe', { recordingId, range, options: choice });
    onclose();
  }

  async function restore(): Promise<void> {
    const span = range;
    const words = heardIn(await call('machineDraft', { recordingId }), span);
    desk.change('restore', (draft) => replacePassage(draft, span, { words, doubts: [] }));
    onclose();
  }
</script>

<Dialog title={t('Transcribe again')} width="36rem" {onclose}>
  <p>
    {t('The text from {start} to {end} is replaced, and the rest stays as it is. You can undo this.', {
      start: clock(range.startMs),
      end: clock(range.endMs + 999),
    })}
  </p>
  <label class="row">
    <input type="checkbox" bind:checked={isWhole} disabled={!passage || !recording.isTranscribed} />{t(
      'The whole recording',
    )}
  </label>
  <div class="row">
    <JobFields
      {choice}
      onchange={(changes: Partial<typeof choice>) => (choice = { ...choice, ...changes })}
    />
  </div>
  <div class="row">
    <button disabled={!recording.isTranscribed} onclick={restore}>{t('Use the machine’s first text')}</button>
    <span class="grow"></span>
    <button onclick={onclose}>{t('Cancel')}</button>
    <button class="primary" data-first disabled={isWhole && !recording.isTranscribed} onclick={transcribe}>
      {t('Transcribe')}
    </button>
  </div>
</Dialog>
