<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { call } from '../api.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { t } from '../strings/index.ts';
  import { app } from './app.svelte.ts';

  const HEADINGS = [
    ['program', 'Programs'],
    ['model', 'Models'],
    ['library', 'Libraries and fonts'],
  ] as const;
  const opened = new SvelteSet<string>();
</script>

<Dialog title={t('Licences')} width="48rem" onclose={() => (app.dialog = undefined)}>
  {#await call('licences', {}) then licences}
    {#each HEADINGS as [kind, heading] (kind)}
      <section>
        <h3 class="eyebrow">{t(heading)}</h3>
        {#each licences.filter((each) => each.kind === kind) as { name, licence, text } (name)}
          <details lang="en" ontoggle={() => opened.add(name)}>
            <summary>{name} <span class="soft">{licence}</span></summary>
            {#if opened.has(name)}<pre class="fine">{text}</pre>{/if}
          </details>
        {/each}
      </section>
    {/each}
  {/await}
</Dialog>

<style>
  summary {
    padding: 0.25rem 0;
    cursor: pointer;
  }
  summary span {
    float: right;
  }
  pre {
    margin: 0.25rem 1rem 1rem;
    white-space: pre-wrap;
  }
</style>
