<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { sum } from '../../core/numbers.ts';
  import { call } from '../api.ts';
  import { menu } from '../parts/menu.svelte.ts';
  import { app } from '../shell/app.svelte.ts';
  import { size, t } from '../strings/index.ts';
  import ModelRow from './ModelRow.svelte';
  import { askToImport, installedAs, neededModels } from './models.ts';

  const needed = $derived(neededModels());
  const unstarted = $derived(needed.filter(({ download }) => !download));
  const bytes = $derived(sum(unstarted.map((model) => model.bytes)));
  const standIns = $derived(
    needed.some(({ role }) => role === 'recognition') ? installedAs('recognition') : [],
  );

  function chooseStandIn(event: Event): void {
    const jobIds = app.library.jobs.filter(({ state }) => state === 'waiting').map(({ id }) => id);
    menu.show(
      event,
      t('Model'),
      standIns.map(({ id }) => ({ label: id, run: () => call('useModel', { jobIds, model: id }) })),
    );
  }
</script>

{#if needed.length > 0}
  <section class="card stack" aria-labelledby="needed">
    <div>
      <h2 id="needed">{t('Models are needed to transcribe')}</h2>
      <p class="soft">
        {t('They are downloaded once, from Hugging Face. Your recordings never leave this computer.')}
      </p>
    </div>
    <ul>
      {#each needed as model (model.id)}<ModelRow {model} />{/each}
    </ul>
    {#if unstarted.length > 0}
      <div class="row wraps">
        <button class="primary" onclick={() => call('pullModels', { ids: unstarted.map(({ id }) => id) })}>
          <Download size={16} />{bytes ? t('Download {size}', { size: size(bytes) }) : t('Download')}
        </button>
        <button onclick={askToImport}>{t('Import from a disk')}</button>
        {#if standIns.length > 0}<button aria-haspopup="menu" onclick={chooseStandIn}>
            {t('Use an installed model')}
          </button>{/if}
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    padding: 1.1rem 1.25rem;
    text-align: start;
  }
  h2 {
    font-size: 1rem;
  }
</style>
