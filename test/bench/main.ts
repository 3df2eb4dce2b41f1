// Measures what a WER and DER scorer does not: npm run bench -- DATA_FOLDER [options for transcribe]
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI } from '../support/paths.ts';
import { checkAgainstPyannote } from './pyannote-stages.ts';
import { wordEdges } from './word-edges.ts';
import { wordSpeakers } from './word-speakers.ts';

const [data, ...options] = process.argv.slice(2);

/** The JSON transcripts of some recordings. */
function transcribe(paths, ...more) {
  const parameters = [
    CLI,
    'transcribe',
    ...paths,
    '--language',
    'en',
    '--format',
    'json',
    ...more,
    ...options,
  ];
  const output = execFileSync(process.execPath, parameters, {
    encoding: 'utf8',
    maxBuffer: 1e9,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

console.log("pyannote's stages:", await checkAgainstPyannote(join(data, 'clustering')));
console.log('Word edges:', wordEdges(join(data, 'word-times'), transcribe));
console.log("Words' speakers:", wordSpeakers(join(data, 'sales-call/demo'), transcribe));
