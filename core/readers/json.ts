import { z } from 'zod';
import { reasonOf, UserError } from '../errors.ts';
import { parseTime } from '../formats/clock.ts';
import type { Span } from '../spans.ts';
import { findLanguage } from '../text/languages.ts';
import { DOUBT_KINDS } from '../transcript.ts';
import { faultOfTimes, type Complain, type Contents, type Passage } from './passages.ts';

const time = z.union([z.number(), z.string()]).nullish();
const name = z.union([z.string(), z.number()]).nullish();
const timed = z.object({ start: time, end: time, speaker: name });
const likelihood = z.number().nullish().catch(undefined);
const word = timed.extend({
  word: z.string().optional(),
  text: z.string().optional(),
  probability: likelihood,
  score: likelihood,
  estimated: z.boolean().optional(),
});
const segment = timed.extend({
  text: z.string(),
  language: z.string().nullish(),
  paragraph: z.int().optional().catch(undefined),
  words: z.array(word).nullish(),
});
const step = z.object({
  action: z.enum(['transcribed', 'transcribed again', 'imported']),
  software: z.string(),
  models: z.record(z.string(), z.string()).optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
});
const document = z.object({
  segments: z.array(z.unknown()),
  language: z.string().nullish(),
  duration: time,
  turns: z.array(timed).optional().catch(undefined),
  doubts: z
    .array(timed.extend({ kind: z.enum(DOUBT_KINDS), text: z.string() }))
    .optional()
    .catch(undefined),
  origin: z.object({ fingerprint: z.string(), step }).optional().catch(undefined),
});

const inMs = (value: z.infer<typeof time>): number | undefined => parseTime(String(value ?? ''));

function withSpan<T extends z.infer<typeof timed>>(item: T): (T & Span)[] {
  const [startMs, endMs] = [inMs(item.start), inMs(item.end)];
  return startMs === undefined || endMs === undefined || endMs < startMs ? [] : [{ ...item, startMs, endMs }];
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position =
      /position (\d+)/.exec(reasonOf(error))?.[1] ??
      (reasonOf(error).includes('end of') ? text.length : undefined);
    const place =
      position === undefined ? '' : `line ${text.slice(0, Number(position)).split('\n').length}: `;
    throw new UserError(`${place}this is not JSON (${reasonOf(error)})`);
  }
}

/** Reads what Whisper, faster-whisper, WhisperX and Tapescript write, or a bare list of such segments. */
export function readJson(text: string, complain: Complain): Contents {
  // Python writes NaN for a time or score that it lacks.
  const value = parse(
    text.replace(/("(?:[^"\\]|\\.)*")|-?\b(?:NaN|Infinity)\b/g, (_, string?: string) => string ?? 'null'),
  );
  const { data } = document.safeParse(Array.isArray(value) ? { segments: value } : value);
  if (!data) throw new UserError('it has no list of "segments", as Whisper and WhisperX write');
  const languages = new Map<string, string | undefined>();
  const codeOf = (language: string | null | undefined): string | undefined => {
    if (language && !languages.has(language)) languages.set(language, findLanguage(language));
    return languages.get(language ?? '');
  };
  const passages = data.segments.flatMap((item, index): Passage[] => {
    const { data: own, error } = segment.safeParse(item);
    const [span] = own ? withSpan(own) : [];
    if (!own || withSpan(own).length === 0) {
      const fault = own
        ? faultOfTimes(String(own.start ?? ''), String(own.end ?? ''), inMs(own.start), inMs(own.end))
        : `its ${error.issues[0].path.join('.') || 'content'} is missing or of the wrong type`;
      complain(undefined, `segment ${index + 1}: ${fault ?? ''}, so it is left out`);
      return [];
    }
    const words = (own.words ?? []).flatMap(withSpan).map(({ startMs, endMs, estimated, ...rest }) => ({
      startMs,
      endMs,
      estimated,
      text: rest.word ?? rest.text ?? '',
      probability: rest.probability ?? rest.score ?? undefined,
    }));
    const speaker = own.speaker ?? own.words?.find((each) => each.speaker)?.speaker;
    const { startMs, endMs, paragraph } = span;
    return [
      {
        startMs,
        endMs: Math.max(endMs, startMs + 1),
        text: own.text,
        speaker: speaker?.toString(),
        language: codeOf(own.language),
        words,
        paragraph,
      },
    ];
  });
  return {
    passages,
    areFragments: true,
    turns: data.turns
      ?.flatMap(withSpan)
      .map(({ startMs, endMs, speaker }) => ({ startMs, endMs, speaker: speaker?.toString(), text: '' })),
    doubts: data.doubts
      ?.flatMap(withSpan)
      .map(({ startMs, endMs, kind, text: removed }) => ({ startMs, endMs, kind, text: removed })),
    language: codeOf(data.language),
    durationMs: inMs(data.duration),
    origin: data.origin,
  };
}
