// A model's commands have no use for its key. This keeps it from their output and from the project's tests.
// It is no boundary: they run as the same user as the CLI, in the same sandbox.
import { join } from 'node:path';
import { LOOKS_LIKE_A_KEY, type Settings } from './preset.ts';

/** The keys that are the CLI's alone. One that the line passes to every command is the project's too. */
export const ownKeys = ({ named }: Settings, keys: (string | undefined)[]): string[] =>
  named.filter((name) => keys.includes(name) && LOOKS_LIKE_A_KEY.test(name));

/** For a CLI with no setting for it. `sign` is a variable that it sets for its commands, and a wrapper around it lacks. */
export function unsetInShells(names: string[], sign: string, home: string) {
  if (names.length === 0) return { env: {}, files: {} };
  const script = `[ -z "\${${sign}-}" ] || unset ${names.join(' ')}\n`;
  return { env: { BASH_ENV: join(home, '.zshenv') }, files: { '.zshenv': script } };
}
