<script lang="ts">
  import { untrack } from 'svelte';
  import { differencesBetween } from '../../core/editing/differences.ts';
  import { draftOf, type Draft } from '../../core/editing/draft.ts';
  import { messageOf } from '../../core/errors.ts';
  import { MOST_TRANSCRIPT_BYTES, READ_EXTENSIONS } from '../../core/formats/catalogue.ts';
  import { foldedName } from '../../core/formats/file-names.ts';
  import { call } from '../api.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { t } from '../strings/index.ts';
  import Differences from './Differences.svelte';
  import Scores from './Scores.svelte';

  const { desk, onclose }: { desk: Desk; onclose: () => void } = $props();

  const { recording, sync, player } = untrack(() => desk);
  const [CORRECTED, MACHINE] = [0, 1];
  /** The corrected text as it was on opening, so that a difference stays in the list once it is settled. */
  let versions = $state.raw<{ name: string; draft?: Draft }[]>([
    { name: t('The corrected text'), draft: sync.draft },
    { name: t('The machine’s text') },
  ]);
  const chosen = $state([CORRECTED, MACHINE]);
  let isExact = $state(false);
  let problems = $state.raw<readonly string[]>([]);
  let chooser = $state<HTMLInputElement>();

  if (recording.isTranscribed)
    void call('machineDraft', { recordingId: recording.id }).then((draft) => {
      const named = draft.speakers.map(
        (speaker) => sync.draft.speakers.find(({ id }) => id === speaker.id) ?? speaker,
      );
      versions = versions.with(MACHINE, { ...versions[MACHINE], draft: { ...draft, speakers: named } });
    });
  $effect(() => () => player.pause());

  const [left, right] = $derived(chosen.map((index) => versions[index].draft));
  const differences = $derived(left && right && differencesBetween(left, right, isExact));

  async function read(file: File): Promise<void> {
    if (file.size > MOST_TRANSCRIPT_BYTES) throw new Error(`${file.name}: it is larger than any transcript.`);
    const { readTranscripts } = await import('../../core/readers/read.ts');
    const { imported, problems: skipped } = readTranscripts(
      file.name,
      new Uint8Array(await file.arrayBuffer()),
    );
    const own = imported.find(
      (each) =>
        imported.length === 1 ||
        foldedName(each.recording ?? '') === foldedName(recording.name).replace(/\s+/g, '_'),
    );
    if (!own) throw new Error(`${file.name}: none of its recordings is called ${recording.name}.`);
    versions = [
      ...versions.with(CORRECTED, { ...versions[CORRECTED], draft: sync.draft }),
      { name: file.name, draft: draftOf(own.prose) },
    ];
    [chosen[1], problems] = [versions.length - 1, skipped];
  }

  function onchange({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const file = currentTarget.files?.[0];
    if (file) read(file).catch((error: unknown) => (problems = [messageOf(error)]));
    currentTarget.value = '';
  }
</script>

<Dialog title={t('Compare')} width="66rem" {onclose}>
  <div class="row">
    <input
      type="file"
      hidden
      accept={READ_EXTENSIONS.map((extension) => `.${extension}`).join()}
      bind:this={chooser}
      {onchange}
    />
    <button onclick={() => chooser?.click()}>{t('Add another annotator’s file…')}</button>
    <span class="grow"></span>
    <label class="row"><input type="checkbox" bind:checked={isExact} />{t('Punctuation and case too')}</label>
  </div>
  {#each problems.slice(0, 3) as problem (problem)}<p class="failure" role="alert">{problem}</p>{/each}
  {#if left && right}<Scores reference={left} hypothesis={right} />{/if}
  <div class="stack sides">
    <div class="names">
      <span></span>
      {#each ['Left side', 'Right side'] as const as label, side (label)}
        <select aria-label={t(label)} bind:value={chosen[side]}>
          {#each versions as { name, draft }, index (index)}<option value={index} disabled={!draft}>
              {name}
            </option>{/each}
        </select>
      {/each}
    </div>
    {#if left && right && differences?.length}
      {#key differences}<Differences {desk} sides={[left, right]} {differences} {isExact} />{/key}
    {:else}
      <p class="soft same">{t(differences ? 'The two sides agree.' : 'Add a file to compare with.')}</p>
    {/if}
  </div>
</Dialog>

<style>
  .sides {
    --columns: 7.5rem minmax(0, 1fr) minmax(0, 1fr);
    min-height: 0;
  }
  .names {
    display: grid;
    grid-template-columns: var(--columns);
    gap: 0.5rem;
  }
  .same {
    padding: 2.5rem;
    text-align: center;
  }
</style>
