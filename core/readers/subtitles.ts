import { decodeHTMLStrict } from 'entities/decode';
import { parseTime } from '../formats/clock.ts';
import { escapeMarkup, type Cue } from '../formats/publication.ts';
import { last, splitRuns } from '../lists.ts';
import type { Span } from '../spans.ts';
import { findLanguage } from '../text/languages.ts';
import { separatorBetween } from '../text/words.ts';
import {
  faultOfTimes,
  labelsIn,
  tidy,
  type Complain,
  type Contents,
  type Passage,
  type TimedWord,
} from './passages.ts';

interface RawCue extends Span {
  readonly line: number;
  readonly lines: string[];
}

/** An arrow of any make, after something that starts like a time. */
const TIMING = /^\s*(-?\p{Nd}[\p{Nd}\w:.,：]*)\s*(?:-+ ?>|[–—]>|→)\s*(\S*)/u;
const NUMBER = /^\s*\p{Nd}+\s*$/u;
const SRT_TAG = /<\/?(?:[ibus]|font|v|c|lang|ruby|rt)(?:[\s.][^<>]*)?>|<\d[\d:.]*>|<br ?\/?>|\{\\[^{}]*\}/gi;
const VTT_TAG = /<[a-z\d/][^<>]*>/gi;
const STYLE_TAG = /^<(\/?)([ibu])(?:[ .].*)?>$/i;

const isTiming = (line: string | undefined): boolean =>
  line !== undefined && TIMING.test(line) && /\p{Nd}[:：.]\p{Nd}/u.test(line);

/** Cues begin at their times and not at blank lines, which hand-edited files lack or have too many of. */
function cuesIn(text: string, isVtt: boolean, complain: Complain): RawCue[] {
  const lines = text.split(/\r\n?|\n/);
  const cues: RawCue[] = [];
  let state: 'between' | 'text' | 'skipping' = isVtt && /^\s*WEBVTT/i.test(text) ? 'skipping' : 'between';
  const firstFilled = lines.findIndex((line) => line.trim());
  for (const [index, line] of lines.entries()) {
    if (index < firstFilled) continue;
    // YouTube puts a line of one space inside its cues.
    const isBlank = isVtt && state === 'text' && last(cues).lines.length === 0 ? line === '' : !line.trim();
    const leadsTiming =
      (isTiming(lines[index + 1]) && (isVtt || NUMBER.test(line))) ||
      (NUMBER.test(line) && !lines[index + 1]?.trim() && isTiming(lines[index + 2]) && state !== 'text');
    if (isTiming(line)) {
      const [, start, end] = TIMING.exec(line) ?? [];
      const [startMs, endMs] = [parseTime(start), parseTime(end)];
      const fault = faultOfTimes(start, end, startMs, endMs);
      if (fault) complain(index + 1, `${fault}, so this cue is left out`);
      else cues.push({ line: index + 1, startMs: startMs ?? 0, endMs: endMs ?? 0, lines: [] });
      state = fault ? 'skipping' : 'text';
    } else if (isBlank) state = 'between';
    else if (
      state === 'skipping' ||
      (leadsTiming && (state === 'between' || (NUMBER.test(line) && last(cues).lines.length > 0)))
    )
      continue;
    else if (state === 'text') last(cues).lines.push(line);
    else if (isVtt && /^(?:NOTE|STYLE|REGION)(?:\s|$)/.test(line)) state = 'skipping';
    else if (cues.at(-1)?.lines.length === 0 && !NUMBER.test(line)) {
      last(cues).lines.push(line);
      state = 'text';
    } else {
      complain(index + 1, 'this text has no times before it, and is left out');
      state = 'skipping';
    }
  }
  for (const { line, lines: own } of cues)
    if (own.length === 0) complain(line, 'this cue has times and no text');
  return cues;
}

