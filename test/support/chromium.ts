import { existsSync } from 'node:fs';
import { findOnPath } from '../../main/setup/system-programs.ts';

const INSTALLED = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  `${process.env.LOCALAPPDATA}/Chromium/Application/chrome.exe`,
];

export function findChromium() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath);
  return [process.env.CHROMIUM, ...onPath, ...INSTALLED].find((path) => path && existsSync(path));
}
