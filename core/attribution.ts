import { groupBy } from './lists.ts';
import { argmax, firstWhere } from './numbers.ts';
import type { AttributedWord } from './paragraphs.ts';
import { crop, lengthMs, totalMs, type Span } from './spans.ts';
import { endsClause, endsSentence } from './text/words.ts';
import type { HeardWord, Turn } from './transcript.ts';

// Evidence and costs are both in milliseconds of speech. One word never outweighs a change in mid-sentence.
const MOST_EVIDENCE = 250;
const CHANGE_COST = { midSentence: 290, afterClause: 180, afterSentence: 30 };
/** After a pause this long, a change costs no more than after a sentence. */
const FREE_PAUSE_MS = 700;

/**
 * Gives every word a speaker: the sequence that agrees best with the turns while changing speaker mostly
 * between sentences. Word by word, a sentence's last word would slip to whoever answers quickly.
 */
export function attribute(words: readonly HeardWord[], turns: readonly Turn[]): AttributedWord[] {
  const speakers = [...groupBy(turns, (turn) => turn.speakerId)];
  if (speakers.length === 0) return words.map((word) => ({ ...word, speakerId: 1 }));
  let scores = speakers.map(() => 0);
  const cameFrom = words.map((word, index) => {
    const leader = argmax(scores);
    const changed = scores[leader] - (index > 0 ? changeCost(words, index) : 0);
    const origins = new Uint16Array(scores.map((score, speaker) => (score >= changed ? speaker : leader)));
    scores = scores.map((score, speaker) => Math.max(score, changed) + evidence(word, speakers[speaker][1]));
    return origins;
  });
  let speaker = argmax(scores);
  const attributed: AttributedWord[] = [];
  for (let index = words.length - 1; index >= 0; index--) {
    attributed.push({ ...words[index], speakerId: speakers[speaker][0] });
    speaker = cameFrom[index][speaker];
  }
  return attributed.reverse();
}

/** The cost of a change of speaker just before `words[index]`. */
function changeCost(words: readonly HeardWord[], index: number): number {
  const [before, after] = [words[index - 1], words[index]];
  if (endsSentence(before.text)) return CHANGE_COST.afterSentence;
  const cost = endsClause(before.text) ? CHANGE_COST.afterClause : CHANGE_COST.midSentence;
  // A sentence's first word is easily timed early, over the last speaker's laugh, so a pause after it proves nothing.
  if (index > 1 && endsSentence(words[index - 2].text)) return cost;
  return Math.max(cost * (1 - (after.startMs - before.endMs) / FREE_PAUSE_MS), CHANGE_COST.afterSentence);
}

/** How much of the word lies in one speaker's turns, and a little for being near one. */
function evidence(word: Span, turns: readonly Span[]): number {
  const next = firstWhere(turns.length, (index) => turns[index].endMs > word.startMs);
  const untilNextMs = next < turns.length ? turns[next].startMs - word.endMs : Infinity;
  const awayMs = Math.max(
    0,
    Math.min(untilNextMs, next > 0 ? word.startMs - turns[next - 1].endMs : Infinity),
  );
  const inside = awayMs > 0 ? 0 : totalMs(crop(turns, word)) / lengthMs(word);
  return Math.min(lengthMs(word), MOST_EVIDENCE) * (0.8 * inside + 0.2 / (1 + awayMs / 1000));
}
