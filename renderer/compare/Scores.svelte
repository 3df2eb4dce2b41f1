<script lang="ts">
  import { transcriptOf, type Draft } from '../../core/editing/draft.ts';
  import { saidIn, USUAL_COLLAR_MS, type Scored, type scoreDrafts } from '../../core/scoring/said.ts';
  import { rate, t } from '../strings/index.ts';

  const { reference, hypothesis }: { reference: Draft; hypothesis: Draft } = $props();

  function scored(draft: Draft): Scored {
    const transcript = transcriptOf(draft);
    return { said: saidIn(transcript), turns: transcript.turns, language: transcript.language };
  }

  let scores = $state.raw<ReturnType<typeof scoreDrafts>>();
  $effect(() => {
    scores = undefined;
    const worker = new Worker(new URL('./scoring.worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<typeof scores>) => (scores = data);
    worker.postMessage([scored(reference), scored(hypothesis)]);
    return () => worker.terminate();
  });
</script>

{#snippet score(name: string, value: number | null, detail: string)}
  {#if value !== null}
    <div>
      <dt>{name}</dt>
      <dd class="figures">{rate(value)}</dd>
      <dd class="fine">{detail}</dd>
    </div>
  {/if}
{/snippet}

<section aria-label={t('Scores')} aria-busy={!scores}>
  {#if scores}
    {const { text, speakers } = $derived(scores)}
    <dl>
      {#if text}
        {@render score(
          'WER',
          text.wer,
          t('{substitutions} changed, {deletions} lost, {insertions} added', { ...text.words }),
        )}
        {@render score('CER', text.cer, t('By characters'))}
        {@render score('cpWER', text.cpWer, t('By speaker'))}
      {/if}
      {#if speakers}
        {const [miss, falseAlarm, confusion] = $derived(
          [speakers.miss, speakers.falseAlarm, speakers.confusion].map(rate),
        )}
        {@render score(
          'DER',
          speakers.der,
          t('{miss} missed, {falseAlarm} extra, {confusion} confused', { miss, falseAlarm, confusion }),
        )}
        {@render score('JER', speakers.jer, t('All speakers alike'))}
      {/if}
    </dl>
    <p class="fine">
      {t('The left side is the reference.')}
      {#if speakers}{t('DER leaves out {seconds} s on each side of its turns’ edges.', {
          seconds: USUAL_COLLAR_MS / 1000,
        })}{/if}
      {#if text && scores.rules === 'ja'}{t(
          'Other spellings of a word count as errors, unlike in asr-ja-bench.',
        )}{/if}
    </p>
  {:else}
    <p class="fine">{t('Working…')}</p>
  {/if}
</section>

<style>
  section {
    flex: none;
    min-height: 5.6rem;
    padding: 0.6rem 0.9rem;
    border-radius: 9px;
    background: var(--sunken);
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem 2rem;
    margin: 0 0 0.35rem;
  }
  div {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: baseline;
    gap: 0 0.4rem;
  }
  dd {
    margin: 0;
  }
  .figures {
    font-size: 1.0625rem;
    font-weight: 600;
  }
  dd.fine {
    grid-column: span 2;
  }
</style>
