import { spawnSync } from 'node:child_process';
import which from 'which';
import { UserError } from '../../core/errors.ts';

type Program = 'ffmpeg' | 'chromium';
/** Tests trace a run with these, on Linux. */
type TestTool = 'strace' | 'iproute2';

interface PackageManager {
  readonly command: string;
  readonly needsRoot: boolean;
  readonly refresh?: string;
  readonly install: Record<Program, string> & Partial<Record<TestTool, string>>;
}

const linux = (command: string, verb: string, ffmpeg = 'ffmpeg'): PackageManager => ({
  command,
  needsRoot: true,
  install: {
    ffmpeg: `${verb} ${ffmpeg}`,
    chromium: `${verb} chromium`,
    strace: `${verb} strace`,
    iproute2: `${verb} iproute2`,
  },
});

const MANAGERS: readonly PackageManager[] = [
  { ...linux('apt-get', 'install -y --no-install-recommends'), refresh: 'update' },
  linux('dnf', 'install -y', 'ffmpeg-free'),
  linux('pacman', '-S --noconfirm'),
  linux('zypper', '--non-interactive install'),
  linux('apk', 'add'),
  {
    command: 'brew',
    needsRoot: false,
    install: { ffmpeg: 'install ffmpeg', chromium: 'install --cask chromium' },
  },
  {
    command: 'winget',
    needsRoot: false,
    install: {
      ffmpeg: 'install --exact --id Gyan.FFmpeg',
      chromium: 'install --exact --id Hibbiki.Chromium',
    },
  },
];

const HOME_PAGES: Record<Program, string> = {
  ffmpeg: 'https://ffmpeg.org/download.html',
  chromium: 'https://www.chromium.org/getting-involved/download-chromium/',
};

export const findOnPath = (name: string): string | undefined =>
  which.sync(name, { nothrow: true }) ?? undefined;

const findManager = (): PackageManager | undefined => MANAGERS.find(({ command }) => findOnPath(command));

/** The error for a program that is missing, with the one instruction that fits this machine. */
export function missingProgram(program: Program): UserError {
  const manager = findManager();
  const instruction = manager
    ? `Run: ${manager.needsRoot ? 'sudo ' : ''}${manager.command} ${manager.install[program]}`
    : `Install it from ${HOME_PAGES[program]} and put it on the PATH.`;
  return new UserError(`${program} is not installed. ${instruction}`);
}

/** Installs `program` if that can be done without asking for a password. The caller checks whether it was. */
export function tryToInstall(program: Program | TestTool): void {
  const manager = findManager();
  if (!manager) return;
  const prefix = manager.needsRoot && process.getuid?.() !== 0 ? ['sudo', '--non-interactive'] : [];
  console.error(`Installing ${program} with ${manager.command}…`);
  for (const step of [manager.refresh ?? [], manager.install[program] ?? []].flat()) {
    const [command, ...parameters] = [...prefix, manager.command, ...step.split(' ')];
    spawnSync(command, parameters, {
      stdio: 'ignore',
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  }
}
