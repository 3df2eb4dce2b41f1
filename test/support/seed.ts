import fc from 'fast-check';

fc.configureGlobal({ seed: 1971, numRuns: 200 });
