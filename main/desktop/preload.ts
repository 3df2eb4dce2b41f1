import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge } from '../../core/api/views.ts';

const bridge: DesktopBridge = {
  pathOf: (file) => webUtils.getPathForFile(file as File),
  choose: (what) => ipcRenderer.invoke('choose', what === 'folder') as Promise<string[]>,
};

contextBridge.exposeInMainWorld('tapescript', bridge);
