<script lang="ts">
  import Dialog from '../parts/Dialog.svelte';
  import { count, LOCALE_NAMES, t, type Words } from '../strings/index.ts';
  import { app } from './app.svelte.ts';
  import DeviceSection from './DeviceSection.svelte';

  const inSeconds = (timesMs: number[]) =>
    timesMs.map((timeMs) => [timeMs, timeMs ? t('{count} s', { count: timeMs / 1000 }) : t('Off')] as const);

  const voiceModels = $derived(
    app.models.filter(({ role, isInstalled }) => role === 'voices' && isInstalled),
  );
</script>

{#snippet choice(
  label: Words,
  name: 'locale' | 'theme' | 'textSize' | 'rewindMs' | 'skipMs' | 'speakerModel',
  options: readonly (readonly [string | number | null, string])[],
)}
  <label class="row">
    <span class="grow">{t(label)}</span>
    <select bind:value={() => app.preferences[name], (value) => app.prefer({ [name]: value })}>
      {#each options as [value, text] (value)}<option {value}>{text}</option>{/each}
    </select>
  </label>
{/snippet}

{#snippet toggle(label: Words, name: 'clickPlays' | 'pausesWhileTyping' | 'skipsSilence' | 'usesGpu')}
  <label class="row">
    <span class="grow">{t(label)}</span>
    <input
      type="checkbox"
      bind:checked={() => app.preferences[name], (value) => app.prefer({ [name]: value })}
    />
  </label>
{/snippet}

<Dialog title={t('Settings')} width="34rem" onclose={() => (app.dialog = undefined)}>
  <section>
    <h3 class="eyebrow">{t('Appearance')}</h3>
    {@render choice('Interface language', 'locale', [
      ['system', t('As the system')],
      ...Object.entries(LOCALE_NAMES),
    ])}
    <p class="fine">
      {t(
        'The Bengali and Japanese interfaces were translated by an AI model, and no native speaker has checked them.',
      )}
    </p>
    {@render choice('Theme', 'theme', [
      ['system', t('As the system')],
      ['light', t('Light')],
      ['dark', t('Dark')],
    ])}
    {@render choice(
      'Text size',
      'textSize',
      [14, 15, 17, 19, 22, 26].map((size) => [size, count(size)] as const),
    )}
  </section>
  <section>
    <h3 class="eyebrow">{t('Playback')}</h3>
    {@render choice('Rewind on resume', 'rewindMs', inSeconds([0, 500, 1000, 1500, 2000, 3000, 5000]))}
    {@render choice('Skip by', 'skipMs', inSeconds([1000, 2000, 3000, 5000, 10_000, 30_000]))}
    {@render toggle('A click on a word plays from it', 'clickPlays')}
    {@render toggle('Pause while typing', 'pausesWhileTyping')}
    {@render toggle('Skip silence', 'skipsSilence')}
  </section>
  <section>
    <h3 class="eyebrow">{t('New recordings')}</h3>
    {@render choice('Speaker model', 'speakerModel', [
      [null, t('Automatic')],
      ...voiceModels.map(({ id }) => [id, id] as const),
    ])}
    <label class="glossary">
      {t('Names and terms, spelt as they should be')}
      <textarea
        rows="2"
        value={app.preferences.glossary}
        oninput={({ currentTarget }) => app.prefer({ glossary: currentTarget.value })}></textarea>
    </label>
  </section>
  <section>
    <h3 class="eyebrow">{t('Device')}</h3>
    {@render toggle('Use a GPU where one works', 'usesGpu')}
    <DeviceSection />
  </section>
  <section><button class="link" onclick={() => (app.dialog = 'licences')}>{t('Licences')}</button></section>
</Dialog>

<style>
  section + section {
    padding-top: 0.9rem;
    border-top: 1px solid var(--line);
  }
  .row {
    min-height: 2.4rem;
  }
  select {
    width: 12rem;
  }
  .glossary {
    display: grid;
    gap: 0.35rem;
    margin-top: 0.4rem;
  }
  .glossary textarea {
    min-height: 3.4rem;
  }
</style>
