import { clamp } from '../numbers.ts';
import { extent, lengthMs, middleMs, type Span } from '../spans.ts';
import type { Word } from '../transcript.ts';
import { byTime, isInside, withParagraphs, wordsIn, type Draft, type DraftTurn } from './draft.ts';
import { reassignWords } from './speakers.ts';

export type Edge = keyof Span;

const SHORTEST_MS = 20;

const opposite = (edge: Edge): Edge => (edge === 'startMs' ? 'endMs' : 'startMs');

/** The nearest time to `timeMs` for an edge, that leaves its own span and the one beyond it some length. */
function allowedTime(
  span: Span,
  edge: Edge,
  timeMs: number,
  beyond: Span | undefined,
  durationMs: number,
): number {
  const [leastMs, mostMs] =
    edge === 'startMs'
      ? [beyond ? beyond.startMs + SHORTEST_MS : 0, span.endMs - SHORTEST_MS]
      : [span.startMs + SHORTEST_MS, beyond ? beyond.endMs - SHORTEST_MS : durationMs];
  return leastMs <= mostMs ? clamp(Math.round(timeMs), leastMs, mostMs) : span[edge];
}

const runsInto = (beyond: Span, edge: Edge, timeMs: number): boolean =>
  edge === 'startMs' ? beyond.endMs > timeMs : beyond.startMs < timeMs;

/** Moves an edge of the word that fills `span`. A neighbour that it touches or runs into gives way. */
export function moveWordEdge(draft: Draft, span: Span, edge: Edge, timeMs: number): Draft {
  const words = draft.paragraphs.flatMap((paragraph) => paragraph.words);
  const index = words.findIndex(({ startMs, endMs }) => startMs === span.startMs && endMs === span.endMs);
  if (index < 0) return draft;
  const step = edge === 'startMs' ? -1 : 1;
  // A word of someone who talks at the same time is no neighbour.
  const neighbour = (by: number): Word | undefined =>
    index + by in words && by * (words[index + by].startMs - span.startMs) >= 0
      ? words[index + by]
      : undefined;
  const [word, beyond, behind] = [words[index], neighbour(step), neighbour(-step)];
  // Estimated words may overlap, but no word may start after one that follows it.
  const latestStartMs = (edge === 'startMs' ? behind : neighbour(2))?.startMs ?? Infinity;
  const toMs = allowedTime(word, edge, Math.min(timeMs, latestStartMs), beyond, draft.durationMs);
  if (toMs === word[edge] || toMs > latestStartMs) return draft;
  const placed = ({ from, to, startMs, endMs, probability }: Word): Word => ({
    from,
    to,
    startMs,
    endMs,
    probability,
  });
  const moved = new Map([[word, { ...placed(word), [edge]: toMs }]]);
  if (beyond && (beyond[opposite(edge)] === word[edge] || runsInto(beyond, edge, toMs)))
    moved.set(beyond, { ...beyond, [opposite(edge)]: toMs });
  const paragraphs = draft.paragraphs.map((paragraph) => {
    if (!paragraph.words.some((own) => moved.has(own))) return paragraph;
    const own = paragraph.words.map((old) => moved.get(old) ?? old);
    return { ...paragraph, ...extent(own), words: own };
  });
  return withParagraphs(draft, paragraphs);
}

/**
 * Moves an edge of a turn. The next speaker's turn gives way, unless the two are to `overlap`.
 * A word that its own speaker's turns no longer hold goes to whoever's do.
 */
export function moveTurnEdge(draft: Draft, id: number, edge: Edge, timeMs: number, overlap: boolean): Draft {
  const turn = draft.turns.find((turn) => turn.id === id);
  if (!turn) return draft;
  const toMs = allowedTime(turn, edge, timeMs, undefined, draft.durationMs);
  if (toMs === turn[edge]) return draft;
  const givesWay = (other: DraftTurn): boolean =>
    !overlap &&
    other.speakerId !== turn.speakerId &&
    runsInto(other, edge, toMs) &&
    !runsInto(other, edge, middleMs(turn)) &&
    runsInto({ startMs: toMs, endMs: toMs }, opposite(edge), turn[edge]);
  const turns = draft.turns
    .map((other) =>
      other === turn
        ? { ...turn, [edge]: toMs, assigned: true }
        : givesWay(other)
          ? { ...other, [opposite(edge)]: toMs, assigned: true }
          : other,
    )
    .filter((other) => lengthMs(other) > 0)
    .sort(byTime);

  const swept = { startMs: Math.min(toMs, turn[edge]), endMs: Math.max(toMs, turn[edge]) };
  const nearby = turns.filter(({ startMs, endMs }) => startMs <= swept.endMs && endMs >= swept.startMs);
  const affected = new Set([...wordsIn(draft, swept)].map(({ paragraph }) => paragraph));
  return reassignWords(
    { ...draft, turns },
    (paragraph) => affected.has(paragraph),
    (word, { speakerId }) => {
      const holders = isInside(word, swept) ? nearby.filter((holder) => isInside(word, holder)) : [];
      return holders.some((holder) => holder.speakerId === speakerId) ? undefined : holders.at(0)?.speakerId;
    },
  );
}
