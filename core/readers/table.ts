import Papa from 'papaparse';
import { UserError } from '../errors.ts';
import { parseTime } from '../formats/clock.ts';
import { argmax } from '../numbers.ts';
import { faultOfTimes, labelsIn, type Complain, type Contents, type Passage } from './passages.ts';

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

const COLUMNS = {
  start: /^(?:start|begin|from|onset|tmin)(?:time)?(?:s|sec|seconds|ms|hhmmss)?$/,
  end: /^(?:end|stop|to|offset|tmax)(?:time)?(?:s|sec|seconds|ms|hhmmss)?$/,
  speaker: /^(?:speaker|spk|participant)(?:id|name|label|no)?$/,
  text: /^(?:text|transcript|transcription|content|sentence|utterance)$/,
};

const keyOf = (cell: string): string =>
  cell
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
const columnIn = ({ cells }: Row, name: keyof typeof COLUMNS): number =>
  cells.findIndex((cell) => COLUMNS[name].test(keyOf(cell)));
const isHeader = (row: Row): boolean => columnIn(row, 'start') >= 0 && columnIn(row, 'end') >= 0;
const beginsWithTimes = ({ cells }: Row): boolean =>
  cells.length > 2 && cells.slice(0, 2).every((cell) => parseTime(cell) !== undefined);

export function rowsOf(text: string, delimiter: string, options: Papa.ParseConfig<string[]> = {}): Row[] {
  let line = 1;
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), {
    delimiter,
    newline: '\n',
    ...options,
  });
  const rows = data.map((cells) => {
    const row = {
      line,
      cells: cells.map((cell) =>
        cell.trim().replace(/^"([^"]*)"$/, (whole, inner: string) => (cell.startsWith(' ') ? inner : whole)),
      ),
    };
    line += cells.join('').split('\n').length;
    return row;
  });
  const open = errors.find(({ code }) => code === 'MissingQuotes');
  if (open && !options.preview)
    throw new UserError(`line ${rows[open.row ?? 0].line}: a quotation mark is never closed`);
  return rows.filter(({ cells }) => cells.some(Boolean));
}

/** A title above the header would mislead a count of separators, so the one that finds the table is taken. */
function delimiterOf(text: string): string {
  const delimiters = ['\t', ';', ',', '|'];
  const merits = delimiters.map((delimiter) => {
    const rows = rowsOf(text, delimiter, { preview: 100 });
    return rows.some(isHeader) ? 1000 : rows.some(beginsWithTimes) ? 1 : 0;
  });
  return delimiters[argmax(merits)];
}

