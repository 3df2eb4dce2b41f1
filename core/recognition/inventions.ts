import { last, splitRuns } from '../lists.ts';
import { mean } from '../numbers.ts';
import { crop, intersect, totalMs, type Span } from '../spans.ts';
import { endsSentence, spokenForm } from '../text/words.ts';
import type { HeardWord } from '../transcript.ts';

/** What Whisper writes over noise, having learnt from video captions. Matched against a sentence's spoken form. */
const STOCK_PHRASE = new RegExp(
  `^(?:${[
    'you|(?:bye)+|theend|music',
    '(?:thank(?:s|you))+(?:(?:so|very)much)?(?:for(?:watching|listening).*)?',
    '(?:please|dontforgetto)?(?:likeand)?subscribe.*|(?:ill)?seeyou(?:nexttime|inthenext.*)',
    '(?:subtitles|captions|captioning|transcription|transcribed|translated)by.*|.*amaraorg.*',
    '(?:最後まで)?(?:ご視聴|ご清聴|ご覧)?(?:いただき|頂き)?(?:まして)?ありがとうございま(?:した|す)',
    '.*チャンネル登録.*|おやすみなさい|字幕.*',
    '(?:ভিডিওটি)?(?:দেখারজন্য)?(?:আপনাকে)?ধন্যবাদ|.*সাবস্ক্রাইব.*',
  ].join('|')})$`,
  'u',
);

const SENTENCE_PAUSE_MS = 700;
/** Nobody speaks more than 40 letters a second. */
const QUICKEST_LETTER_MS = 25;
/** Whisper's own limits for a poor reading and for silence. */
const POOR_LOG_PROBABILITY = -1;
const SILENT_PROBABILITY = 0.6;
/** A poor reading that accounts for less of the speech than this is a guess at it. */
const SPARSE_SHARE = 0.25;
const SPARSE_FROM_MS = 1500;

/** What is known of a chunk's audio apart from the words. */
export interface Evidence {
  readonly sounding: readonly Span[];
  /** Where the voice detector had no doubt. */
  readonly certain: readonly Span[];
  /** Whisper's own belief that the window holds no speech. */
  readonly noSpeechProbability: number;
}

const isPoor = (words: readonly HeardWord[]): boolean =>
  mean(words.map((word) => Math.log(word.meanProbability ?? word.probability))) < POOR_LOG_PROBABILITY;

/**
 * The words that the audio does not bear out. No phrase is removed for its wording alone, and none for a low
 * probability alone: it takes a second sign, so that a real "thank you" and a mumbled sentence both stay.
 */
export function inventedWords(words: readonly HeardWord[], evidence: Evidence): Set<HeardWord> {
  const { sounding, certain, noSpeechProbability } = evidence;
  const soundingMs = totalMs(sounding);
  const isSparse = soundingMs >= SPARSE_FROM_MS && totalMs(words) < SPARSE_SHARE * soundingMs;
  const seemsSilent = noSpeechProbability > SILENT_PROBABILITY;
  if (isPoor(words) && (isSparse || seemsSilent)) return new Set(words);

  const sentences = splitRuns(
    words,
    (word, run) => endsSentence(last(run).text) || word.startMs - last(run).endMs >= SENTENCE_PAUSE_MS,
  );
  // One word over and over is how Whisper spells a dog or an alarm.
  const isDrone = words.length > 2 && new Set(words.map((word) => spokenForm(word.text))).size === 1;
  const invented = sentences.filter((sentence, index) => {
    const form = spokenForm(sentence.map((word) => word.text).join(''));
    const isOverDoubtfulAudio = totalMs(intersect(sentence, certain)) === 0;
    if (!STOCK_PHRASE.test(form)) return isOverDoubtfulAudio && (isPoor(sentence) || isDrone);
    const room = {
      startMs: index > 0 ? last(sentences[index - 1]).endMs : 0,
      endMs: sentences.at(index + 1)?.[0].startMs ?? Infinity,
    };
    const hasNoRoom = totalMs(crop(sounding, room)) < form.length * QUICKEST_LETTER_MS;
    return isOverDoubtfulAudio || hasNoRoom || isPoor(sentence);
  });
  return new Set(invented.flat());
}
