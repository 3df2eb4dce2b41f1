import { escapeMarkup } from '../formats/publication.ts';
import { drawPlot, type Plot } from './plots.ts';

export interface Table {
  readonly title: string;
  /** The first row is the heading. */
  readonly rows: readonly (readonly string[])[];
}

export interface Report {
  readonly title: string;
  readonly notes: readonly string[];
  readonly tables: readonly Table[];
  readonly plots: readonly Plot[];
}

export const figure = (value: number | null | undefined, decimals = 2): string =>
  value?.toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals }) ?? '';

const isFigures = (rows: Table['rows'], column: number): boolean =>
  column > 0 && rows.slice(1).every((row) => !/\p{L}{2}/u.test(row[column]));

/** Columns padded for a terminal, with figures to the right. */
export function inColumns(rows: Table['rows']): string[][] {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, ' ')));
  const layout = cells[0].map((_, column) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[column].length), 3),
    isRight: isFigures(cells, column),
  }));
  return cells.map((row) =>
    row.map((cell, column) =>
      layout[column].isRight ? cell.padStart(layout[column].width) : cell.padEnd(layout[column].width),
    ),
  );
}

export function reportAsMarkdown({ title, notes, tables }: Report): string {
  const escape = (text: string): string => text.replace(/[\\`*_[\]<>|]/g, '\\$&');
  const parts = tables.map((table) => {
    const [head, ...body] = inColumns(table.rows.map((row) => row.map(escape)));
    const rows = [head, head.map((cell) => '-'.repeat(cell.length)), ...body];
    return `## ${escape(table.title)}\n\n${rows.map((row) => `| ${row.join(' | ')} |\n`).join('')}`;
  });
  return [`# ${escape(title)}\n`, ...notes.map((note) => `${escape(note)}\n`), ...parts].join('\n');
}

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, 'Noto Sans Bengali', 'Noto Sans JP', sans-serif; --mark: light-dark(#b93815, #ff916b); }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; font-size: 1.1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 1.2rem 0.3rem 0; border-bottom: 1px solid light-dark(#ddd, #444); text-align: start; vertical-align: top; }
.figure { text-align: end; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(26rem, 1fr)); gap: 0 2rem; }
svg { width: 100%; font-size: 11px; fill: currentColor; }
svg .mark { fill: var(--mark); } svg .line { fill: none; stroke: currentColor; } svg .grid { stroke: currentColor; opacity: 0.15; }`;

/** One page, with no script and nothing to fetch. */
export function reportAsHtml({ title, notes, tables, plots }: Report): string {
  const tableOf = ({ title: heading, rows }: Table): string => {
    const kinds = rows[0].map((_, column) => (isFigures(rows, column) ? ' class="figure"' : ''));
    const rowOf = (row: readonly string[], index: number): string =>
      `<tr>${row.map((cell, column) => `<t${index ? 'd' : 'h'} dir="auto"${kinds[column]}>${escapeMarkup(cell)}`).join('')}\n`;
    return `<h2>${escapeMarkup(heading)}</h2>\n<table>\n${rows.map(rowOf).join('')}</table>\n`;
  };
  const [first, ...others] = tables.map(tableOf);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeMarkup(title)}</title>
<style>${STYLE}</style>
<main>
<h1>${escapeMarkup(title)}</h1>
${notes.map((note) => `<p>${escapeMarkup(note)}</p>\n`).join('')}${first}
<div class="plots">${plots.map((plot) => `<div><h2>${escapeMarkup(plot.title)}</h2>${drawPlot(plot)}</div>\n`).join('')}</div>
${others.join('')}</main>
</html>
`;
}
