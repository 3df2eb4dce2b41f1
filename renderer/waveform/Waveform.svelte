<script lang="ts">
  import { untrack } from 'svelte';

  import { moveTurnEdge, moveWordEdge } from '../../core/editing/boundaries.ts';
  import { argmax, clamp } from '../../core/numbers.ts';
  import { middleMs, type Span } from '../../core/spans.ts';
  import type { Desk } from '../editor/desk.svelte.ts';
  import { provide } from '../keys/keys.ts';
  import { speakerColour } from '../parts/menu.svelte.ts';

  import { nameOfSpeaker, t } from '../strings/index.ts';
  import {
    drawWaveform,
    heightFor,
    laneHeight,
    LANES_TOP,
    timeAt,
    WORDS_TOP,
    xOf,
    type Handle,
  } from './drawing.ts';
  import Overview from './Overview.svelte';
  import { followPalette } from './palette.svelte.ts';
  import type { Peaks } from './peaks.ts';

  const { desk, peaks }: { desk: Desk; peaks: Peaks } = $props();
  const { player } = $derived(desk);
  const durationMs = $derived(desk.recording.durationMs);

  const SHORTEST_VIEW_MS = 1000;
  const FIRST_VIEW_MS = 8000;
  const REACH = 6;
  const LEAST_DRAG = 3;
  const LEAST_LABELLED_LANE = 11;

  const palette = followPalette();

  let width = $state(0);
  let wantedStartMs = $state(0);
  let wantedMs = $state(FIRST_VIEW_MS);
  const viewMs = $derived(Math.min(wantedMs, durationMs));
  const startMs = $derived(clamp(wantedStartMs, 0, durationMs - viewMs));
  const view = $derived({ startMs, endMs: startMs + viewMs });
  const scene = $derived({ draft: desk.draft, peaks, palette: palette.current, width, view });
  const { speakers } = $derived(desk.draft);

  let handles: Handle[] = [];
  let hovered = $state.raw<Handle>();
  let drag = $state.raw<{ fromX: number; x: number; handle: Handle | undefined }>();
  const isDragging = $derived(drag !== undefined && Math.abs(drag.x - drag.fromX) >= LEAST_DRAG);
  const swept = $derived(drag && isDragging && !drag.handle ? spanBetween(drag.fromX, drag.x) : undefined);

  // The view turns a page when the playhead leaves it, so that playing draws nothing but the playhead.
  let wasInView = true;
  let followedJumps = -1;
  $effect(() => {
    const { timeMs, jumps } = player;
    untrack(() => {
      const isInView = timeMs >= view.startMs && timeMs <= view.endMs;
      const turnsPage = !isInView && !drag && (wasInView || jumps !== followedJumps);
      if (turnsPage) wantedStartMs = timeMs - (jumps === followedJumps ? 0.05 : 0.25) * viewMs;
      [wasInView, followedJumps] = [isInView || turnsPage, jumps];
    });
  });

  function zoom(
    factor: number,
    aroundMs = player.timeMs >= view.startMs && player.timeMs <= view.endMs ? player.timeMs : middleMs(view),
  ): void {
    const share = (aroundMs - startMs) / viewMs;
    wantedMs = clamp(viewMs * factor, SHORTEST_VIEW_MS, Math.max(durationMs, SHORTEST_VIEW_MS));
    wantedStartMs = aroundMs - share * wantedMs;
  }

  $effect(() => provide({ zoomIn: () => zoom(0.5), zoomOut: () => zoom(2) }));

  function draw(canvas: HTMLCanvasElement): void {
    if (width > 0) handles = drawWaveform(canvas, scene, (timeMs) => desk.labelTime(timeMs));
  }

  function onwheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) zoom(1.004 ** event.deltaY, timeAt(scene, event.offsetX));
    else wantedStartMs = timeAt(scene, event.deltaX + event.deltaY);
    wasInView = false;
  }

  function spanBetween(...xs: number[]): Span {
    const [from, to] = xs.map((x) => Math.round(timeAt(scene, clamp(x, 0, width)))).sort((a, b) => a - b);
    return { startMs: from, endMs: to };
  }

  /** Of two edges in one place, that of the word or turn which the pointer is over. */
  function handleAt({ offsetX, offsetY }: PointerEvent): Handle | undefined {
    const near = handles.filter(
      ({ x, top, bottom }) => Math.abs(x - offsetX) <= REACH && offsetY >= top && offsetY <= bottom,
    );
    const merits = near.map(({ x, edge }) => -Math.abs(x + (edge === 'startMs' ? 1 : -1) - offsetX));
    return desk.canEdit ? near.at(argmax(merits)) : undefined;
  }

  function onpointerdown(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag = { fromX: event.offsetX, x: event.offsetX, handle: handleAt(event) };
  }

  function onpointermove(event: PointerEvent): void {
    if (drag) drag = { ...drag, x: event.offsetX };
    else hovered = handleAt(event);
  }

  function onpointerup({ altKey, offsetX }: PointerEvent): void {
    const [handle, timeMs] = [drag?.handle, timeAt(scene, offsetX)];
    if (swept) desk.mark(swept);
    else if (handle && isDragging) {
      const { turnId, span, edge } = handle;
      desk.change('timing', (draft) =>
        turnId === undefined
          ? moveWordEdge(draft, span, edge, timeMs)
          : moveTurnEdge(draft, turnId, edge, timeMs, altKey),
      );
    } else if (drag) {
      desk.marked = undefined;
      player.jumpTo(timeMs);
    }
    drag = hovered = undefined;
  }
