<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import X from '@lucide/svelte/icons/x';
  import type { CallRequest } from '../../core/api/contract.ts';
  import type { Job } from '../../core/api/views.ts';
  import { call } from '../api.ts';
  import IconButton from '../parts/IconButton.svelte';
  import Meter from '../parts/Meter.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';

  const { job }: { job: Job } = $props();

  const STATES = {
    queued: 'Queued',
    running: 'Starting',
    paused: 'Paused',
    waiting: 'Waiting for a model',
    cancelled: 'Cancelled',
    failed: 'Failed',
  } as const;

  const progress = $derived(
    job.state === 'running' && app.progress?.jobId === job.id ? app.progress.progress : undefined,
  );
  const steer = (action: CallRequest<'steerJobs'>['action']) =>
    call('steerJobs', { jobIds: [job.id], action });
  const isStopped = $derived(job.state === 'failed' || job.state === 'cancelled');
  const isActive = $derived(!isStopped && job.state !== 'paused');
</script>

<div class="row grow">
  {#if job.state === 'running'}
    <Meter
      label={t(progress?.stage ?? 'Starting')}
      fraction={progress?.fraction ?? 0}
      leftMs={progress?.leftMs}
    />
  {:else}
    <span class={['grow fine', { failure: job.state === 'failed' }]}>{t(STATES[job.state])}</span>
  {/if}
  <span class="row buttons">
    <IconButton
      icon={isActive ? Pause : isStopped ? RotateCw : Play}
      label={t(isActive ? 'Pause' : isStopped ? 'Try again' : 'Resume')}
      onclick={() => steer(isActive ? 'pause' : 'resume')}
    />
    <IconButton
      icon={X}
      label={t(isStopped ? 'Remove from the queue' : 'Cancel')}
      onclick={() => steer(isStopped ? 'dismiss' : 'cancel')}
    />
  </span>
</div>

<style>
  .buttons {
    gap: 0;
  }
  .failure {
    color: var(--danger);
    font-weight: 500;
  }
</style>
