<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import type { Job } from '../../core/api/views.ts';
  import { call } from '../api.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { clock, count, t } from '../strings/index.ts';
  import JobStatus from './JobStatus.svelte';

  const PAGE = 8;
  let shown = $state(PAGE);
  let dragged = $state<number>();

  const jobs = $derived(app.library.jobs);
  const names = $derived(new Map(app.library.recordings.map(({ id, name }) => [id, name])));
  const idsOf = (...states: Job['state'][]): number[] =>
    jobs.filter(({ state }) => states.includes(state)).map(({ id }) => id);
  const [active, paused, failed] = $derived([idsOf('running', 'queued'), idsOf('paused'), idsOf('failed')]);
  const move = (jobId: number, index: number) =>
    call('moveJob', { jobId, beforeJobId: jobs.at(index)?.id ?? null });

  function dropOn(index: number): void {
    const from = jobs.findIndex(({ id }) => id === dragged);
    if (dragged !== undefined && from !== index) void move(dragged, from < index ? index + 1 : index);
  }
</script>

<section class="stack" aria-labelledby="queue">
  <div class="row">
    <h2 id="queue" class="grow">{t('Queue')} <span class="soft">{count(jobs.length)}</span></h2>
    {#if failed.length > 1}<button
        class="small"
        onclick={() => call('steerJobs', { jobIds: failed, action: 'resume' })}
      >
        {t('Retry all')}
      </button>{/if}
    {#if paused.length > 0}<button
        class="small"
        onclick={() => call('steerJobs', { jobIds: paused, action: 'resume' })}
      >
        {t('Resume all')}
      </button>{/if}
    {#if active.length > 0}<button
        class="small"
        onclick={() => call('steerJobs', { jobIds: active, action: 'pause' })}
      >
        {t('Pause all')}
      </button>{/if}
  </div>
  <ol class="card">
    {#each jobs as job, index (job.id)}
      {#if index < shown || job.state === 'running'}
        <li
          draggable="true"
          ondragstart={() => (dragged = job.id)}
          ondragend={() => (dragged = undefined)}
          ondragover={(event) => event.preventDefault()}
          ondrop={() => dropOn(index)}
        >
          <span class="row order">
            <IconButton
              icon={ArrowUp}
              label={t('Move up')}
              small
              disabled={index === 0}
              onclick={() => move(job.id, index - 1)}
            />
            <IconButton
              icon={ArrowDown}
              label={t('Move down')}
              small
              disabled={index === jobs.length - 1}
              onclick={() => move(job.id, index + 2)}
            />
          </span>
          <button class="entry" onclick={() => app.go({ recordingId: job.recordingId })}>
            <div class="clipped">
              <strong>{names.get(job.recordingId)}</strong>
              {#if job.range}<span class="fine figures">
                  {clock(job.range.startMs)}–{clock(job.range.endMs)}
                </span>{/if}
            </div>
            {#if job.state === 'failed'}<div class="fine">{job.reason}</div>{/if}
          </button>
          <JobStatus {job} />
        </li>
      {/if}
    {/each}
  </ol>
  {#if jobs.length > shown}<button onclick={() => (shown += 100)}>{t('Show more')}</button>{/if}
</section>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) minmax(14rem, 22rem);
    align-items: center;
    gap: 0.5rem;
    min-height: 3.4rem;
    padding: 0.25rem 0.6rem;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  .order {
    gap: 0;
  }
</style>