</script>

{#snippet band(span: Span | undefined, kind: string)}
  {#if span && span.endMs > view.startMs && span.startMs < view.endMs}
    {const left = $derived(Math.max(xOf(scene, span.startMs), -2))}
    <span
      class="band {kind}"
      style:left="{left}px"
      style:width="{Math.min(xOf(scene, span.endMs), width + 2) - left}px"
    ></span>
  {/if}
{/snippet}

<div class="waveform">
  <div class="names fine" aria-hidden="true" style:padding-top="{WORDS_TOP}px">
    <div style:height="{LANES_TOP - WORDS_TOP}px">{t('Words')}</div>
    {#if laneHeight(speakers.length) >= LEAST_LABELLED_LANE}
      {#each speakers as speaker (speaker.id)}
        <div
          class="clipped"
          style:line-height="{laneHeight(speakers.length)}px"
          style:color={speakerColour(speaker.colour)}
        >
          {nameOfSpeaker(speaker)}
        </div>
      {/each}
    {/if}
  </div>
  <div
    class={['stage', { grips: hovered }]}
    role="img"
    aria-label={t('Waveform')}
    title={hovered?.turnId === undefined ? undefined : t('Drag to move the boundary. Hold Alt to overlap.')}
    style:height="{heightFor(speakers.length)}px"
    bind:clientWidth={width}
    {onwheel}
    {onpointerdown}
    {onpointermove}
    {onpointerup}
    onpointercancel={() => (drag = undefined)}
    onpointerleave={() => (hovered = undefined)}
  >
    <canvas {@attach draw}></canvas>
    {@render band(player.loop, 'loop')}
    {@render band(swept ?? desk.marked, 'marked')}
    {#if drag?.handle ?? hovered}<span class="grip" style:translate="{drag?.handle ? drag.x : hovered?.x}px"
      ></span>{/if}
    <span class="playhead" style:translate="{clamp(xOf(scene, player.timeMs), -5, width + 5)}px"></span>
  </div>
  <div class="overview">
    {#if width > 0}<Overview {scene} {durationMs} {player} />{/if}
  </div>
</div>

<style>
  .waveform {
    display: grid;
    grid-template-columns: 6.5rem minmax(0, 1fr);
    gap: 0.2rem 0.5rem;
    padding: 0 0.85rem 0.6rem;
    user-select: none;
  }
  .names {
    font-size: 0.6875rem;
    font-weight: 500;
    line-height: 20px;
    text-align: end;
  }
  .stage {
    position: relative;
    cursor: text;
    touch-action: none;
    contain: strict;
  }
  .stage.grips {
    cursor: col-resize;
  }
  .stage :global(*) {
    pointer-events: none;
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
  .marked {
    background: var(--selection);
  }
  .loop {
    border: solid var(--accent);
    border-width: 3px 1px 0;
  }
  .grip {
    border-left: 1px dashed var(--ink);
  }
  .playhead {
    left: -1px;
    width: 2px;
    background: var(--accent);
    will-change: translate;
  }
  .overview {
    grid-column: 2;
  }
</style>
