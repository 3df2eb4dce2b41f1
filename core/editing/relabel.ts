import { attribute } from '../attribution.ts';
import { groupBy, splitRuns } from '../lists.ts';
import { buildParagraphs, type AttributedWord } from '../paragraphs.ts';
import { intersect, subtract, totalMs, union } from '../spans.ts';
import type { Turn } from '../transcript.ts';
import { joinTurns } from '../turns.ts';
import {
  byTime,
  newParagraph,
  newSpeaker,
  newTurn,
  withParagraphs,
  type Draft,
  type DraftParagraph,
} from './draft.ts';
import { asHeard, cutParagraph, withPseudonyms } from './passages.ts';
import { lanesOf, nextSpeakerId } from './speakers.ts';

/**
 * Labels the draft by turns that the machine has found. The text stays, and so does all that a person has
 * assigned. A voice keeps the name and colour of the speaker who had most of it.
 */
export function relabel(draft: Draft, found: readonly Turn[]): Draft {
  const ids = inheritIds(draft, found);
  const machine = found.map((turn) => ({ ...turn, speakerId: ids.get(turn.speakerId) ?? turn.speakerId }));
  const settled = union([...draft.paragraphs, ...draft.turns].filter(({ assigned }) => assigned));
  const turns = [
    ...subtract(machine, settled).map((turn) => newTurn(turn)),
    ...intersect(draft.turns, settled).map((turn) => newTurn(turn, turn.assigned)),
  ].sort(byTime);
  const paragraphs =
    turns.length > 0 ? relabelParagraphs(draft.paragraphs, joinTurns(turns)) : draft.paragraphs;

  const heard = new Set([...turns, ...paragraphs].map(({ speakerId }) => speakerId));
  const added = [...ids.values()].filter((id) => id >= nextSpeakerId(draft)).map(newSpeaker);
  const speakers = [...draft.speakers, ...added].filter(
    ({ id, name, pseudonym }) => heard.has(id) || name || pseudonym,
  );
  return withParagraphs({ ...draft, speakers, turns }, paragraphs);
}

/** Takes another draft's speakers and turns as they are, and gives the words to them. */
export function withTurnsOf(draft: Draft, { speakers, turns }: Draft): Draft {
  const unassigned = draft.paragraphs.map((paragraph) => ({
    ...paragraph,
    speakerId: null,
    assigned: false,
  }));
  return withParagraphs(
    { ...draft, speakers: withPseudonyms(speakers, draft), turns },
    turns.length > 0 ? relabelParagraphs(unassigned, joinTurns(turns)) : unassigned,
  );
}

function inheritIds(draft: Draft, found: readonly Turn[]): Map<number, number> {
  const voices = [...groupBy(found, ({ speakerId }) => speakerId)].sort(([a], [b]) => a - b);
  const lanes = [...lanesOf(draft.turns)];
  const pairs = voices.flatMap(([voice, turns]) =>
    lanes.map(([id, lane]) => ({ voice, id, sharedMs: totalMs(intersect(turns, lane)) })),
  );
  const [ids, taken] = [new Map<number, number>(), new Set<number>()];
  for (const { voice, id, sharedMs } of pairs.sort((a, b) => b.sharedMs - a.sharedMs)) {
    if (sharedMs === 0 || ids.has(voice) || taken.has(id)) continue;
    ids.set(voice, id);
    taken.add(id);
  }
  let next = nextSpeakerId(draft);
  for (const [voice] of voices) if (!ids.has(voice)) ids.set(voice, next++);
  return ids;
}

/** Paragraphs that nobody has touched are laid out anew. Edited ones are only cut where the speaker changes. */
function relabelParagraphs(paragraphs: readonly DraftParagraph[], turns: readonly Turn[]): DraftParagraph[] {
  const attributed = attribute(paragraphs.flatMap(asHeard), turns);
  let used = 0;
  const take = ({ words }: DraftParagraph): AttributedWord[] =>
    attributed.slice(used, (used += words.length));
  const isTouched = ({ edited, assigned }: DraftParagraph): boolean => edited || assigned;
  return splitRuns(paragraphs, (paragraph, run) => isTouched(paragraph) || isTouched(run[0])).flatMap(
    (run) => {
      const [[paragraph], words] = [run, run.flatMap(take)];
      if (!isTouched(paragraph))
        return reusing(
          run,
          buildParagraphs(words).map((built) => newParagraph(built)),
        );
      if (paragraph.assigned || words.length === 0) return [paragraph];
      const speakerIds = new Map(paragraph.words.map((word, index) => [word, words[index].speakerId]));
      return cutParagraph(paragraph, (word) => speakerIds.get(word) ?? null).map(({ piece, key }) => ({
        ...piece,
        speakerId: key,
      }));
    },
  );
}

/** A paragraph that comes out as it was keeps its row, which keeps the edit small. */
function reusing(old: readonly DraftParagraph[], built: readonly DraftParagraph[]): DraftParagraph[] {
  const byStart = new Map(old.map((paragraph) => [paragraph.startMs, paragraph]));
  return built.map((paragraph) => {
    const same = byStart.get(paragraph.startMs);
    return same?.text === paragraph.text ? { ...same, speakerId: paragraph.speakerId } : paragraph;
  });
}