/** Reads Bengali-Loop's turns, or any table with a start, an end, and a speaker or a text. */
export function readTable(text: string, complain: Complain): Contents {
  const delimiter = delimiterOf(text);
  const rows = rowsOf(text, delimiter);
  const header = rows.find(isHeader);
  const first = header ? rows.indexOf(header) + 1 : rows.findIndex(beginsWithTimes);
  if (first < 0)
    throw new UserError(
      `line ${rows.at(0)?.line ?? 1}: there are no columns start_time and end_time, and no row begins with two times`,
    );
  if (!header)
    for (const { line } of rows.slice(0, first))
      complain(line, 'this row does not begin with two times, so it is left out');
  const [start, end, speaker, said] = header
    ? (['start', 'end', 'speaker', 'text'] as const).map((name) => columnIn(header, name))
    : [0, 1, 2, rows[first].cells[3] ? 3 : -1];
  if (speaker < 0 && said < 0)
    throw new UserError(`line ${header?.line ?? 1}: there is no column speaker_id or text`);
  const body = rows.slice(first).filter((row) => !isHeader(row));
  // Whisper's own table has milliseconds under these plain headings.
  const isWhispers =
    delimiter === '\t' &&
    header?.cells.join() === 'start,end,text' &&
    body.every(({ cells }) => /^\d+$/.test(cells[0]));
  const isInMs = isWhispers || /(?:^|[^a-z])ms\b|[a-z]Ms$/.test(header?.cells[start] ?? '');
  const timeOf = (cell: string): number | undefined =>
    parseTime(isInMs && /^\d+$/.test(cell) ? String(Number(cell) / 1000) : cell);
  const width = (header ?? rows[first]).cells.length;

  const passages = body.flatMap(({ line, cells: typed }): Passage[] => {
    // People who type a table do not quote a text that has commas.
    const rest = typed.slice(said, typed.findLastIndex(Boolean) + 1).join(`${delimiter} `);
    const cells = header && said === width - 1 ? [...typed.slice(0, said), rest] : typed;
    const cell = (column: number): string =>
      column < 0 ? '' : (cells.at(column) ?? '').replace(/^'(?='*\s*[=+\-@＝＋－＠])/, '');
    const [startMs, endMs] = [timeOf(cell(start)), timeOf(cell(end))];
    const fault =
      (cells.slice(width).some(Boolean) ? `it has more than ${width} cells` : undefined) ??
      faultOfTimes(cell(start), cell(end), startMs, endMs) ??
      (!cell(said) && /^(?:|nan|n\/?a|null|none|-)$/i.test(cell(speaker)) ? 'it has no speaker' : undefined);
    if (fault) complain(line, `${fault}, so this row is left out`);
    // A column with an empty cell comes out of pandas as 1.0, 2.0.
    return fault
      ? []
      : [
          {
            startMs: startMs ?? 0,
            endMs: endMs ?? 0,
            speaker: cell(speaker).replace(/^0*(\d+)(?:[.,]0+)?$/, '$1'),
            text: cell(said),
            line,
          },
        ];
  });
  return { passages };
}

const STAMPED = /^\s*\[(\d[\d:.,]*)\]\s*(.*)/;
const LABEL_ROW = /^\s*([\d.,]+)\t([\d.,]+)\t?(.*)/;
/** A passage whose end is not given lasts no longer than slow speech would. */
const SLOW_CHARACTER_MS = 150;

/** Audacity's labels, or paragraphs that begin `[00:01:02]`. Undefined if the text has neither. */
export function readStampedText(text: string, complain: Complain): Contents | undefined {
  const lines = text.split(/\r\n?|\n/);
  const pattern = [LABEL_ROW, STAMPED].find((each) => lines.slice(0, 20).some((line) => each.test(line)));
  if (!pattern) return undefined;
  const rows: { startMs: number; endMs: number | undefined; text: string }[] = [];
  for (const [index, line] of lines.entries()) {
    const parts = pattern.exec(line)?.slice(1);
    const [startMs, endMs] = (parts?.slice(0, -1) ?? []).map(parseTime);
    // Audacity follows a label with a row of its frequencies.
    if (!line.trim() || line.startsWith('\\\t')) continue;
    if (parts && startMs !== undefined && (pattern === STAMPED || (endMs ?? -1) >= startMs))
      rows.push({ startMs, endMs: endMs === startMs ? undefined : endMs, text: parts[parts.length - 1] });
    else if (pattern === STAMPED && !parts && rows.length > 0) rows[rows.length - 1].text += ` ${line}`;
    else complain(index + 1, 'this line has no times that can be read, so it is left out');
  }
  const labels = labelsIn(rows.map((row) => row.text));
  const passages = rows.map(({ startMs, endMs, text: labelled }, index) => {
    const said = labelled.slice(labels.at(index)?.length ?? 0);
    const latestMs = Math.min(
      startMs + SLOW_CHARACTER_MS * said.length,
      rows.at(index + 1)?.startMs ?? Infinity,
    );
    return {
      startMs,
      endMs: endMs ?? Math.max(latestMs, startMs + 1),
      speaker: labels.at(index)?.speaker,
      text: said,
    };
  });
  return { passages };
}
