/** What two spellings of a name share, if they differ only in letter case or in how their accents are encoded. */
export const folded = (name: string): string => name.normalize('NFC').toLowerCase();

/** The known name that `typed` spells. With none, or with several, it stays as it was typed. */
export function spelled(typed: string, known: readonly string[]): string {
  if (known.includes(typed)) return typed;
  const [match, second] = new Set(known.filter((name) => folded(name) === folded(typed)));
  return match !== undefined && second === undefined ? match : typed;
}

/** `map` with its keys spelled as the known names are. No key takes another's place. */
export function withKeysSpelled<T>(map: Record<string, T>, known: readonly string[]): Record<string, T> {
  const taken = new Set(Object.keys(map));
  const respell = (key: string) => {
    const name = spelled(key, known);
    if (taken.has(name)) return key;
    taken.add(name);
    return name;
  };
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [respell(key), value]));
}

/** The characters of a name, in any script. For a regular expression with the `u` flag. */
export const NAME = '[\\p{L}\\p{M}\\p{N}_-]+';
