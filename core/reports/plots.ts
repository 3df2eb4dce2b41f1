import { escapeAttribute, escapeMarkup } from '../formats/publication.ts';
import { mean, median, range, spreadEvenly, sum } from '../numbers.ts';

type Point = readonly [x: number, y: number];

export type Plot = { readonly title: string } & (
  | { readonly kind: 'histogram'; readonly values: readonly number[]; readonly x: string }
  | {
      readonly kind: 'scatter' | 'curve';
      readonly points: readonly Point[];
      readonly x: string;
      readonly y: string;
    }
  | { readonly kind: 'bars'; readonly bars: readonly (readonly [name: string, value: number])[] }
);

const [WIDTH, HEIGHT] = [460, 260];
const FRAME = { left: 54, right: WIDTH - 16, top: 22, bottom: HEIGHT - 38 };
const MOST_POINTS = 2000;

const short = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const text = (x: number, y: number, words: string, anchor = 'middle'): string =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" text-anchor="${anchor}">${escapeMarkup(words)}</text>`;
const box = (x: number, y: number, width: number, height: number): string =>
  `<rect class="mark" x="${x.toFixed(1)}" y="${y.toFixed(1)}" width="${width.toFixed(1)}" height="${height.toFixed(1)}"/>`;
const line = (points: readonly Point[], attributes = 'class="line"'): string =>
  `<polyline ${attributes} points="${points
    .flat()
    .map((value) => value.toFixed(1))
    .join(' ')}"/>`;

/** Round steps from zero to at least the largest value. */
function ticksFor(values: readonly number[], count: number, least = 0): number[] {
  const most = values.reduce((a, b) => Math.max(a, b), 0) || 1;
  const power = 10 ** Math.floor(Math.log10(most / count));
  const step = Math.max(power * ([1, 2, 5].find((factor) => factor * power * count >= most) ?? 10), least);
  return range(Math.ceil(most / step - 1e-9) + 1).map((index) => index * step);
}

function axes(xTicks: readonly number[], yTicks: readonly number[], xName: string, yName: string) {
  const { left, right, top, bottom } = FRAME;
  const place = ([x, y]: Point): Point => [
    left + ((right - left) * x) / xTicks[xTicks.length - 1],
    bottom - ((bottom - top) * y) / yTicks[yTicks.length - 1],
  ];
  const every = Math.ceil(xTicks.length / 8);
  const marks = [
    ...yTicks.flatMap((y) => [
      line([place([0, y]), [right, place([0, y])[1]]], 'class="grid"'),
      text(left - 6, place([0, y])[1] + 4, short(y), 'end'),
    ]),
    ...xTicks
      .filter((_, index) => index % every === 0)
      .map((x) => text(place([x, 0])[0], bottom + 15, short(x))),
    text((left + right) / 2, HEIGHT - 4, xName),
    text(4, 10, yName, 'start'),
  ];
  return { place, marks };
}

/** The least-squares line between the outermost points. */
function fit(points: readonly Point[]): Point[] {
  const xs = points.map(([x]) => x).sort((a, b) => a - b);
  const [meanX, meanY] = [mean(xs), mean(points.map(([, y]) => y))];
  const slope = sum(points.map(([x, y]) => (x - meanX) * (y - meanY))) / sum(xs.map((x) => (x - meanX) ** 2));
  return Number.isFinite(slope)
    ? [xs[0], xs[xs.length - 1]].map((x) => [x, meanY + slope * (x - meanX)])
    : [];
}

function marksOf(plot: Plot): string[] {
  if (plot.kind === 'bars') {
    const [most, step] = [
      Math.max(...plot.bars.map(([, value]) => value)) || 1,
      Math.min(HEIGHT / plot.bars.length, 28),
    ];
    return plot.bars.flatMap(([name, value], index) => {
      const [width, y] = [(250 * value) / most, index * step];
      const label = name.length > 24 ? `${Array.from(name).slice(0, 23).join('')}…` : name;
      return [
        text(150, y + step / 2 + 4, label, 'end'),
        box(158, y + 3, width, step - 6),
        text(163 + width, y + step / 2 + 4, short(value), 'start'),
      ];
    });
  }
  if (plot.kind === 'histogram') {
    const edges = ticksFor(plot.values, 20);
    const counts = edges.slice(1).fill(0);
    for (const value of plot.values) counts[Math.min(Math.floor(value / edges[1]), counts.length - 1)]++;
    const heights = ticksFor(counts, 5, 1);
    const { place, marks } = axes(edges, heights, plot.x, 'count');
    const bars = counts.map((count, bin) => {
      const [[left, top], [right, bottom]] = [place([edges[bin], count]), place([edges[bin + 1], 0])];
      return box(left, top, right - left - 1, bottom - top);
    });
    const rule = (value: number, dashes: string): string =>
      line(
        [place([value, 0]), place([value, heights[heights.length - 1]])],
        `class="line" stroke-dasharray="${dashes}"`,
      );
    const [average, middle] = [mean(plot.values), median(plot.values)];
    return [
      ...marks,
      ...bars,
      rule(average, 'none'),
      rule(middle, '4'),
      text(FRAME.right, 10, `— mean ${short(average)}   - - median ${short(middle)}`, 'end'),
    ];
  }
  const [xTicks, yTicks] = [0, 1].map((axis) =>
    ticksFor(
      plot.points.map((point) => point[axis]),
      6,
    ),
  );
  const { place, marks } = axes(xTicks, yTicks, plot.x, plot.y);
  const points = spreadEvenly(plot.points, MOST_POINTS).map(place);
  if (plot.kind === 'curve') return [...marks, line(points)];
  return [
    ...marks,
    ...points.map(([x, y]) => `<circle class="mark" cx="${x.toFixed(1)}" cy="${y.toFixed(1)}" r="2.5"/>`),
    line(fit(plot.points).map(place)),
  ];
}

export function drawPlot(plot: Plot): string {
  const height = plot.kind === 'bars' ? Math.min(28 * plot.bars.length, HEIGHT) : HEIGHT;
  return `<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${escapeAttribute(plot.title)}">${marksOf(plot).join('')}</svg>`;
}
