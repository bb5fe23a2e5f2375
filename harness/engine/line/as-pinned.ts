import { formatOf } from '../../artifacts/formats.ts';
import { splitLines, withoutTabIndent } from '../../artifacts/lines.ts';
import { NO_REMARKS, unwrapped } from '../../artifacts/wrapper.ts';
import { DERIVED_INPUTS, ITEM_INPUT } from '../../workflow/flow.ts';

const PARTS = /^(?:workflows\/actions|workflows|gates|personas)\//i;
const SUPPLIED: string[] = [...DERIVED_INPUTS, ITEM_INPUT, 'goal', 'range'];

/** The path by which the engine looks for a line's file, whatever the letter case of its folder and its ending. */
export const pinnedName = (path: string): string =>
  path
    .replace(PARTS, (folder) => folder.toLowerCase())
    .replace(/(?<=^workflows\/[^/]+)\.ya?ml$/i, '.yaml')
    .replace(/(?<=^personas\/[^/]+\/)protocol\.md$/i, 'protocol.md')
    .replace(/\.sh$/i, '.sh');

export const isYaml = (name: string) => /^(?:line|workflows\/[^/]+)\.yaml$/.test(name);
export const isScript = (name: string) => name.endsWith('.sh');
export const isProtocol = (name: string) => /^personas\/[^/]+\/protocol\.md$/.test(name);

/** A line's file as it would have been written cleanly, with every line where it was. */
export function pinnedText(name: string, text: string): string {
  if (isScript(name)) return withPlainHeaders(unwrapped(splitLines(text), isNoCommand).join('\n'));
  if (isProtocol(name)) return unwrapped(splitLines(text), NO_REMARKS).join('\n');
  if (!isYaml(name)) return text.replaceAll('\r\n', '\n');
  const yaml = withoutTabIndent(unwrapped(splitLines(text))).join('\n');
  return name.startsWith('workflows/') ? withPlainArtifacts(yaml) : yaml;
}

/** A script may print a fence, so only what starts like a sentence is taken for one. */
const isNoCommand = (line: string) => /^[^\P{L}\p{Ll}]/u.test(line) && !/<<|[=$]/.test(line);

/** Only the comments that a script opens with, since "# Outcomes: …" further down may be prose. */
function withPlainHeaders(script: string): string {
  const exact: string[] = [...new Set(script.match(/^# (?:outcomes|artifact):/gm))];
  return script.replace(/^(?:(?:#.*)?\n)+/, (comments) =>
    comments.replace(/^#[ \t]*(outcomes|artifact):(.*)$/gim, (line, key: string, words: string) => {
      const header = `# ${key.toLowerCase()}:`;
      const isProse = !line.startsWith(header) && (exact.includes(header) || /[^\p{L}\p{M}\p{N}\s,_-]/u.test(words));
      return isProse ? line : header + (header === '# artifact:' ? withPlainNames(words) : words);
    }),
  );
}

/** An artifact's name picks its format, so `writes: Tasks` must not be taken for any text. */
const withPlainArtifacts = (yaml: string) =>
  yaml.replace(
    /(?<=(?:^|[{,])[ \t]{0,200}(?:writes|inputs):)[ \t]+(?:\[[^[\]]*\]|["']?[\w-]+)|(?<=^inputs:\s?\n)(?: *- .*\n)+/gim,
    withPlainNames,
  );

const withPlainNames = (names: string) =>
  names.replace(/[\w-]+/g, (name) => {
    const plain = name.toLowerCase();
    return SUPPLIED.includes(plain) || formatOf(plain).kind !== 'text' ? plain : name;
  });
