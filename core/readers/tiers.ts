import type { TimedText } from '../editing/retiming.ts';
import { UserError } from '../errors.ts';
import { firstWhere, mean } from '../numbers.ts';
import { middleMs } from '../spans.ts';
import { spokenForm } from '../text/words.ts';
import { passagesOfWords } from './nist.ts';
import { tidy, type Complain, type Passage } from './passages.ts';

/** A tier of ELAN or Praat. */
export interface Tier {
  readonly name: string;
  readonly participant?: string;
  readonly parent?: string;
  /** Its labels are codes from a list, and no speech. */
  readonly isCoded?: boolean;
  readonly intervals: readonly TimedText[];
}

const SOUNDS = /(?:^|[\s_@-])(?:phones?|phonemes?|syllables?|segments?|KAN|MAU|KAS|MAS)$/i;
const WORDS = /(?:^|[\s_@-]+)(?:words?|ORT|ORT-MAU)$/i;
const NO_PERSON = /^(?:|default|text|transcript|transcription|phrases?|sentences?|utterances?|speech)$/i;
const PAUSE = /^(?:sil|sp|<p:>|<eps>|<sil>|#SIL#|#SP#|\{pause\}|_)$/i;

const bare = (name: string): string => name.replace(/^"|"$/g, '');
const isWords = ({ name }: Tier): boolean => WORDS.test(bare(name));
const spoken = ({ intervals }: Tier): TimedText[] =>
  intervals.filter(({ text }) => tidy(text) && !PAUSE.test(text.trim()));

function inside(words: readonly TimedText[], { startMs, endMs }: TimedText): TimedText[] {
  const [from, to] = [startMs, endMs].map((timeMs) =>
    firstWhere(words.length, (index) => middleMs(words[index]) >= timeMs),
  );
  return words.slice(from, to);
}

/** Whether a tier's labels are the single words of another's. */
function spellsOut(words: Tier, utterances: Tier): boolean {
  if (words === utterances || (words.parent !== undefined && words.parent !== utterances.name)) return false;
  if (words.name.startsWith(utterances.name) && isWords(words)) return true;
  const own = spoken(words);
  const agreements = spoken(utterances)
    .slice(0, 20)
    .flatMap((utterance) =>
      inside(own, utterance).map(({ text }) =>
        Number(spokenForm(utterance.text).includes(spokenForm(text.split('\n')[0]))),
      ),
    );
  return (isWords(words) || words.parent !== undefined) && mean(agreements) > 0.7;
}

/** Each tier of speech is a speaker. Tiers of words give their times; sounds, codes and dependent tiers are passed over. */
export function passagesOfTiers(
  tiers: readonly Tier[],
  wanted: readonly string[],
  complain: Complain,
): Passage[] {
  const names = (some: readonly Tier[]): string => some.map(({ name }) => `"${name}"`).join(', ');
  const unknown = wanted.find((name) => !tiers.some((tier) => tier.name === name));
  if (unknown !== undefined) throw new UserError(`it has no tier "${unknown}", only ${names(tiers)}`);
  const filled = tiers.filter(({ intervals }) => intervals.length > 0);
  const free = filled.filter(
    ({ parent, isCoded, name }) => parent === undefined && !isCoded && !SOUNDS.test(name),
  );
  const speech = free.filter((tier) => !free.some((other) => !isWords(other) && spellsOut(tier, other)));
  const chosen =
    wanted.length > 0
      ? tiers.filter(({ name }) => wanted.includes(name))
      : speech.length > 0
        ? speech
        : filled.slice(-1);

  // Where every label is its tier's name, the file holds only turns.
  const isTurns = chosen.every(({ name, intervals }) => intervals.every(({ text }) => text === name));
  const used = new Set(chosen);
  const passages = chosen.flatMap((tier): Passage[] => {
    const name = tier.participant ?? (isWords(tier) ? bare(tier.name).replace(WORDS, '') : tier.name);
    const isNobody = tier.participant === undefined && (NO_PERSON.test(name) || SOUNDS.test(name));
    const speaker = isNobody ? undefined : name;
    if (isWords(tier) || SOUNDS.test(tier.name))
      return passagesOfWords(spoken(tier)).map((passage) => ({ ...passage, speaker }));
    const wordTier = filled.find((other) => spellsOut(other, tier));
    const words = wordTier ? spoken(wordTier) : [];
    if (wordTier) used.add(wordTier);
    return tier.intervals.map((interval) => ({
      ...interval,
      text: isTurns ? '' : interval.text,
      speaker,
      words: inside(words, interval),
    }));
  });
  const left = filled.filter((tier) => !used.has(tier));
  if (left.length > 0 && wanted.length === 0)
    complain(
      undefined,
      `the tiers ${names(left)} are not speech of their own, and are left out unless chosen by name`,
    );
  return passages;
}
