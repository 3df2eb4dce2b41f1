import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

process.env.TEST_SCRATCH = mkdtempSync(join(tmpdir(), 'tapescript-bench-'));
process.on('exit', () => rmSync(process.env.TEST_SCRATCH, { recursive: true }));
