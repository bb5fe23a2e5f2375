import { distance } from 'fastest-levenshtein';

/** "Did you mean "gate"?" when a known name is close, and otherwise the names to choose from. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  if (names.length === 0) return 'There are none.';
  const typed = name.toLowerCase();
  const ranked = names
    .map((one) => ({ one, lower: one.toLowerCase(), edits: distance(typed, one.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  const best =
    ranked.find(({ one, edits }) => edits <= Math.max(2, one.length / 3) && edits < typed.length) ??
    ranked.find(({ lower }) => (typed.length > 2 && lower.includes(typed)) || typed.split(/[-_.]/).includes(lower));
  return best ? `Did you mean "${best.one}"?` : `Choose from: ${names.join(', ')}.`;
}
