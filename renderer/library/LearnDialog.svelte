<script lang="ts">
  import type { LearningView } from '../../core/api/views.ts';
  import { call } from '../api.ts';
  import Dialog from '../parts/Dialog.svelte';
  import Meter from '../parts/Meter.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { clock, duration, rate, t } from '../strings/index.ts';

  const { onclose }: { onclose: () => void } = $props();

  const LOOK_EVERY_MS = 700;
  /** A whole curve has at most this many points. */
  const POINTS = 60;

  let view = $state.raw<LearningView>();
  async function look(): Promise<void> {
    view = await call('learning', {});
  }
  void look();
  $effect(() => {
    const timer = view?.progress ? setTimeout(() => void look(), LOOK_EVERY_MS) : undefined;
    return () => clearTimeout(timer);
  });
  const steer = (action: 'start' | 'stop') => call('steerLearning', { action }).then(look);

  const points = $derived.by(() => {
    const curve = view?.curve ?? [];
    const width = view?.result ? curve.length - 1 : POINTS;
    return curve
      .map((loss, index) => `${(100 * index) / width},${29 - (28 * loss) / Math.max(...curve)}`)
      .join(' ');
  });
</script>

<Dialog title={t('Learn from my corrections')} width="36rem" {onclose}>
  <p class="soft">
    {t(
      'The passages that you have marked as checked teach a copy of the model your voices, names and tapes. Nothing leaves this computer.',
    )}
  </p>
  {#if view}
    {const { plan, progress, result, failure } = $derived(view)}
    <p>
      <strong>
        {t('Checked: {time}. Recordings: {count}.', { time: clock(view.checkedMs), count: view.recordings })}
      </strong>
    </p>
    {#if view.curve.length > 1}
      <figure>
        <figcaption class="fine">{t('Loss while learning; lower is better')}</figcaption>
        <svg viewBox="0 0 100 30" preserveAspectRatio="none" aria-hidden="true"><polyline {points} /></svg>
      </figure>
    {/if}
    {#if result}
      <p role="status">
        {t('Errors in passages that it did not learn from: {before} before, {after} after.', {
          before: rate(result.before),
          after: rate(result.after),
        })}
        {result.model === null
          ? t('That is no better, so the new model was not kept.')
          : t('The new model is {name}.', { name: result.model })}
      </p>
    {:else if !progress && !failure}
      <p>
        {plan
          ? t('Teaching {name} takes about {time} on the CPU. You can stop, and go on later.', {
              name: plan.model,
              time: duration(plan.takesMs),
            })
          : t('Check at least a minute first. An hour or more does much more good.')}
      </p>
    {/if}
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      {#if progress}
        <Meter label={t(progress.stage)} fraction={progress.fraction} leftMs={progress.leftMs} />
        <button onclick={() => steer('stop')}>{t('Pause')}</button>
      {:else}
        {const isOffered = $derived(result?.model && app.preferences.model !== result.model)}
        <span class="grow"></span>
        <button class={{ primary: !isOffered }} disabled={!plan} onclick={() => steer('start')}>
          {t('Start learning')}
        </button>
        {#if isOffered}<button class="primary" onclick={() => app.prefer({ model: result?.model })}>
            {t('Use it for new recordings')}
          </button>{/if}
      {/if}
    </div>
  {:else}
    <p class="soft">{t('Working…')}</p>
  {/if}
</Dialog>

<style>
  figure {
    margin: 0;
    padding: 0.6rem 0.9rem;
    border-radius: 9px;
    background: var(--sunken);
  }
  svg {
    width: 100%;
    height: 6rem;
  }
  polyline {
    fill: none;
    stroke: var(--accent);
    stroke-width: 2;
    vector-effect: non-scaling-stroke;
  }
</style>
