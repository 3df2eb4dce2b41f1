import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEFAULT_PREFERENCES, preferences, type Preferences } from '../../core/api/preferences.ts';
import { preferencesFile } from '../folders.ts';
import { writeWhole } from '../write-whole.ts';

/** They belong to the person and not to a project. A file that cannot be read costs only the preferences. */
export function readPreferences(): Preferences {
  try {
    return preferences.parse({
      ...DEFAULT_PREFERENCES,
      ...(JSON.parse(readFileSync(preferencesFile(), 'utf8')) as object),
    });
  } catch {
    return DEFAULT_PREFERENCES;
  }
}

export function changePreferences(changes: Partial<Preferences>): void {
  mkdirSync(dirname(preferencesFile()), { recursive: true });
  // The glossary may name a source.
  writeWhole(preferencesFile(), JSON.stringify({ ...readPreferences(), ...changes }, undefined, 2), 0o600);
}
