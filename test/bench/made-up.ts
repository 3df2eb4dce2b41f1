import { assembleTranscript } from '../../core/assembly.ts';
import { range } from '../../core/numbers.ts';
import { extent } from '../../core/spans.ts';

export const HOUR_MS = 3_600_000;
const WORDS_AN_HOUR = 10_000;
const SPEAKERS = 4;

let seed = 1;
export const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

const LETTERS = {
  en: [...'etaoinshrdlucmfwypvbgk'],
  bn: 'ক কা রি মু তে না ল সে দ্ধ ক্তি য় বা হ ন্ত পা'.split(' '),
  ja: [...'のにはをたがでてとし東京取材放送記録時人年'],
};

/** 50,000 made-up words, to be drawn by Zipf's law as real ones are. */
export const VOCABULARIES = Object.fromEntries(
  Object.entries(LETTERS).map(([language, letters]) => {
    const letter = () => letters[Math.floor(random() ** 2 * letters.length)];
    return [
      language,
      range(50_000).map((rank) =>
        range(Math.ceil(Math.log(rank + 3) / (language === 'en' ? 1.2 : 3)))
          .map(letter)
          .join(''),
      ),
    ];
  }),
);

export function madeUpTranscript(durationMs, language = 'en') {
  const [words, turns] = [[], []];
  const count = Math.round((WORDS_AN_HOUR * durationMs) / HOUR_MS);
  const eachMs = Math.floor(durationMs / count);
  while (words.length < count) {
    const sentences = range(1 + Math.floor(6 * random())).map(() => range(3 + Math.floor(20 * random())));
    const speakerId =
      1 + (((turns.at(-1)?.speakerId ?? 0) + Math.floor((SPEAKERS - 1) * random())) % SPEAKERS);
    for (const sentence of sentences) {
      const said = sentence.slice(0, count - words.length).map((place) => {
        const word =
          VOCABULARIES[language][Math.floor(50_000 ** random()) - 1] +
          (place === sentence.length - 1 ? '.' : '');
        const startMs = (words.length + place) * eachMs;
        return {
          text: language === 'ja' ? word : ` ${word}`,
          startMs,
          endMs: startMs + eachMs - 40,
          probability: random() ** 0.2,
          language,
        };
      });
      words.push(...said);
      if (said.length > 0) turns.push({ ...extent(said), speakerId });
    }
  }
  return assembleTranscript(durationMs, { words, doubts: [] }, turns);
}
