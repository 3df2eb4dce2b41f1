import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { app, dialog, ipcMain, Menu, type BrowserWindow } from 'electron';
import { messageOf } from '../../core/errors.ts';
import { isMediaName } from '../../core/media-names.ts';
import { Supervisor } from './supervisor.ts';
import { isOwn, openWindow } from './window.ts';
import { CLOSED_NETWORK } from './switches.ts';

const backEndFolder = app.isPackaged
  ? join(process.resourcesPath, 'back-end')
  : join(app.getAppPath(), 'dist');
const supervisor = new Supervisor({
  // In a clone, `npm start` says which Node it runs on.
  node: app.isPackaged ? join(backEndFolder, 'bin', 'node') : (process.env.TAPESCRIPT_NODE ?? 'node'),
  cli: join(backEndFolder, 'cli.js'),
  onLost: fail,
});

function fail(error: unknown): void {
  dialog.showErrorBox(
    'Tapescript cannot go on',
    `${messageOf(error)}\n\nAll that was shown as saved is safe.`,
  );
  app.exit(1);
}

const isMediaFile = (path: string): boolean =>
  isMediaName(path.split(/[\\/]/).at(-1) ?? '') &&
  statSync(path, { throwIfNoEntry: false })?.isFile() === true;

/** Recordings are added to the open project. Any other path is a project. */
async function openPaths(paths: readonly string[]): Promise<void> {
  const project = paths.find((path) => !isMediaFile(path));
  try {
    if (project !== undefined) await supervisor.call('openProject', { path: project });
    await supervisor.call('addMedia', { paths: paths.filter(isMediaFile) });
  } catch (error) {
    dialog.showErrorBox('Tapescript', messageOf(error));
  }
}

async function choose(window: BrowserWindow, isFolder: boolean): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    properties: isFolder
      ? ['openDirectory', 'createDirectory', 'dontAddToRecent']
      : ['openFile', 'multiSelections', 'dontAddToRecent'],
  });
  return filePaths;
}

async function start(paths: readonly string[]): Promise<BrowserWindow> {
  const [address] = await Promise.all([
    supervisor.start(paths.find((path) => !isMediaFile(path))),
    app.whenReady(),
  ]);
  const window = await openWindow(address);
  ipcMain.handle('choose', ({ senderFrame }, isFolder: unknown) =>
    isOwn(senderFrame?.url ?? '', address) ? choose(window, isFolder === true) : [],
  );
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(process.platform === 'darwin' ? [{ role: 'appMenu' as const }] : []),
      {
        label: 'File',
        submenu: [
          {
            label: 'Add Recordings…',
            click: () =>
              void choose(window, false).then((chosen) => supervisor.call('addMedia', { paths: chosen })),
          },
          { label: 'Open Project…', click: () => void choose(window, true).then(openPaths) },
          { role: 'close' },
        ],
      },
      { role: 'editMenu' },
      { label: 'View', submenu: [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'togglefullscreen' }] },
    ]),
  );
  await openPaths(paths);
  return window;
}

const ownPaths = process.argv
  .slice(app.isPackaged ? 1 : 2)
  .filter((argument) => !argument.startsWith('-'))
  .map((path) => resolve(path));

if (app.requestSingleInstanceLock({ paths: ownPaths })) {
  app.enableSandbox();
  for (const [name, value] of Object.entries(CLOSED_NETWORK)) app.commandLine.appendSwitch(name, value);
  // Electron's default menu would offer reloading and the developer tools meanwhile.
  Menu.setApplicationMenu(null);

  const started = start(ownPaths);
  started.catch(fail);
  const bringUp = async (paths: readonly string[]): Promise<void> => {
    const window = await started;
    if (window.isMinimized()) window.restore();
    window.focus();
    await openPaths(paths);
  };
  app.on(
    'second-instance',
    (_event, _argv, _folder, data) => void bringUp((data as { paths: string[] }).paths),
  );
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void bringUp([path]);
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void supervisor.stop().then(() => app.exit());
  });
} else app.quit();
