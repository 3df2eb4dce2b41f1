<script lang="ts">
  import { untrack } from 'svelte';
  import { urlOf } from '../api.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { prepare } from '../editor/preparation.svelte.ts';
  import Meter from '../parts/Meter.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';

  const { desk }: { desk: Desk } = $props();
  const recordingId = untrack(() => desk.recording.id);

  /** Further from the sound than this, the picture jumps. Nearer, it catches up by its speed. */
  const MOST_DRIFT_MS = 400;
  const UNSEEN_DRIFT_MS = 45;

  let video = $state<HTMLVideoElement>();
  let needsCopy = $state(false);
  const copy = prepare(recordingId, 'picture', () => needsCopy);

  // The picture is silent and follows the sound's clock, so a video in any codec is timed like its transcript.
  function follow(): void {
    const { timeMs, isPlaying } = desk.player;
    if (!video || video.seeking || video.readyState === video.HAVE_NOTHING) return;
    const aheadMs = 1000 * video.currentTime - Math.min(timeMs, 1000 * video.duration);
    if (Math.abs(aheadMs) > (isPlaying ? MOST_DRIFT_MS * app.preferences.speed : UNSEEN_DRIFT_MS))
      video.currentTime = timeMs / 1000;
    const speed =
      app.preferences.speed * (Math.abs(aheadMs) > UNSEEN_DRIFT_MS ? 1 - 0.15 * Math.sign(aheadMs) : 1);
    if (video.playbackRate !== speed) video.playbackRate = speed;
    if (!isPlaying) video.pause();
    else if (video.paused && !video.ended) void video.play();
  }

  $effect(follow);
</script>

<div class="row">
  {#if !needsCopy || copy.status?.state === 'ready'}
    <video
      muted
      aria-label={t('Picture')}
      src={urlOf(`recordings/${recordingId}/${needsCopy ? 'picture' : 'source'}`)}
      bind:this={video}
      onerror={() => (needsCopy = true)}
      onloadedmetadata={() => (video?.videoWidth ? follow() : (needsCopy = true))}
      onseeked={follow}
      onclick={() => desk.player.toggle()}
    ></video>
  {:else if copy.status?.state === 'failed'}
    <p class="fine" title={copy.status.reason}>{t('The picture cannot be shown.')}</p>
  {:else}
    <span class="row grow">
      <Meter label={t('Preparing the picture')} fraction={copy.status?.fraction ?? 0} />
    </span>
  {/if}
</div>

<style>
  div {
    flex: none;
    justify-content: center;
    max-height: 26vh;
    aspect-ratio: 16 / 9;
    background: var(--sunken);
  }
  video {
    width: 100%;
    height: 100%;
    background: black;
  }
  p,
  span {
    margin: 2rem;
  }
</style>
