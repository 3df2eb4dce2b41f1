<script lang="ts">
  import type { JobOptions } from '../../core/api/preferences.ts';
  import { LANGUAGE_CODES } from '../../core/text/languages.ts';
  import { app } from '../shell/app.svelte.ts';
  import { locale, nameOfLanguage, t } from '../strings/index.ts';

  type Choice = Pick<JobOptions, 'language' | 'model'>;

  const { choice, onchange }: { choice: Choice; onchange: (changes: Partial<Choice>) => unknown } = $props();

  const FIRST = ['en', 'bn', 'ja'];
  const named = (codes: string[]) => codes.map((code) => ({ code, name: nameOfLanguage(code) }));
  const others = $derived(
    named(LANGUAGE_CODES.filter((code) => !FIRST.includes(code))).sort((a, b) =>
      a.name.localeCompare(b.name, locale()),
    ),
  );
  const installed = $derived(
    app.models.filter(({ role, isInstalled }) => role === 'recognition' && isInstalled).map(({ id }) => id),
  );
  const models = $derived(
    choice.model === null || installed.includes(choice.model) ? installed : [choice.model, ...installed],
  );
</script>

<label class="field grow">
  <span>{t('Spoken language')}</span>
  <select bind:value={() => choice.language, (language) => onchange({ language })}>
    <option value="auto">{t('Automatic')}</option>
    {#each named(FIRST) as { code, name } (code)}<option value={code}>{name}</option>{/each}
    <option value="mixed">{t('Several languages')}</option>
    <optgroup label={t('Other languages')}>
      {#each others as { code, name } (code)}<option value={code}>{name}</option>{/each}
    </optgroup>
  </select>
</label>
<label class="field grow">
  <span>{t('Model')}</span>
  <select bind:value={() => choice.model, (model) => onchange({ model })}>
    <option value={null}>{t('Automatic')}</option>
    {#each models as id (id)}<option value={id}>{id}</option>{/each}
  </select>
</label>
