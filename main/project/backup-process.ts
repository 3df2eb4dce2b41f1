import { messageOf } from '../../core/errors.ts';
import { backUp } from './backups.ts';

try {
  backUp(process.argv[2]);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
