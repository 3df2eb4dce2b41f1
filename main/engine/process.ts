import { messageOf, UserError } from '../../core/errors.ts';
import type { OnProgress } from '../../core/progress.ts';
import type { Call, EngineSettings, Reply } from './messages.ts';
import { Operations } from './operations.ts';

const settings = JSON.parse(process.argv[2]) as EngineSettings;
const operations = new Operations(settings);

function reply(message: Reply): void {
  process.send?.(message, undefined, undefined, () => undefined);
}

async function answer({ name, request }: Call): Promise<void> {
  const onProgress: OnProgress = (fraction) => {
    reply({ kind: 'progress', fraction });
  };
  try {
    reply({
      kind: 'result',
      result: await operations[name](request as never, onProgress, (part) => reply({ kind: 'part', part })),
    });
  } catch (error) {
    reply({ kind: 'failure', message: messageOf(error), isForUser: error instanceof UserError });
  }
}

process.on('message', (call: Call) => void answer(call));

// Ctrl+C reaches the whole process group. It is the parent's to act on, or it would report a crash.
process.on('SIGINT', () => undefined);

process.on('disconnect', () => process.exit());
