import { distance } from 'fastest-levenshtein';

/** The name that `word` is a slip of the keys for. Strict, because callers let unrelated words through. */
export function nearMiss(word: string, names: readonly string[]): string | undefined {
  return names.find((name) => {
    const edits = distance(word, name);
    return edits === 1 || (edits === 2 && (name.length > 6 || sortedLetters(word) === sortedLetters(name)));
  });
}

const sortedLetters = (word: string) => [...word].sort().join('');
