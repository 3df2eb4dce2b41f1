import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import type { Reporter } from '../../core/progress.ts';
import { wholeNumberUpTo } from './arguments.ts';

interface OpenOptions {
  browser?: boolean;
  port?: number;
  launch: boolean;
}

export function addOpenCommand(program: Command, reporter: Reporter): void {
  const open = program
    .command('open', { isDefault: true })
    .description('open the workstation (the default)')
    .argument('[project]', 'a project folder, made if need be (default: the last one)')
    .option('--browser', 'in the web browser instead of a window of its own')
    .option('--port <n>', 'serve on this port of 127.0.0.1; implies --browser', (typed) =>
      typed === '0' ? 0 : wholeNumberUpTo(65_535)(typed),
    )
    .option('--no-launch', 'only serve it, and print its address')
    .action(async (project: string | undefined, { browser, port, launch }: OpenOptions) => {
      // A mistyped command must not become a new project.
      if (
        project !== undefined &&
        !program.args.includes('open') &&
        !/[\\/]/.test(project) &&
        !existsSync(project)
      )
        open.error(
          `error: unknown command '${project}'. To make a project of that name, run: tapescript open ${project}`,
        );
      if (launch && !browser && port === undefined) {
        const electron = findElectron(reporter);
        if (electron) return runDesktop(electron, project);
        reporter.notice(
          'The desktop window (Electron) cannot be had here, so the workstation opens in your browser.',
        );
      }
      const launchAddress = await startBackEnd(project, port ?? 0);
      if (launch)
        await (
          await import('open')
        )
          .default(launchAddress)
          .catch(() => reporter.notice('No browser could be started. Open the address above in one.'));
    });
}

async function startBackEnd(project: string | undefined, port: number): Promise<string> {
  // Loaded only now, so that other commands start sooner.
  const [{ Workstation }, { serve }] = await Promise.all([
    import('../workstation/workstation.ts'),
    import('../server/server.ts'),
  ]);
  // The desktop shell passes the token on when it starts a back end again, so that its window can carry on.
  const token = process.env.TAPESCRIPT_TOKEN;
  delete process.env.TAPESCRIPT_TOKEN;
  const workstation = new Workstation(project);
  // Closing folds the write-ahead log into the file, which can then be copied alone.
  process.on('exit', () => workstation.open.project.close());

  const { address, launchAddress } = await serve(workstation, port, token).catch(async (error: unknown) => {
    await workstation.open.close();
    throw error;
  });
  // The desktop shell has closed its channel, or is gone.
  process.on('disconnect', () => process.exit());
  console.log(address);
  return launchAddress;
}

/**
 * Electron's package downloads its binary whenever it is loaded without one. That is part of the set-up, and so
 * is tried only once: a machine that is kept offline should not knock at the network on every start.
 */
function findElectron(reporter: Reporter): string | undefined {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  const load = createRequire(import.meta.url);
  try {
    const inPackage = (name: string): string => join(dirname(load.resolve('electron')), name);
    if (!existsSync(inPackage('path.txt'))) {
      writeFileSync(inPackage('.download-tried'), '', { flag: 'wx' });
      reporter.notice('Downloading Electron…');
      execFileSync(process.execPath, [inPackage('install.js')], { stdio: 'ignore' });
    }
    return load('electron') as string;
  } catch {
    return undefined;
  }
}

async function runDesktop(electron: string, project: string | undefined): Promise<void> {
  const application = fileURLToPath(new URL('..', import.meta.url));
  const child = spawn(electron, [application, ...(project === undefined ? [] : [resolve(project)])], {
    stdio: 'inherit',
    env: { ...process.env, TAPESCRIPT_NODE: process.execPath },
  });
  process.exitCode = ((await once(child, 'close')) as [number | null])[0] ?? 1;
}
