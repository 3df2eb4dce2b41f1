// Kills the back end and the engine during edits and jobs: npm run bench:faults -- [KILLS]
import { survive } from '../support/kills.ts';
import { random } from './made-up.ts';
import './scratch.ts';

console.log(await survive(Number(process.argv.at(2) ?? 200), random));
