// The prepare script: what `npm pack` and an install from git need beside the build.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './packages.js';

// `npm start` runs `npm ci`, which runs this.
if (process.env.npm_command !== 'ci') {
  await import('./prepare.js');
  // As a dependency, its install script would download the CUDA provider, and fail where it cannot.
  for (const part of [
    'onnxruntime-node/package.json',
    'onnxruntime-node/dist',
    'onnxruntime-node/bin',
    'onnxruntime-common',
  ])
    cpSync(join(root, 'node_modules', part), join(root, 'dist/node_modules', part), {
      recursive: true,
      filter: (path) => !/providers_(?:cuda|tensorrt)/.test(path),
    });
}
