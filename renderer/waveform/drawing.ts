import type { Edge } from '../../core/editing/boundaries.ts';
import { indexAt, wordsIn, type Draft } from '../../core/editing/draft.ts';
import { marksOf } from '../../core/editing/marks.ts';
import { overlapsOf } from '../../core/editing/speakers.ts';
import { clamp } from '../../core/numbers.ts';
import { crop, lengthMs, type Span } from '../../core/spans.ts';
import { textOf } from '../../core/transcript.ts';
import type { Palette } from './palette.svelte.ts';
import type { Peaks } from './peaks.ts';

export interface Scene {
  readonly draft: Draft;
  readonly peaks: Peaks;
  readonly palette: Palette;
  /** The stretch that fills the width. */
  readonly view: Span;
  readonly width: number;
}

/** An edge that can be dragged: of a word, or with an id, of a turn. */
export interface Handle {
  readonly x: number;
  readonly top: number;
  readonly bottom: number;
  readonly edge: Edge;
  readonly span: Span;
  readonly turnId?: number;
}

export const WAVE_TOP = 18;
export const WORDS_TOP = 74;
export const LANES_TOP = 98;
export const OVERVIEW_HEIGHT = 24;

const ALL_LANES_HEIGHT = 110;
const BAR_WIDTH = 2;
/** Further out than this, words are too narrow to read or to take hold of. */
const MOST_WORD_MS_PER_PIXEL = 30;
const TICK_STEPS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600];

export const laneHeight = (speakers: number): number => clamp(Math.floor(ALL_LANES_HEIGHT / speakers), 3, 17);
export const heightFor = (speakers: number): number =>
  LANES_TOP + Math.max(speakers, 1) * laneHeight(speakers) + 4;

export const xOf = ({ view, width }: Pick<Scene, 'view' | 'width'>, timeMs: number): number =>
  ((timeMs - view.startMs) * width) / lengthMs(view);
export const timeAt = ({ view, width }: Pick<Scene, 'view' | 'width'>, x: number): number =>
  view.startMs + (x * lengthMs(view)) / width;

function begin(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.textBaseline = 'middle';
  return context;
}

function fillSpan(
  context: CanvasRenderingContext2D,
  scene: Scene,
  span: Span,
  top: number,
  height: number,
  radius = 0,
): void {
  const [left, right] = [
    Math.max(xOf(scene, span.startMs), -10),
    Math.min(xOf(scene, span.endMs), scene.width + 10),
  ];
  if (radius === 0 || right - left < 2 * radius + 1)
    context.fillRect(left, top, Math.max(right - left, 0.5), height);
  else {
    context.beginPath();
    context.roundRect(left, top, right - left - 1, height, radius);
    context.fill();
  }
}

/** In the colour of whoever's paragraph it is. */
function drawWave(context: CanvasRenderingContext2D, scene: Scene, top: number, height: number): void {
  const { draft, peaks, palette, width } = scene;
  const colours = new Map<number | null, string>(
    draft.speakers.map(({ id, colour }) => [id, palette.speakers[colour]]),
  );
  let present = '';
  for (let x = 0; x < width; x += BAR_WIDTH) {
    const [startMs, endMs] = [timeAt(scene, x), timeAt(scene, x + BAR_WIDTH)];
    const index = indexAt(draft.paragraphs, endMs);
    const colour =
      (index >= 0 && draft.paragraphs[index].endMs >= startMs
        ? colours.get(draft.paragraphs[index].speakerId)
        : undefined) ?? palette.wave;
    if (colour !== present) context.fillStyle = present = colour;
    const barHeight = Math.max(height * peaks.heightIn(startMs, endMs), 1);
    context.fillRect(x, top + (height - barHeight) / 2, BAR_WIDTH - 0.5, barHeight);
  }
}

function drawRuler(
  context: CanvasRenderingContext2D,
  scene: Scene,
  labelTime: (timeMs: number) => string,
): void {
  const { view, palette } = scene;
  const stepMs = 1000 * (TICK_STEPS_S.find((step) => xOf(scene, view.startMs + 1000 * step) >= 80) ?? 86_400);
  context.font = `10.5px ${palette.font}`;
  for (let timeMs = Math.floor(view.startMs / stepMs) * stepMs; timeMs < view.endMs; timeMs += stepMs) {
    const x = Math.round(xOf(scene, timeMs));
    context.fillStyle = palette.edge;
    context.fillRect(x, 3, 1, WAVE_TOP - 6);
    context.fillStyle = palette.soft;
    context.fillText(labelTime(timeMs), x + 5, WAVE_TOP / 2 + 0.5);
  }
}

