import { fileURLToPath } from 'node:url';
import { BrowserWindow, dialog, nativeTheme, session, type Session } from 'electron';

/** Whether an address is the back end's. A blob's address has the origin of the page that made it. */
export const isOwn = (url: string, address: URL): boolean =>
  URL.canParse(url) && new URL(url).origin === address.origin;

/** It is held in memory, so that no text or sound is left in a cache, and it reaches nothing but the back end. */
function closedSession(address: URL): Session {
  const own = session.fromPartition('workstation');
  for (const each of [own, session.defaultSession]) {
    each.setSpellCheckerEnabled(false);
    // Dictionaries are downloaded for each listed language, even with the checker off.
    each.setSpellCheckerLanguages([]);
  }
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  own.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  own.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  own.setDevicePermissionHandler(() => false);
  own.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !isOwn(url, address) && !url.startsWith('data:') }),
  );
  return own;
}

export async function openWindow(address: URL): Promise<BrowserWindow> {
  const window = new BrowserWindow({
    width: 1360,
    height: 880,
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#151618' : '#f7f6f3',
    webPreferences: {
      session: closedSession(address),
      preload: fileURLToPath(new URL('./preload.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // The page loads itself again when another project is opened, and goes nowhere else.
  webContents.on('will-frame-navigate', (event) => event.url !== address.href && event.preventDefault());
  webContents.on(
    'render-process-gone',
    (_event, { reason }) => reason !== 'clean-exit' && webContents.reload(),
  );
  webContents.on('will-prevent-unload', (event) => {
    const question = {
      type: 'warning' as const,
      message: 'The last change is not saved yet.',
      buttons: ['Wait', 'Close anyway'],
      cancelId: 0,
    };
    if (dialog.showMessageBoxSync(window, question) === 1) event.preventDefault();
  });
  await window.loadURL(address.href);
  return window;
}
