<script lang="ts">
  import FileDown from '@lucide/svelte/icons/file-down';
  import { readExtensionOf } from '../../core/formats/catalogue.ts';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';
  import { importTranscript } from '../transfer/files.ts';
  import { addDropped } from './adding.svelte.ts';

  let isOver = $state(false);

  /** Stops the drag there, or the editor would paste the file's bytes as text. */
  function filesOf(event: DragEvent): DataTransfer | undefined {
    if (!event.dataTransfer?.types.includes('Files')) return undefined;
    event.preventDefault();
    event.stopPropagation();
    return event.dataTransfer;
  }

  function ondropcapture(event: DragEvent): void {
    const dropped = filesOf(event);
    isOver = false;
    const [file, ...others] = dropped?.files ?? [];
    const isTranscript = dropped?.files.length && others.length === 0 && readExtensionOf(file.name);
    if (app.place && isTranscript) void importTranscript(app.place.recordingId, file);
    else if (dropped) void addDropped(dropped);
  }
</script>

<svelte:window
  ondragovercapture={(event: DragEvent) => (isOver = filesOf(event) !== undefined)}
  ondragleave={({ relatedTarget }) => (isOver &&= relatedTarget !== null)}
  {ondropcapture}
/>

{#if isOver}
  <div class="row"><FileDown size={28} />{t('Drop to transcribe')}</div>
{/if}

<style>
  div {
    position: fixed;
    z-index: 20;
    inset: 0.75rem;
    justify-content: center;
    border: 2px dashed var(--accent);
    border-radius: 16px;
    background: color-mix(in srgb, var(--accent-wash) 92%, transparent);
    color: var(--accent);
    font-size: 1.4rem;
    font-weight: 600;
    pointer-events: none;
  }
</style>
