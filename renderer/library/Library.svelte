<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Download from '@lucide/svelte/icons/download';
  import FileDown from '@lucide/svelte/icons/file-down';
  import FileInput from '@lucide/svelte/icons/file-input';
  import FolderClock from '@lucide/svelte/icons/folder-clock';
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import Plus from '@lucide/svelte/icons/plus';
  import type { JobOptions } from '../../core/api/preferences.ts';
  import { call, desktop } from '../api.ts';
  import iconUrl from '../icon.svg';
  import { hint } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import Meter from '../parts/Meter.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { messages } from '../shell/messages.svelte.ts';
  import TopBar from '../shell/TopBar.svelte';
  import { count, t } from '../strings/index.ts';
  import { askForTranscripts, askToWatch } from '../transfer/files.ts';
  import { addSample, askForPath, chooseMedia, copying } from './adding.svelte.ts';
  import JobFields from './JobFields.svelte';
  import LearnDialog from './LearnDialog.svelte';
  import ModelsNeeded from './ModelsNeeded.svelte';
  import Queue from './Queue.svelte';
  import RecordingRow from './RecordingRow.svelte';
  import SpeakerCount from './SpeakerCount.svelte';

  const PAGE = 60;
  let shown = $state(PAGE);
  let filter = $state('');
  let isLearning = $state(false);

  const folded = (text: string): string => text.normalize('NFKC').toLowerCase();
  const isEmpty = $derived(app.library.recordings.length === 0);
  const recordings = $derived(
    app.library.recordings.filter(({ name }) => folded(name).includes(folded(filter.trim()))),
  );
  const jobStates = $derived(new Map(app.library.jobs.map(({ recordingId, state }) => [recordingId, state])));

  // Edits change what the rows show, and send no news of their own.
  void app.refreshLibrary();

  function askForProject(): void {
    messages.question = {
      title: t('Open or make a project'),
      text: t(
        'A project is a folder. Name one that holds a project to open it, or a new one to start afresh.',
      ),
      field: { label: t('Project folder'), value: app.library.folder, browses: ['folder'] },
      action: 'Open',
      answer: (path) => call('openProject', { path }),
    };
  }
</script>

<svelte:window onfocus={() => app.refreshLibrary()} />

<TopBar>
  <img src={iconUrl} alt="" width="26" height="26" />
  <span class="brand">Tapescript</span>
  <div class="grow row">
    <button class="quiet project" title={t('Open or make a project')} onclick={askForProject}>
      <h1 class="clipped">{app.library.name}</h1>
      <ChevronDown size={15} />
    </button>
  </div>
</TopBar>

<main class="grow">
  <div class={['stack page', { first: isEmpty }]}>
    {#if isEmpty}
      <div class="welcome">
        <h2>{t('From tape to transcript, on your own computer')}</h2>
        <p class="soft">
          {t('Add a recording, and correct the text while you listen. Nothing is uploaded.')}
        </p>
      </div>
    {/if}
    {#if isEmpty || app.library.jobs.length > 0}<ModelsNeeded />{/if}

    <section class="card adding" aria-label={t('Add recordings')}>
      <div class="drop">
        <span class="row soft"><FileDown size={isEmpty ? 30 : 20} strokeWidth={1.6} /></span>
        <span class="grow">{t('Drop audio, video or whole folders anywhere')}</span>
        <div class="row wraps">
          <button class="primary" title={hint('add')} onclick={() => chooseMedia('files')}>
            <Plus size={16} />{t('Choose files')}
          </button>
          <button onclick={() => chooseMedia('folder')}>{t('Choose a folder')}</button>
          {#if !desktop}<button onclick={askForPath}>{t('Add without copying')}</button>{/if}
          <IconButton icon={FolderClock} label={t('Watch a folder')} onclick={askToWatch} />
        </div>
        {#if isEmpty}<button class="link" onclick={addSample}>{t('Try a short sample')}</button>{/if}
      </div>
      {#if app.library.watched !== null}
        <div class="row options">
          <span class="grow fine clipped">{t('Watching {path}', { path: app.library.watched })}</span>
          <button class="small" onclick={() => call('watchFolder', { path: null })}>
            {t('Stop watching')}
          </button>
        </div>
      {/if}
      {#if copying.name !== undefined}<div class="row options">
          <Meter label={t('Copying {name}', { name: copying.name })} fraction={copying.fraction} />
        </div>{/if}
      <div class="row options">
        <JobFields
          choice={app.preferences}
          onchange={(changes: Partial<JobOptions>) => app.prefer(changes)}
        />
        <SpeakerCount bind:value={() => app.preferences.speakers, (speakers) => app.prefer({ speakers })} />
      </div>
    </section>

    {#if app.library.jobs.length > 0}<Queue />{/if}

    {#if !isEmpty}
      <section class="stack" aria-labelledby="recordings">
        <div class="row">
          <h2 id="recordings" class="grow">
            {t('Recordings')} <span class="soft">{count(recordings.length)}</span>
          </h2>
          <input aria-label={t('Filter by name')} placeholder={t('Filter by name')} bind:value={filter} />
          <IconButton
            icon={FileInput}
            label={t('Import transcripts from a folder')}
            onclick={askForTranscripts}
          />
          <button onclick={() => (isLearning = true)}>
            <GraduationCap size={15} />{t('Learn from my corrections')}
          </button>
          <button onclick={() => (app.dialog = 'export')}><Download size={15} />{t('Export all')}</button>
        </div>
        {#if recordings.length > 0}
          <ul class="card">
            {#each recordings.slice(0, shown) as recording (recording.id)}<RecordingRow
                {recording}
                jobState={jobStates.get(recording.id)}
              />{/each}
          </ul>
        {:else}
          <p class="soft">{t('Nothing was found')}</p>
        {/if}
        {#if recordings.length > shown}<button onclick={() => (shown *= 3)}>{t('Show more')}</button>{/if}
      </section>
    {/if}
  </div>
</main>
{#if isLearning}<LearnDialog onclose={() => (isLearning = false)} />{/if}

<style>
  img {
    margin-left: 0.25rem;
  }
  .brand {
    margin: 0 0.4rem 0 0.25rem;
    padding-right: 0.9rem;
    border-right: 1px solid var(--line);
    font-size: 1rem;
    font-weight: 650;
    letter-spacing: -0.015em;
  }
  .project {
    max-width: 100%;
  }
  h1 {
    font-weight: 500;
  }
  main {
    min-height: 0;
    overflow: auto;
  }
  .page {
    gap: 1.75rem;
    max-width: 64rem;
    margin: auto;
    padding: 1.75rem 1.5rem 4rem;
  }
  .page.first {
    gap: 1.1rem;
    max-width: 48rem;
  }
  .page :global(section > .row > h2) {
    font-size: 1rem;
  }
  .welcome {
    padding: 1.25rem 0 0.6rem;
    font-size: 1rem;
    text-align: center;
  }
  .welcome h2 {
    font-size: 1.75rem;
    letter-spacing: -0.02em;
  }
  .drop {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.7rem;
    padding: 0.9rem 1.1rem;
  }
  .first .drop {
    flex-direction: column;
    padding: 1.6rem;
  }
  .options {
    gap: 1rem;
    padding: 0.7rem 1.1rem 0.9rem;
    border-top: 1px solid var(--line);
  }
</style>
