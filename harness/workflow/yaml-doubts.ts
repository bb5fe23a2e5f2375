import { isPair, isScalar, visit } from 'yaml';
import type { Problem } from './problem.ts';
import { folded } from './spelling.ts';
import { parseYaml } from './yaml-document.ts';

/** Most files have no capital or accent in a key, and no comment, anchor or line that could be part of a value. They are parsed only once. */
const MAY_BE_DOUBTFUL = /[^\P{L}a-z][^\s:]{0,100}\s?:|\S #\d|['"][^\n'"]{0,500}\s#|\p{M}|\s&>|^ +[^\s#-][^:\n]*$/mu;

/** Whether a shell would find a quotation still open at the end of `command`. */
const endsInQuotes = (command: string) => /['"]/.test(command.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, ''));

/** Keys that hold words. Any other holds a name, a number or a command, and " #2" cannot be part of those. */
const WORDED_KEYS = ['known_failures', 'approve', 'with'];

const COMMAND_KEYS = ['run', 'setup', 'verify', 'serve', 'notify'];
/** A line that was too short to need wrapping, with neither an operator at its end nor an option after it. */
const TWO_COMMANDS = /^(?=[^\n]{1,40}\n\s*\S{1,20}(?!\S))[^\n]*[^\s\\|&;][ \t\r]*\n[ \t]+[^-|&>\s]/;

/** Whether `comment` looks like the rest of `value`, which stands under `keys`. */
function isCut(value: string, comment: string, keys: string[]): boolean {
  const isWorded = keys.some((key) => WORDED_KEYS.includes(key));
  if (isWorded && /^ #\d/.test(comment)) return true;
  const isOpen = (typed: string) => endsInQuotes(isWorded ? typed.replace(/(?<=\p{L})'(?=\p{L})/gu, '') : typed);
  return keys[0] !== 'description' && isOpen(value) && !isOpen(value + comment);
}

/**
 * What is valid in a YAML file, but could be meant in two ways.
 * This is asked of a file on disk. One that a run has pinned keeps the meaning it had then.
 */
export function doubtsIn(file: string, text: string): Problem[] {
  if (!MAY_BE_DOUBTFUL.test(text)) return [];
  const { document, at, problem } = parseYaml(file, text);
  // Whoever reads the file reports that.
  if (problem) return [];
  const doubts: Problem[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Map<string, string>();
      for (const key of items.map(({ key }) => key).filter(isScalar)) {
        const name = String(key.value);
        const twin = seen.get(folded(name));
        if (twin !== undefined)
          doubts.push(at(key.range?.[0] ?? 0, `"${name}" is given twice: "${twin}" is the same key. Keep only one.`));
        seen.set(folded(name), name);
      }
    },
    Scalar(_, { type, value, range, anchor }, path) {
      if (type !== 'PLAIN' || typeof value !== 'string' || !range) return;
      const [comment] = text.slice(range[1], range[2]).match(/^[ \t]+#.*/) ?? [];
      const keys = path.filter(isPair).map(({ key }) => folded(String(key)));
      if (anchor?.startsWith('>'))
        doubts.push(at(range[0], `YAML reads "&${anchor}" as an anchor, and drops it. Put the whole value in quotes.`));
      if (COMMAND_KEYS.includes(keys.at(-1) ?? '') && TWO_COMMANDS.test(text.slice(range[0], range[1])))
        doubts.push(
          at(range[0], 'YAML would join these lines into one command. Write it on one line, or start with "|".'),
        );
      if (!comment || !isCut(value, comment, keys)) return;
      const fix = 'Put the whole value in quotes, or the comment on a line of its own.';
      doubts.push(
        at(range[1] + comment.indexOf('#'), `YAML reads "${comment.trim()}" as a comment, and drops it. ${fix}`),
      );
    },
  });
  return doubts;
}
