import { sum } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { joinChunks } from '../../core/recognition/join.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Engine } from '../engine/client.ts';
import type { PartOf, RequestOf } from '../engine/messages.ts';
import type { Findings } from './findings.ts';

/** Called as the text grows, with the words from the start that no later chunk can change. */
export type OnText = (soFar: Recognised, isWhole: boolean) => void;

/** Joining all the text so far takes longer as it grows, so it is shown less often. */
const MOST_SHOWING_SHARE = 0.05;

/** Shares the chunks that have no finding yet among the engines, one for each GPU, and keeps each result as it comes. */
export async function recogniseChunks(
  engines: readonly Engine[],
  request: Omit<RequestOf<'recognise'>, 'wanted'>,
  { findings, durationMs, onText }: { findings: Findings; durationMs: number; onText?: OnText },
  onProgress: OnProgress,
): Promise<Recognised> {
  const { plan, whisper } = request;
  const results = plan.map((_, index) => findings.get(`chunk ${index}`));
  const wanted = results.flatMap((result, index) => (result ? [] : [index]));
  const fractions = engines.map(() => 0);
  let showsFromMs = 0;
  const onChunk = ({ index, ...result }: PartOf<'recognise'>): void => {
    findings.set(`chunk ${index}`, result);
    const isNext = results.indexOf(undefined) === index;
    results[index] = result;
    const startedMs = performance.now();
    if (!isNext || !results.includes(undefined) || startedMs < showsFromMs) return;
    onText?.(joinChunks(plan, results, durationMs), false);
    showsFromMs = startedMs + (performance.now() - startedMs) / MOST_SHOWING_SHARE;
  };
  await Promise.all(
    engines.map((engine, gpu) => {
      const own = wanted.filter((_, place) => place % engines.length === gpu);
      const onOwnProgress = (fraction: number): void => {
        fractions[gpu] = fraction;
        // Each engine counts the others' chunks as done.
        onProgress(sum(fractions) - (engines.length - 1));
      };
      return engine.call(
        'recognise',
        { ...request, wanted: own, whisper: gpu ? { ...whisper, gpu } : whisper },
        onOwnProgress,
        onChunk,
      );
    }),
  );
  const whole = joinChunks(plan, results, durationMs);
  onText?.(whole, true);
  return whole;
}
