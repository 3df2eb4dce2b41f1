// The product's side of docs/benchmarks.md: npm run bench -- DATA [PART...] [--speaker-model FILE]
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, newFolder, TINY_ID } from '../support/paths.ts';
import { measureCommands } from './commands.ts';
import { alignedShare, audioOf, bench, LONG, manifestsOf } from './corpus.ts';
import { costOf } from './measure.ts';
import { checkAgainstPyannote } from './pyannote-stages.ts';
import { measureAlignmentScale, measureScale } from './scale.ts';
import './scratch.ts';
import { wordEdges } from './word-edges.ts';
import { wordSpeakers } from './word-speakers.ts';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { 'speaker-model': { type: 'string' } },
});
const [data, chosen] = [resolve(positionals[0]), positionals.slice(1)];
const voices = values['speaker-model'] ? ['--speaker-model', values['speaker-model']] : [];
const english = (model) => ['--model', model, '--language', 'en'];
const [tiny, small, turbo] = [TINY_ID, 'openai/whisper-small', 'openai/whisper-large-v3-turbo'];
const der = ['--task', 'der', '--collar', '0.25'];
const manifests = (...names) => manifestsOf(data, names);

/** The JSON transcripts of some recordings. */
const transcribe = (paths, ...more) =>
  execFileSync(
    process.execPath,
    [CLI, 'transcribe', ...paths, ...english(small), '--format', 'json', '--speaker-model', 'none', ...more],
    { encoding: 'utf8', maxBuffer: 1e9, stdio: ['ignore', 'pipe', 'ignore'] },
  )
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const PARTS = {
  async recognition() {
    await bench('small', manifests(...LONG), '--task', 'asr', ...english(small));
    await bench('turbo', manifests('interview'), '--task', 'asr', ...english(turbo));
    await bench(
      'small, with speakers',
      manifests(...LONG),
      '--task',
      'both',
      '--collar',
      '0.25',
      ...english(small),
      ...voices,
    );
    for (const model of [small, turbo])
      console.log(
        model,
        'for nospeech:',
        transcribe([audioOf(data, 'nospeech')], '--model', model)[0].word_segments.length,
        'words',
      );
  },
  async speakers() {
    await bench('ours', manifests(...LONG), ...der, ...voices);
    await bench('a large cast', manifests('accent-train'), ...der, ...voices);
    await bench('no speaker model', manifests('interview', 'panel'), ...der, '--speaker-model', 'none');
    await bench('webrtc-ahc', manifests(...LONG), ...der, ...voices, '--pipeline', 'webrtc-ahc');
  },
  async sentences() {
    for (const [name, language] of [
      ['japanese', 'ja'],
      ['bengali', 'bn'],
    ])
      await bench(
        name,
        join(data, `${name}-sentences/manifest.tsv`),
        '--task',
        'asr',
        '--model',
        turbo,
        '--language',
        language,
      );
  },
  async times() {
    console.log("pyannote's stages:", await checkAgainstPyannote(join(data, 'clustering')));
    console.log('Word edges:', wordEdges(join(data, 'word-times'), transcribe));
    console.log("Words' speakers:", wordSpeakers(join(data, 'sales-call/demo'), transcribe));
  },
  async alignment() {
    for (const name of [...LONG, 'accent-test', 'accent-train'])
      console.log(
        name,
        await alignedShare(data, name, 0, english(small)),
        await alignedShare(data, name, 0.1, english(small)),
      );
  },
  async learning() {
    const [train, whisper, segmentation] = [audioOf(data, 'accent-train'), newFolder(), newFolder()];
    console.log('finetune asr', await costOf(['finetune', 'asr', train, ...english(tiny), '--out', whisper]));
    for (const options of [[...english(tiny), '--chunking', 'fixed'], english(tiny), english(whisper)])
      await bench(options.join(' '), manifests('accent-test', 'lecture'), '--task', 'asr', ...options);
    console.log(
      'finetune speakers',
      await costOf([
        'finetune',
        'speakers',
        train,
        ...voices,
        '--noise',
        audioOf(data, 'nospeech'),
        '--out',
        segmentation,
      ]),
    );
    for (const options of [[], ['--exclusive'], ['--intersect'], ['--segmentation-model', segmentation]])
      await bench(options.join(' '), manifests('drama'), ...der, ...voices, ...options);
  },
  scale: () => measureScale(data, ['--model', tiny, ...voices]),
  'alignment-scale': () => measureAlignmentScale(data, english(tiny)),
  commands: measureCommands,
};

for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) await PARTS[name]();
