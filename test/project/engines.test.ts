import { expect, onTestFinished, test, vi } from 'vitest';
import { AUTOMATIC } from '../../core/channels/tracks.ts';
import { DEFAULT_PREFERENCES } from '../../core/api/preferences.ts';
import { Engines } from '../../main/engine/engines.ts';
import { FindingsInMemory } from '../../main/jobs/findings.ts';
import { workstationSettings } from '../../main/jobs/settings.ts';
import { Transcriber } from '../../main/jobs/transcriber.ts';
import { decodeMedia } from '../../main/media/decode.ts';
import { expectWords, makeMedia, SAMPLE_TEXT } from '../support/audio.ts';
import { fileWith, SAMPLE, TINY } from '../support/paths.ts';
import { newHome } from '../support/window.ts';

// The source has no engine.js beside it, so the built one is started.
vi.mock('node:child_process', async (original) => {
  const real = await original();
  const engine = new URL('../../dist/engine.js', import.meta.url);
  return { ...real, fork: (_, ...rest) => real.fork(engine, ...rest) };
});
vi.stubEnv('TAPESCRIPT_HOME', newHome());

/** A job for which the self-test is said to have made this choice. */
async function transcribeOn(choice) {
  const notices = [];
  const reporter = { stage: () => () => undefined, notice: (line) => notices.push(line) };
  const engines = new Engines('auto', 1, reporter, () => Promise.resolve({ refusals: [], ...choice }));
  const settings = workstationSettings(
    { ...DEFAULT_PREFERENCES, model: TINY, language: 'en' },
    false,
    'auto',
  );
  const transcriber = new Transcriber(settings, reporter, engines);
  onTestFinished(() => transcriber.close());
  const audioPath = fileWith('a.f32', '');
  const media = makeMedia('twice.wav', ['-stream_loop', '1', '-i', SAMPLE]);
  const decoded = await decodeMedia(media, audioPath, { choice: AUTOMATIC, onProgress: () => undefined });
  await engines.prepare();
  const calls = engines.all.map((engine) => vi.spyOn(engine, 'call'));
  const { transcript, step } = await transcriber.analyse({
    audioPath,
    decoded,
    findings: new FindingsInMemory(),
  });
  expectWords(transcript.paragraphs.map(({ text }) => text).join(' '), `${SAMPLE_TEXT} ${SAMPLE_TEXT}`);
  return {
    notices,
    step,
    shares: calls.map(({ mock }) => mock.calls.find(([name]) => name === 'recognise')?.[1].wanted),
  };
}

test('the chunks of a job are shared among the engines', async () => {
  expect((await transcribeOn({ device: 'cpu', gpus: 2 })).shares).toEqual([[0], [1]]);
});

test('where the chosen GPU fails, the job goes on with the CPU and says why', async () => {
  const { notices, step } = await transcribeOn({ device: 'cuda', gpus: 1 });
  expect([notices, step.settings]).toMatchObject([
    [expect.stringContaining('as CUDA failed')],
    { device: 'cpu', precision: 'int8' },
  ]);
});
