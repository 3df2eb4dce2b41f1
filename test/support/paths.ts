import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const ROOT = inRepository('');
export const CLI = inRepository('dist/cli.js');
export const SAMPLE = inRepository('docs/sample.opus');

/** Kept between runs, and apart from the user's own models. */
export const TEST_HOME = join(envPaths('tapescript', { suffix: '' }).cache, 'tests');
export const TINY_ID = 'openai/whisper-tiny';
export const SEGMENTATION_ID = 'onnx-community/pyannote-segmentation-3.0';
export const TINY = join(TEST_HOME, 'models/openai--whisper-tiny');
export const SEGMENTATION = join(TEST_HOME, 'models/onnx-community--pyannote-segmentation-3.0/model.onnx');

export const newFolder = () => mkdtempSync(join(process.env.TEST_SCRATCH, 'case-'));

export function fileWith(name, content, folder = newFolder()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
