<script lang="ts">
  import { clamp } from '../../core/numbers.ts';
  import type { Player } from '../editor/player.svelte.ts';
  import { app } from '../shell/app.svelte.ts';
  import { clock, t } from '../strings/index.ts';
  import { drawOverview, OVERVIEW_HEIGHT, timeAt, xOf, type Scene } from './drawing.ts';

  const { scene, durationMs, player }: { scene: Scene; durationMs: number; player: Player } = $props();

  const { draft, peaks, palette, width, view } = $derived(scene);
  const whole = $derived({ draft, peaks, palette, width, view: { startMs: 0, endMs: durationMs } });
  const seconds = $derived(Math.floor(player.timeMs / 1000));
  const playheadX = $derived(Math.round(xOf(whole, player.timeMs)));

  function scrub(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.buttons !== 1) return;
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      player.jumpTo(
        timeAt(whole, clamp(event.clientX - event.currentTarget.getBoundingClientRect().left, 0, width)),
      );
  }

  function onkeydown(event: KeyboardEvent): void {
    const stepMs = event.shiftKey ? 20 : app.preferences.skipMs;
    const steps = {
      ArrowLeft: -stepMs,
      ArrowRight: stepMs,
      PageUp: -60_000,
      PageDown: 60_000,
      Home: -durationMs,
      End: durationMs,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    player.jumpTo(player.timeMs + steps[event.key as keyof typeof steps]);
  }
</script>

<div
  role="slider"
  tabindex="0"
  aria-label={t('Position in the recording')}
  aria-valuemin="0"
  aria-valuemax={Math.floor(durationMs / 1000)}
  aria-valuenow={seconds}
  aria-valuetext={clock(1000 * seconds)}
  style:height="{OVERVIEW_HEIGHT}px"
  onpointerdown={scrub}
  onpointermove={scrub}
  {onkeydown}
>
  <canvas {@attach (canvas: HTMLCanvasElement) => drawOverview(canvas, whole)}></canvas>
  <span
    class="frame"
    style:left="{xOf(whole, view.startMs)}px"
    style:width="{xOf(whole, view.endMs) - xOf(whole, view.startMs)}px"
  ></span>
  <span class="playhead" style:translate="{playheadX}px"></span>
</div>

<style>
  div {
    position: relative;
    border-radius: 4px;
    background: var(--page);
    cursor: pointer;
    touch-action: none;
  }
  canvas {
    display: block;
    width: 100%;
    height: 100%;
  }
  span {
    position: absolute;
    inset: 0 auto 0 0;
  }
  .frame {
    min-width: 4px;
    border: 1px solid var(--soft);
    border-radius: 4px;
    background: var(--hover);
  }
  .playhead {
    width: 2px;
    background: var(--accent);
  }
</style>
