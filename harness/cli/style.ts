import { styleText } from 'node:util';
import type { Narration } from '../operations/narrate.ts';

export { asText } from '../system/text.ts';

export const paint = (style: 'green' | 'red' | 'yellow' | 'dim', text: string): string =>
  process.stderr.isTTY && process.stderr.hasColors() ? styleText(style, text, { validateStream: false }) : text;

export const mark = (tone: Narration['tone']): string =>
  ({ good: paint('green', '✓'), bad: paint('red', '✗'), back: paint('yellow', '↩'), plain: paint('dim', '·') })[tone];

/** Rows of cells, with each column but the last padded to line up. */
export function columns(rows: string[][], indent = '  '): string {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return rows
    .map((row) => (indent + row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ')).trimEnd())
    .join('\n');
}

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');
