import { closest, distance } from 'fastest-levenshtein';

/** "Did you mean "gate"?" when a known name is close, and otherwise the names to choose from. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return 'There are none.';
  const best = closest(name.toLowerCase(), names);
  const isClose = distance(name.toLowerCase(), best) <= Math.max(2, best.length / 3) || best.startsWith(name);
  return isClose ? `Did you mean "${best}"?` : `Choose from: ${names.join(', ')}.`;
}
