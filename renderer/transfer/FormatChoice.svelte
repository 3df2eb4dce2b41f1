<script lang="ts">
  import type { Format } from '../../core/formats/catalogue.ts';
  import { t } from '../strings/index.ts';
  import { FORMAT_GROUPS } from './formats.ts';

  const { chosen, onchoose }: { chosen: readonly Format[]; onchoose: (format: Format) => unknown } = $props();
</script>

{#each FORMAT_GROUPS as { title, formats } (title)}
  <div class="field" role="group" aria-label={t(title)}>
    <span>{t(title)}</span>
    <div class="row wraps">
      {#each Object.entries(formats) as [format, name] (format)}
        <button
          type="button"
          class="small"
          aria-pressed={chosen.includes(format as Format)}
          onclick={() => onchoose(format as Format)}
        >
          {name}
        </button>
      {/each}
    </div>
  </div>
{/each}

<style>
  .row {
    gap: 0.35rem;
  }
</style>
