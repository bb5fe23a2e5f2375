export const isBlank = (line: string) => line.trim() === '';
export const isFrontMatterRule = (line: string) => /^---\s*$/.test(line);

/** Lines as any system ends them, without a byte-order mark. */
export const splitLines = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r\n|\r|\n/);

/** Pasted text has no-break and zero-width spaces, which neither YAML nor Markdown takes for structure. */
export const withPlainIndent = (line: string): string =>
  line
    .replace(/^[\uFEFF\u200B]+/, '')
    .replace(/^\s*(?:[-*+]\s+)?(?:\[.\]\s+|\w+:\s+)?/, (start) => start.replace(/[\u00A0\u3000]/g, ' '));

/** YAML forbids tabs as indentation. Where no line is indented with spaces, they can mean only one thing. */
export function withoutTabIndent(yaml: string[]): string[] {
  if (yaml.some((line) => /^ +[^\s#]/.test(line))) return yaml;
  return yaml.map((line) => line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)).replace(/^( *)-\t/, '$1- '));
}
