import { attribute } from '../attribution.ts';
import { timeWords } from '../editing/retiming.ts';
import { last, splitRuns } from '../lists.ts';
import { clamp, firstWhere } from '../numbers.ts';
import { buildParagraphs, mainLanguage } from '../paragraphs.ts';
import type { Chunk } from '../recognition/chunks.ts';
import { byStart, crop, extent, middleMs, subtract, totalMs, type Span } from '../spans.ts';
import { spokenForm } from '../text/words.ts';
import { defaultName, type Doubt, type HeardWord, type Transcript, type Turn } from '../transcript.ts';
import { joinTurns } from '../turns.ts';
import { pairWords } from './pairing.ts';
import type { ScriptWord } from './script.ts';

/** The text is a person's, so no word is in doubt. A word's probability says only how it got its time. */
export const PROBABILITY = { matched: 1, replaced: 0.7, missing: 0.6, unsaid: 0.5 };

export type AlignedWord = ScriptWord & HeardWord;

export interface Alignment {
  readonly words: readonly AlignedWord[];
  readonly doubts: readonly Doubt[];
}

/** Fewer words than this, on one side only, are the recogniser's slip or the typist's. */
const PASSAGE_WORDS = 6;
/** Nobody says a word in less. */
const QUICKEST_WORD_MS = 120;

const PAUSE_IN_TURN_MS = 700;

const instant = (timeMs: number): Span => ({ startMs: timeMs, endMs: timeMs });
const textOf = (words: readonly { text: string }[]): string =>
  words
    .map(({ text }) => text)
    .join('')
    .trim();

/**
 * WhisperAlign's rules: matched words keep the recogniser's times, replaced words borrow them, missing words are
 * interpolated, and extra words are dropped. A passage on one side only becomes a doubt.
 */
export function alignScript(
  script: readonly ScriptWord[],
  heard: readonly HeardWord[],
  speech: readonly Span[],
  durationMs: number,
): Alignment {
  const [keys, heardKeys] = [script, heard].map((words) => words.map(({ text }) => spokenForm(text)));
  const [words, doubts]: [AlignedWord[], Doubt[]] = [[], []];
  let heardFrom = 0;
  for (const [own, other] of [...pairWords(keys, heardKeys), [script.length, heard.length]]) {
    const [missing, extra] = [script.slice(words.length, own), heard.slice(heardFrom, other)];
    const [previous, next] = [
      words.at(-1) ?? instant(0),
      heard.at(other) ?? instant(Math.max(durationMs - 1, 0)),
    ];
    const language = (heard.at(other) ?? heard.at(-1))?.language ?? '';
    const room = crop(speech, { startMs: previous.endMs, endMs: next.startMs });
    const isUnsaid = missing.length >= PASSAGE_WORDS && totalMs(room) < QUICKEST_WORD_MS * missing.length;
    const spans = timeWords(
      missing.map(({ text }) => text.trim()),
      [],
      { previous, next, nearMs: room.at(0)?.startMs ?? previous.endMs },
    );
    const probability = isUnsaid ? PROBABILITY.unsaid : PROBABILITY.missing;
    for (const [index, word] of missing.entries())
      words.push({ ...word, ...spans[index], language, probability, estimated: true });
    if (isUnsaid) doubts.push({ ...extent(spans), kind: 'unsaid', text: textOf(missing) });
    if (extra.length >= PASSAGE_WORDS + missing.length)
      doubts.push({ ...extent(extra), kind: 'no-text', text: textOf(extra) });
    if (own < script.length) {
      const { startMs, endMs } = next;
      words.push({
        ...script[own],
        startMs,
        endMs,
        language,
        probability: keys[own] === heardKeys[other] ? PROBABILITY.matched : PROBABILITY.replaced,
      });
    }
    heardFrom = other + 1;
  }
  return { words, doubts: doubts.sort(byStart) };
}

/** Some words, by their places in the alignment, with the audio that they are said in. */
export interface Passage {
  readonly chunk: Chunk;
  readonly places: readonly number[];
  readonly words: readonly Pick<HeardWord, 'text' | 'language' | 'startMs'>[];
}

/** The chunks that hold a word whose time is only borrowed or guessed. */
export function passagesToForce({ words, doubts }: Alignment, plan: readonly Chunk[]): Passage[] {
  const chunkOf = (place: number): number =>
    Math.min(
      firstWhere(plan.length, (index) => last(plan[index]).endMs > middleMs(words[place])),
      plan.length - 1,
    );
  const said = [...words.keys()].filter((place) => words[place].probability !== PROBABILITY.unsaid);
  const skipped = doubts.filter(({ kind }) => kind === 'no-text');
  return splitRuns(said, (place, [first]) => chunkOf(place) !== chunkOf(first))
    .filter(
      (places) => plan.length > 0 && places.some((place) => words[place].probability < PROBABILITY.matched),
    )
    .map((places) => ({
      chunk: subtract(plan[chunkOf(places[0])], skipped),
      places,
      words: places.map((place) => words[place]),
    }))
    .filter(({ chunk }) => chunk.length > 0);
}

/** Takes the times of a teacher-forced pass, for all but the matched words, which bound them. */
export function withForcedTimes(
  words: readonly AlignedWord[],
  forced: ReadonlyMap<number, Span>,
  durationMs: number,
): AlignedWord[] {
  const timed = [...words];
  let latestMs = Math.max(durationMs - 1, 0);
  const limits = words
    .toReversed()
    .map(({ probability, startMs }) =>
      probability === PROBABILITY.matched ? (latestMs = startMs) : latestMs,
    )
    .reverse();
  let earliestMs = 0;
  words.forEach((word, place) => {
    const span = (word.probability === PROBABILITY.matched ? undefined : forced.get(place)) ?? word;
    const startMs = (earliestMs = clamp(span.startMs, earliestMs, limits[place]));
    timed[place] = {
      ...word,
      startMs,
      endMs: Math.max(span === word ? word.endMs : Math.min(span.endMs, limits[place]), startMs + 1),
    };
  });
  return timed;
}

/** The transcript's own paragraphs and names. Without names, its words go to the speakers of `turns`. */
export function alignedTranscript(
  durationMs: number,
  { words, doubts }: Alignment,
  turns: readonly Turn[] | undefined,
): Transcript {
  const names = [...new Set(words.flatMap(({ speaker }) => speaker ?? []))];
  const found = turns?.length ? attribute(words, turns) : undefined;
  const spoken = words.map((word, index) => ({
    ...word,
    speakerId:
      found?.[index].speakerId ?? (word.speaker === undefined ? null : names.indexOf(word.speaker) + 1),
  }));
  const paragraphs = splitRuns(spoken, (word, run) => word.paragraph !== run[0].paragraph).flatMap(
    buildParagraphs,
  );
  const own =
    turns ??
    joinTurns(
      spoken.flatMap(({ speakerId, startMs, endMs }) =>
        speakerId === null ? [] : { speakerId, startMs, endMs },
      ),
      PAUSE_IN_TURN_MS,
    );
  const ids = [...new Set(own.map(({ speakerId }) => speakerId))].sort((a, b) => a - b);
  return {
    durationMs,
    language: mainLanguage(words),
    speakers: ids.map((id) => ({ id, name: names.at(id - 1) ?? defaultName(id) })),
    paragraphs,
    turns: own,
    doubts,
  };
}