function drawMarks(context: CanvasRenderingContext2D, scene: Scene, top: number, height: number): void {
  context.globalAlpha = 0.3;
  for (const [kind, colour] of [
    ['damage', 'danger'],
    ['off-record', 'soft'],
  ] as const) {
    context.fillStyle = scene.palette[colour];
    for (const mark of crop(marksOf(scene.draft.marks, kind), scene.view))
      fillSpan(context, scene, mark, top, height);
  }
}

const handlesOf = (scene: Scene, span: Span, top: number, height: number, turnId?: number): Handle[] =>
  (['startMs', 'endMs'] as const).map((edge) => ({
    x: xOf(scene, span[edge]),
    top,
    bottom: top + height,
    edge,
    span,
    turnId,
  }));

function drawWords(context: CanvasRenderingContext2D, scene: Scene): Handle[] {
  const { draft, view, width, palette } = scene;
  if (lengthMs(view) / width > MOST_WORD_MS_PER_PIXEL) return [];
  const height = LANES_TOP - WORDS_TOP - 4;
  context.font = `11.5px ${palette.font}`;
  return [...wordsIn(draft, { startMs: view.startMs - 2000, endMs: view.endMs + 2000 })].flatMap(
    ({ word, paragraph }) => {
      const [left, right] = [xOf(scene, word.startMs), xOf(scene, word.endMs)];
      context.fillStyle = word.estimated ? palette.line : palette.sunken;
      fillSpan(context, scene, word, WORDS_TOP, height, 3);
      const text = textOf(paragraph, [word]);
      const [room, needed] = [right - left - 3, context.measureText(text).width];
      context.fillStyle = palette.ink;
      // A word that is squeezed a little can still be read.
      if (room >= 0.55 * needed)
        context.fillText(
          text,
          left + 1.5 + Math.max(room - needed, 0) / 2,
          WORDS_TOP + height / 2 + 0.5,
          room,
        );
      return handlesOf(scene, word, WORDS_TOP, height);
    },
  );
}

function drawLanes(context: CanvasRenderingContext2D, scene: Scene): Handle[] {
  const { draft, view, width, palette } = scene;
  const height = laneHeight(draft.speakers.length);
  const inset = height > 8 ? 2.5 : 0.5;
  const inView = draft.turns.filter(({ startMs, endMs }) => startMs < view.endMs && endMs > view.startMs);
  return draft.speakers.flatMap(({ id, colour }, index) => {
    const top = LANES_TOP + index * height;
    context.fillStyle = palette.line;
    context.fillRect(0, top + Math.floor(height / 2), width, 1);
    context.fillStyle = palette.speakers[colour];
    return inView
      .filter(({ speakerId }) => speakerId === id)
      .flatMap((turn) => {
        fillSpan(context, scene, turn, top + inset, height - 2 * inset, 3);
        return handlesOf(scene, turn, top, height, turn.id);
      });
  });
}

/** Draws all that does not move with the playhead, and gives the edges that can be dragged. */
export function drawWaveform(
  canvas: HTMLCanvasElement,
  scene: Scene,
  labelTime: (timeMs: number) => string,
): Handle[] {
  const height = heightFor(scene.draft.speakers.length);
  const context = begin(canvas, scene.width, height);
  drawRuler(context, scene, labelTime);
  drawMarks(context, scene, WAVE_TOP, WORDS_TOP - WAVE_TOP - 2);
  context.fillStyle = scene.palette.warning;
  for (const overlap of crop(overlapsOf(scene.draft.turns), scene.view)) {
    context.globalAlpha = 0.18;
    fillSpan(context, scene, overlap, WAVE_TOP, height - WAVE_TOP);
    context.globalAlpha = 1;
    fillSpan(context, scene, overlap, WAVE_TOP - 1, 2);
  }
  context.globalAlpha = 0.75;
  drawWave(context, scene, WAVE_TOP + 2, WORDS_TOP - WAVE_TOP - 6);
  context.globalAlpha = 1;
  return [...drawWords(context, scene), ...drawLanes(context, scene)];
}

export function drawOverview(canvas: HTMLCanvasElement, scene: Scene): void {
  const context = begin(canvas, scene.width, OVERVIEW_HEIGHT);
  drawMarks(context, scene, 0, OVERVIEW_HEIGHT);
  context.globalAlpha = 0.55;
  drawWave(context, scene, 2, OVERVIEW_HEIGHT - 7);
  context.globalAlpha = 1;
  context.fillStyle = scene.palette.good;
  for (const checked of marksOf(scene.draft.marks, 'checked'))
    fillSpan(context, scene, checked, OVERVIEW_HEIGHT - 3, 3);
}
