<script lang="ts">
  import { FORMATS, type Format } from '../../core/formats/catalogue.ts';
  import type { ExportOptions } from '../../core/formats/publication.ts';
  import { clamp } from '../../core/numbers.ts';
  import { app } from '../shell/app.svelte.ts';
  import { count, t } from '../strings/index.ts';

  const { formats, hasTimecode }: { formats: readonly Format[]; hasTimecode: boolean } = $props();

  const options = $derived(app.preferences.exportOptions);
  const set = (changes: Partial<ExportOptions>) => app.prefer({ exportOptions: { ...options, ...changes } });
  const has = (...some: Format[]): boolean => some.some((format) => formats.includes(format));
</script>

<div class="row wraps fields">
  {#if has('txt', 'md', 'docx', 'pdf', 'html', 'csv')}
    <label class="field">
      <span>{t('Times')}</span>
      <select
        bind:value={
          () => (options.times === 'timecode' && !hasTimecode ? 'elapsed' : options.times),
          (times) => set({ times })
        }
      >
        <option value="elapsed">{t('Elapsed time')}</option>
        <option value="timecode" disabled={!hasTimecode}>{t('Timecode')}</option>
        <option value="none">{t('None')}</option>
      </select>
    </label>
  {/if}
  {#if has('srt', 'vtt')}
    <label class="field">
      <span>{t('Characters in a line')}</span>
      <input
        type="number"
        min="5"
        max="200"
        placeholder={t('Automatic')}
        value={options.lineLength}
        onchange={({ currentTarget: { valueAsNumber } }) =>
          set({ lineLength: valueAsNumber ? clamp(Math.round(valueAsNumber), 5, 200) : null })}
      />
    </label>
    <label class="field">
      <span>{t('Lines')}</span>
      <select bind:value={() => options.lines, (lines) => set({ lines })}>
        {#each [1, 2] as lines (lines)}<option value={lines}>{count(lines)}</option>{/each}
      </select>
    </label>
  {/if}
  {#if has('vtt')}
    <label class="field grow">
      <span>{t('Responsible party, for FADGI metadata')}</span>
      <input
        placeholder={t('None')}
        bind:value={() => options.fadgi ?? '', (typed) => set({ fadgi: typed || null })}
      />
    </label>
  {/if}
  {#if has('ohms')}
    <label class="field">
      <span>{t('A time every')}</span>
      <select bind:value={() => options.stampSeconds, (stampSeconds) => set({ stampSeconds })}>
        {#each [30, 60, 120, 180, 240, 300] as seconds (seconds)}<option value={seconds}>
            {t('{count} s', { count: seconds })}
          </option>{/each}
      </select>
    </label>
  {/if}
</div>
<div class="row wraps ticks">
  {#if formats.some((format) => FORMATS[format].holds !== 'turns')}
    <label class="row">
      <input type="checkbox" bind:checked={() => options.speakers, (speakers) => set({ speakers })} />{t(
        'Show the speakers',
      )}
    </label>
  {/if}
  <label class="row">
    <input type="checkbox" bind:checked={() => options.anonymous, (anonymous) => set({ anonymous })} />{t(
      'Hide every speaker’s real name',
    )}
  </label>
</div>

<style>
  .fields {
    align-items: end;
  }
  .fields:not(:has(label)) {
    display: none;
  }
  .ticks {
    gap: 0.4rem 1.25rem;
  }
  input[type='number'] {
    width: 9rem;
  }
</style>
