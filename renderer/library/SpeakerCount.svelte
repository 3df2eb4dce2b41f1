<script lang="ts">
  import { clamp } from '../../core/numbers.ts';
  import { MOST_SPEAKERS } from '../../core/turns.ts';
  import { t } from '../strings/index.ts';

  let { value = $bindable() }: { value: number | null } = $props();
</script>

<label class="field grow">
  <span>{t('Number of speakers')}</span>
  <input
    type="number"
    min="1"
    max={MOST_SPEAKERS}
    placeholder={t('Automatic')}
    bind:value={() => value, (typed) => (value = typed ? clamp(Math.round(typed), 1, MOST_SPEAKERS) : null)}
  />
</label>
