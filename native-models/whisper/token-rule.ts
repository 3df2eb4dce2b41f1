import type { SearchRules } from './search.ts';
import type { Vocabulary } from './vocabulary.ts';

export function tokenRule(vocabulary: Vocabulary, language: string): SearchRules['allows'] {
  return (tokens, next) => tokens.length > 0 || vocabulary.bytesOf(next).toString().trim() !== '';
}