/** Reads SRT and WebVTT, which differ in little but how text is escaped. */
export function readSubtitles(text: string, complain: Complain, expectsVtt: boolean): Contents {
  const isVtt = expectsVtt || /^\s*WEBVTT/.test(text);
  if (expectsVtt && !/^\s*WEBVTT/i.test(text)) complain(1, 'a WebVTT file should begin with WEBVTT');
  const tags = isVtt ? VTT_TAG : SRT_TAG;
  const unescaped = (part: string): string =>
    isVtt ? decodeHTMLStrict(part) : part.replaceAll('\u2060', '');
  const plain = (line: string): string => tidy(unescaped(line.replace(/<br ?\/?>/gi, ' ').replace(tags, '')));
  const markup = (line: string): string => {
    const kept = (line.match(tags) ?? []).map((tag) =>
      STYLE_TAG.test(tag) ? tag.replace(STYLE_TAG, '<$1$2>').toLowerCase() : /^<br/i.test(tag) ? ' ' : '',
    );
    return tidy(
      line
        .split(tags)
        .map((part, index) => escapeMarkup(unescaped(part)) + (kept.at(index) ?? ''))
        .join(''),
    );
  };

  const raw = cuesIn(text, isVtt, complain).map((cue) => ({
    ...cue,
    // A reading above a word is not said a second time.
    lines: cue.lines
      .map((line) => line.replace(/<rt>[^<]*(?:<\/rt>)?/g, ''))
      .filter((line) => plain(line) || line.startsWith('<v')),
  }));
  const voiced = withoutRolling(raw, plain).flatMap((cue) =>
    splitRuns(
      cue.lines.flatMap((line) => line.split(/(?=<v[\s.])/)),
      (line) => /^<v[\s.]/.test(line),
    ).flatMap((run) => {
      const voice = /^<v(?:\.\S*)?\s([^<>]*)>/.exec(run[0])?.[1];
      const lines = run.filter(plain);
      return lines.length > 0 ? { ...cue, lines, voice: voice && tidy(unescaped(voice)) } : [];
    }),
  );

  const labels = voiced.some(({ voice }) => voice)
    ? []
    : labelsIn(voiced.map(({ lines }) => `${plain(lines[0])}${lines.length > 1 ? ' …' : ''}`));
  let named: string | undefined;
  const [cues, passages]: [Cue[], Passage[]] = [[], []];
  for (const [index, { startMs, endMs, voice, lines: labelled }] of voiced.entries()) {
    const label = labels.at(index);
    const speaker = voice ?? (named = label?.speaker ?? named);
    const opening = /^(?:<[ibu]>)*/i.exec(labelled[0])?.[0] ?? '';
    const lines = label
      ? [opening + labelled[0].replace(/^.*?[:：](?:\s+|$|(?<=：))/, ''), ...labelled.slice(1)].filter(plain)
      : labelled;
    const isLabelled = label !== undefined || (voice !== undefined && voice !== cues.at(-1)?.speaker);
    cues.push({ startMs, endMs, speaker, isLabelled, lines: lines.map(markup) });
    const joined = lines.reduce(
      (all, line) => all.trim() + separatorBetween(plain(all), plain(line)) + line.trim(),
    );
    passages.push({
      startMs,
      endMs,
      speaker,
      text: plain(joined),
      words: timedWords(joined, { startMs, endMs }, plain),
    });
  }
  const language = /^Language: *(\S+)/m.exec(text.slice(0, Math.max(text.indexOf('-->'), 0)))?.[1];
  return { passages, cues, areFragments: true, language: language && findLanguage(language) };
}

/** Rolling captions show each line again above the next. In other files, a line that is repeated was said twice. */
function withoutRolling(cues: readonly RawCue[], plain: (line: string) => string): readonly RawCue[] {
  let shown: string | undefined;
  const repeats = cues.map(({ lines }) => {
    const isRepeat = lines.length > 0 && plain(lines[0]) === shown;
    if (lines.length > 0) shown = plain(last(lines));
    return isRepeat;
  });
  const isRolling =
    repeats.filter(Boolean).length >= 0.4 * cues.length &&
    cues.some(({ lines }, index) => repeats[index] && lines.length > 1);
  return isRolling
    ? cues.map((cue, index) => ({ ...cue, lines: cue.lines.slice(Number(repeats[index])) }))
    : cues;
}

/** From the times inside a cue, where each stands before one word. */
function timedWords(line: string, cue: Span, plain: (line: string) => string): TimedWord[] | undefined {
  const parts = line.split(/<(\d[\d:.]*)>/);
  const edgesMs = [
    cue.startMs,
    ...parts.filter((_, index) => index % 2).map((time) => parseTime(time) ?? cue.startMs),
    cue.endMs,
  ];
  if (parts.length === 1) return undefined;
  return parts
    .filter((_, index) => index % 2 === 0)
    .flatMap((part, index) => {
      const texts = plain(part).split(' ');
      const stepMs = (edgesMs[index + 1] - edgesMs[index]) / texts.length;
      return texts.map((text, place) => ({
        text,
        startMs: Math.round(edgesMs[index] + place * stepMs),
        endMs: Math.round(edgesMs[index] + (place + 1) * stepMs),
        estimated: texts.length > 1,
      }));
    });
}
