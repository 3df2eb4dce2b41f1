<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import Sliders from '@lucide/svelte/icons/sliders-horizontal';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { withEarlierText, withMachineText } from '../../core/editing/passages.ts';
  import { run } from '../keys/keys.ts';
  import { askToRelink } from '../library/adding.svelte.ts';
  import JobStatus from '../library/JobStatus.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { clock, remarkText, t } from '../strings/index.ts';
  import type { Desk, Preview } from './desk.svelte.ts';

  const { desk }: { desk: Desk } = $props();
  const jobs = $derived(app.library.jobs.filter(({ recordingId }) => recordingId === desk.recording.id));

  function restore({ draft: earlier, entryId }: Preview): void {
    desk.setPreview(undefined);
    desk.change('restore', (draft) =>
      entryId === undefined ? withMachineText(draft, earlier) : withEarlierText(draft, earlier),
    );
  }
</script>

{#if desk.status.failure !== undefined && app.isConnected}
  <div class="banner grave" role="alert">
    <TriangleAlert size={16} />{t('The last change is not saved yet. Trying again…')}
    {desk.status.failure}
  </div>
{/if}
{#if desk.preview}
  {const preview = $derived(desk.preview)}
  <div class="banner">
    <History size={16} />
    <span class="grow">
      <strong>{preview.title}</strong> · {t('Marked words differ from the present text.')}
    </span>
    <button class="small" onclick={() => desk.setPreview(undefined)}>{t('Back to the present')}</button>
    <button class="small primary" onclick={() => restore(preview)}>{t('Restore')}</button>
  </div>
{/if}
{#if desk.recording.isMissing}
  <div class="banner">
    <TriangleAlert size={16} />
    <span class="grow">{t('The file is no longer at {path}.', { path: desk.recording.path })}</span>
    <button class="small" onclick={askToRelink}>{t('Relink')}</button>
  </div>
{:else if desk.recording.damage}
  <div class="banner"><TriangleAlert size={16} />{desk.recording.damage}</div>
{/if}
{#if desk.recording.remarks.length > 0 && desk.recording.audio.channel === 'auto'}
  <div class="banner job">
    <Sliders size={16} />
    <span class="grow fine">{desk.recording.remarks.map(remarkText).join(' ')}</span>
    <button class="small" onclick={() => run('source')}>{t('Choose the channels')}</button>
  </div>
{/if}
{#each jobs as job (job.id)}
  <div class="banner job">
    {#if job.range}<span class="fine figures">{clock(job.range.startMs)}–{clock(job.range.endMs)}</span>{/if}
    {#if job.state === 'failed' && desk.draft.paragraphs.length > 0}<span class="fine">
        {job.reason}
      </span>{/if}
    {#if job.state === 'waiting' && desk.draft.paragraphs.length > 0}<button
        class="small"
        onclick={() => app.go(undefined)}
      >
        {t('Choose a model')}
      </button>{/if}
    <JobStatus {job} />
  </div>
{/each}

<style>
  .job {
    background: var(--page);
  }
</style>
