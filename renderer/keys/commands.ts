import type { Words } from '../strings/index.ts';

type Definition = readonly [label: Words, ...keys: string[]];

/**
 * Every command with its default keys; `Mod` is Ctrl, or Command on a Mac. Input methods own Ctrl+Space, F6 to F10
 * and F12, so those are left alone. A key that would type something counts only outside the text.
 */
export const COMMAND_GROUPS = {
  Playback: {
    play: ['Play or pause', 'F4', 'Mod+K', 'Space'],
    playHere: ['Play from the cursor', 'Mod+Enter'],
    hold: ['Play while held (pedal)', 'F3'],
    back: ['Skip back', 'F1', 'Mod+J'],
    forward: ['Skip forward', 'F2', 'Mod+L'],
    slower: ['Slower', 'Mod+Comma'],
    faster: ['Faster', 'Mod+Period'],
    loop: ['Loop the passage', 'Mod+Shift+L'],
    skipSilence: ['Skip silence', 'Mod+Shift+S'],
  },
  Text: {
    undo: ['Undo', 'Mod+Z'],
    redo: ['Redo', 'Mod+Shift+Z', 'Mod+Y'],
    find: ['Find and replace', 'Mod+F'],
    caretToPlayhead: ['Put the cursor at the playhead', 'Mod+Shift+Enter'],
    again: ['Transcribe again', 'Mod+Shift+X'],
  },
  Speakers: {
    speakerNumber: ['Give to speaker 1 to 9', 'Mod+Digit', 'Digit'],
    chooseSpeaker: ['Choose the speaker', 'Mod+E'],
    newSpeaker: ['Give to a new speaker', 'Mod+0'],
  },
  Review: {
    nextConcern: ['Next to review', 'Alt+ArrowDown'],
    previousConcern: ['Previous to review', 'Alt+ArrowUp'],
    acceptConcern: ['Accept and go on', 'Alt+Enter'],
    check: ['Mark as checked', 'Mod+D'],
    quote: ['Highlight as a quote', 'Mod+B'],
    offRecord: ['Off the record', 'Mod+Shift+O'],
    compare: ['Compare'],
    cite: ['Copy with speaker and time', 'Mod+Shift+B'],
  },
  Waveform: {
    zoomIn: ['Zoom in', 'Alt+Equal'],
    zoomOut: ['Zoom out', 'Alt+Minus'],
    wordStart: ['Start the word at the playhead', 'Mod+BracketLeft'],
    wordEnd: ['End the word at the playhead', 'Mod+BracketRight'],
    turnStart: ['Start the turn at the playhead', 'Mod+Shift+BracketLeft'],
    turnEnd: ['End the turn at the playhead', 'Mod+Shift+BracketRight'],
  },
  Window: {
    focusText: ['Go to the text', 'Mod+I'],
    focusPanel: ['Go to the side panel', 'Mod+P'],
    library: ['All recordings', 'Mod+Shift+H'],
    export: ['Export', 'Mod+Shift+E'],
    import: ['Import a transcript'],
    source: ['Sound and timecode'],
    add: ['Add recordings', 'Mod+O'],
    search: ['Search the project', 'Mod+Shift+F'],
    models: ['Models'],
    settings: ['Settings'],
    shortcuts: ['Keyboard shortcuts', 'Mod+Slash'],
  },
} as const satisfies Partial<Record<Words, Record<string, Definition>>>;

type Groups = typeof COMMAND_GROUPS;
export type Command = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

export const COMMANDS = Object.fromEntries(
  Object.values(COMMAND_GROUPS).flatMap(Object.entries<Definition>),
) as Record<Command, Definition>;

/** The playback keys of other tools, for hands that know them. */
export const PRESETS: Record<string, Partial<Record<Command, string[]>>> = {
  Tapescript: {},
  oTranscribe: { play: ['Escape', 'Space'], slower: ['F3'], faster: ['F4'], hold: [] },
  MAXQDA: { play: ['F4', 'F5', 'Space'], back: ['Shift+F12'], forward: ['F12'] },
};
