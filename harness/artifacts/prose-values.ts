// Reviewers write sentences and commands as YAML values. YAML would end one at " #", drop a leading "&" or "!", and
// refuse one that holds ": " or starts with a backtick.
import { isBlank } from './lines.ts';

const ENTRY = /^( *(?:- +)?)(?:([\w-]+)[ \t]*:[ \t]+|(?=[[{"']))(\S.*)$/s;
const PROSE_KEYS = ['claim', 'fix', 'repro', 'file'];
const BLOCK_HEADER = /^[|>][-+\d]{0,2}(?:\s+#(?:\s.*)?)?$/;
/** A quoted value, or null. */
const MEANT_AS_YAML = /^(?:'(?:[^']|'')*'|"(?:\\.|[^"\\])*"|~|null|Null|NULL)(?:\s+#(?:\s.*)?)?$/s;

/** A line that was too short to need wrapping, with neither an operator at its end nor an option after it. */
const TWO_COMMANDS = /^(?=[^\n]{1,40}\n\S{1,20}(?!\S))[^\n]*[^\n\\|&;]\n[^-|&>\s]/;

/** Quotes each value of a finding that was typed as plain text. The number of lines stays the same. */
export function withProseQuoted(yaml: string[], onTwoCommands?: (index: number) => void): string[] {
  const lines = [...yaml];
  for (let index = 0, end = 1; index < lines.length; index = end++) {
    const [, lead = '', key = '', first] = lines[index]?.match(ENTRY) ?? [];
    if (first === undefined) continue;
    const isProse = PROSE_KEYS.includes(key.toLowerCase());
    if (!isProse && first.startsWith('#')) continue;
    const margin = key ? lead.length : lead.search(/\S|$/);
    while (end < lines.length && (isBlank(lines[end] as string) || (lines[end] as string).search(/\S/) > margin)) end++;
    const rest = lines.slice(index + 1, end).map((line) => line.trim());
    const typed = [first.trimEnd(), ...rest].join('\n').trimEnd();
    // A key that is indented too far must not become part of the sentence above it.
    const hidesKey = rest.some((line) => /^(?:- )?[\w-]+:(?:\s|$)/.test(line));
    const isBlock = BLOCK_HEADER.test(first.trimEnd());
    if (!isProse || hidesKey || isBlock || /^#(?:\s|$)/.test(first) || MEANT_AS_YAML.test(typed)) continue;
    const parts = [first, ...rest.filter((line) => !line.startsWith('# '))];
    const typedLines = parts.map((line) => withoutComment(key.toLowerCase(), line.trim()));
    if (key.toLowerCase() === 'repro' && TWO_COMMANDS.test(typedLines.join('\n'))) onTwoCommands?.(index);
    const value = fold(typedLines);
    lines.fill('', index, end)[index] = `${lead}${key}: ${JSON.stringify(value)}`;
  }
  return lines;
}

/** As YAML folds a plain value: a line break is a space, and a blank line is a line break. */
const fold = (lines: string[]) =>
  lines
    .join('\n')
    .trim()
    .replace(/\n(\n*)/g, (_, blank) => blank || ' ');

/** In a sentence, a comment stands apart by two spaces. In a command or a path, it is "# " outside quotes. */
function withoutComment(key: string, text: string): string {
  if (key === 'claim' || key === 'fix')
    return text
      .split(/\s\s#\s/, 1)
      .join('')
      .trimEnd();
  const comment = [...text.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"?|\s#(?:\s|$)/g)].find(([part]) => /^\s/.test(part));
  return text.slice(0, comment?.index).trimEnd();
}
