const WRAPPING_FENCE = /^(`{3,}|~{3,})\s*(?:markdown|md|ya?ml|text)?\s*$/i;

/** Text pasted from a chat window has no-break spaces, which neither YAML nor Markdown takes for structure. */
const withPlainIndent = (line: string) =>
  line.replace(/^\s*(?:[-*+]\s+)?(?:\[.\]\s+|\w+:\s+)?/, (start) => start.replaceAll('\u00A0', ' '));

export const isBlank = (line: string) => line.trim() === '';
export const isFrontMatterRule = (line: string) => /^---\s*$/.test(line);

/** A file's lines, without its BOM or a code fence around all of it. The fence is blanked, so line numbers hold. */
export function linesOf(text: string): string[] {
  const lines = text
    .replace(/^\uFEFF/, '')
    .split(/\r\n|\r|\n/)
    .map(withPlainIndent);
  const first = lines.findIndex((line) => !isBlank(line));
  const last = lines.findLastIndex((line) => !isBlank(line));
  const fence = lines[first]?.match(WRAPPING_FENCE)?.[1];
  if (!fence || first === last || lines[last]?.trim() !== fence) return lines;

  // A file may merely begin with one fenced example and end with another.
  const inner = lines.slice(first + 1, last).filter((line) => !isBlank(line));
  const closesEarly = inner.find((line) => line.startsWith(fence))?.trim() === fence;
  if (closesEarly && !isFrontMatterRule(inner[0] ?? '')) return lines;
  return lines.with(first, '').with(last, '');
}
