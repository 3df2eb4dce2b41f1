import { app } from '../shell/app.svelte.ts';
import { t } from '../strings/index.ts';
import { COMMANDS, type Command } from './commands.ts';

const IS_MAC = navigator.userAgent.includes('Mac OS');

const SIGNS: Partial<Record<string, string>> = {
  ...(IS_MAC ? { Mod: '⌘', Alt: '⌥', Shift: '⇧', Control: '⌃' } : { Mod: 'Ctrl' }),
  ...{ Comma: ',', Period: '.', Slash: '/', Minus: '−', Equal: '=', BracketLeft: '[', BracketRight: ']' },
  ...{ ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→', Escape: 'Esc', Digit: '1…9' },
};

/** A command may do something when its key comes up again. */
export type Action = (event?: KeyboardEvent) => unknown;

const actions = new Map<Command, Action>();
const releases = new Map<string, () => void>();

/** Gives the function that takes the actions away again. */
export function provide(provided: Partial<Record<Command, Action>>): () => void {
  const entries = Object.entries(provided) as [Command, Action][];
  for (const [command, action] of entries) actions.set(command, action);
  return () =>
    entries.forEach(([command, action]) => actions.get(command) === action && actions.delete(command));
}

export const run = (command: Command): unknown => actions.get(command)?.();

export const keysOf = (command: Command): readonly string[] =>
  command in app.preferences.shortcuts ? app.preferences.shortcuts[command] : COMMANDS[command].slice(1);

export const spell = (key: string): string =>
  key
    .split('+')
    .map((part) => SIGNS[part] ?? part)
    .join(IS_MAC ? '' : '+');

/** A command's name with its key, for a tooltip. */
export function hint(command: Command): string {
  const key = keysOf(command).at(0);
  return t(COMMANDS[command][0]) + (key === undefined ? '' : ` (${spell(key)})`);
}

/** Safari ends a composition before it tells of the key that did so, and only the old key code shows that. */
// eslint-disable-next-line @typescript-eslint/no-deprecated
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** Latin letters go by what they type. Other keys go by their place, so shortcuts work in a Bengali layout too. */
export function keyOf(event: KeyboardEvent): string | undefined {
  if (
    isComposing(event) ||
    event.getModifierState('AltGraph') ||
    ['Control', 'Shift', 'Alt', 'Meta'].includes(event.key)
  )
    return undefined;
  const name = /^[a-z]$/i.test(event.key)
    ? event.key.toUpperCase()
    : event.code.replace(/^(?:Key|Digit)/, '') || event.key;
  const held = {
    Mod: IS_MAC ? event.metaKey : event.ctrlKey,
    [IS_MAC ? 'Control' : 'Meta']: IS_MAC ? event.ctrlKey : event.metaKey,
    Alt: event.altKey,
    Shift: event.shiftKey,
  };
  return [...Object.keys(held).filter((modifier) => held[modifier]), name].join('+');
}

/** The nine speaker keys are one binding. */
export const anyDigit = (key: string): string => key.replace(/(?<=^|\+)[1-9]$/, 'Digit');

/** Whether the focused control has its own use for the key. */
function belongsToControl(key: string, command: Command, target: EventTarget | null): boolean {
  const isIn = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null;
  if (command === 'undo' || command === 'redo')
    return isIn('input:not([type=range], [type=checkbox]), textarea');
  if (/^Alt\+Arrow/.test(key) && isIn('select')) return true;
  if (/^(?:Mod|Control|Meta|Alt)\+|(?:^|\+)(?:F\d+|Escape|Media\w+)$/.test(key)) return false;
  return isIn(
    /Space|Enter/.test(key)
      ? 'input, textarea, select, button, summary, [contenteditable=true]'
      : 'input, textarea, select, [contenteditable=true]',
  );
}

export function onKeyDown(event: KeyboardEvent): void {
  const key = keyOf(event);
  if (key === undefined || !app.isReady || document.querySelector('dialog[open], [role=menu]:popover-open'))
    return;
  const bound = (wanted: string) => [...actions.keys()].find((command) => keysOf(command).includes(wanted));
  const command = bound(key) ?? bound(anyDigit(key));
  if (!command || belongsToControl(key, command, event.target)) return;
  event.preventDefault();
  event.stopPropagation();
  // A pedal that is held repeats its key.
  if (event.repeat && (command === 'hold' || command === 'play')) return;
  const release = actions.get(command)?.(event);
  if (typeof release === 'function') releases.set(event.code, release as () => void);
}

/** Without an event, the window has lost the focus, and will not hear the keys come up. */
export function onKeyUp(event?: KeyboardEvent): void {
  for (const [code, release] of releases) {
    // A Mac tells of no other key coming up while Command is down.
    if (event && event.code !== code && event.key !== 'Meta') continue;
    releases.delete(code);
    release();
  }
}
