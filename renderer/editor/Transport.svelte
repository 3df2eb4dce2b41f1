<script lang="ts">
  import FastForward from '@lucide/svelte/icons/fast-forward';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Repeat from '@lucide/svelte/icons/repeat';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import Scissors from '@lucide/svelte/icons/scissors';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { withPauses } from '../../core/editing/passages.ts';
  import { hint, run } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { messages } from '../shell/messages.svelte.ts';
  import { t } from '../strings/index.ts';
  import { offerClip } from '../transfer/files.ts';
  import type { Desk } from './desk.svelte.ts';
  import { SPEEDS } from './player.svelte.ts';

  const { desk, isReady }: { desk: Desk; isReady: boolean } = $props();
  const { player } = $derived(desk);
  const time = $derived(desk.labelTime(player.timeMs));

  function clip(event: Event): void {
    const { passage, marked, draft } = desk;
    if (passage) offerClip(desk, marked ?? withPauses(draft, passage), event);
    else messages.say(t('Select some text or sound first.'));
  }
</script>

<!-- A press on a button leaves the caret in the text. -->
<div
  class="row"
  role="toolbar"
  tabindex="-1"
  aria-label={t('Playback')}
  onmousedown={(event) => !(event.target instanceof HTMLSelectElement) && event.preventDefault()}
>
  <IconButton icon={RotateCcw} label={hint('back')} disabled={!isReady} onclick={() => run('back')} />
  <button
    class="primary play"
    title={hint('play')}
    aria-label={t(player.isPlaying ? 'Pause' : 'Play')}
    disabled={!isReady}
    onclick={() => run('play')}
  >
    {#if player.isPlaying}<Pause size={16} fill="currentColor" />{:else}<Play
        size={16}
        fill="currentColor"
      />{/if}
  </button>
  <IconButton icon={RotateCw} label={hint('forward')} disabled={!isReady} onclick={() => run('forward')} />
  <span class="figures time" role="timer">
    <strong>{time}</strong> <span class="soft">/ {desk.labelTime(desk.recording.durationMs)}</span>
  </span>
  <select
    aria-label={t('Speed')}
    title={t('Speed')}
    bind:value={() => app.preferences.speed, (speed) => app.prefer({ speed })}
  >
    {#each SPEEDS as speed (speed)}<option value={speed}>{speed}×</option>{/each}
  </select>
  <button
    class="quiet"
    title={hint('loop')}
    aria-pressed={player.loop !== undefined}
    disabled={!isReady}
    onclick={() => run('loop')}
  >
    <Repeat size={15} />{t('Loop')}
  </button>
  <button
    class="quiet"
    title={hint('skipSilence')}
    aria-pressed={app.preferences.skipsSilence}
    onclick={() => run('skipSilence')}
  >
    <FastForward size={15} />{t('Skip silence')}
  </button>
  <button class="quiet" aria-haspopup="menu" disabled={!isReady} onclick={clip}>
    <Scissors size={15} />{t('Save a clip')}
  </button>
  <span class="grow"></span>
  <IconButton icon={ZoomOut} label={hint('zoomOut')} disabled={!isReady} onclick={() => run('zoomOut')} />
  <IconButton icon={ZoomIn} label={hint('zoomIn')} disabled={!isReady} onclick={() => run('zoomIn')} />
</div>

<style>
  div {
    gap: 0.3rem;
    height: 3rem;
    padding: 0 0.75rem;
    font-size: 0.8125rem;
    contain: strict;
  }
  .play {
    width: 2.25rem;
    height: 2.25rem;
    padding: 0;
    border-radius: 50%;
  }
  .time {
    margin: 0 0.9rem 0 0.6rem;
    font-size: 0.9375rem;
  }
</style>
