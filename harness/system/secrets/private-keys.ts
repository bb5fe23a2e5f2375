import { hasLetterAndDigit, isMixed } from './placeholders.ts';
import { LONGEST_SECRET, type Secret, type Span } from './secret.ts';

const HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
// Between a key's lines there may be escapes, quotes, a diff's signs, line numbers or a logger's prefix.
const RUN = /(?<!\\)(?:[A-Za-z0-9/]|\\\/)(?:[A-Za-z0-9+/]|\\\/)*={0,2}/g;
const LONGEST_GAP = 300;
const SHORTEST_LINE = 40;
const SHORTEST_KEY = 60;
/** Documentation shows a line or two, and then dots. */
const LONGEST_EXCERPT = 200;

/** PEM, OpenSSH and PGP private keys. A header with no key after it is only a parser's constant. */
export function* privateKeysIn(text: string): Generator<Secret> {
  for (const { index: at, 0: header } of text.matchAll(HEADER)) {
    const start = at + header.length;
    const rest = text.slice(start, at + LONGEST_SECRET);
    const footer = rest.search(/-----(END|BEGIN) /);
    const body = footer < 0 ? rest : rest.slice(0, footer);
    const lines = linesIn(body, footer >= 0);
    const value = lines.map((span) => body.slice(...span).replace(/[\\+]/g, '')).join('');
    const isExcerpt = value.length < LONGEST_EXCERPT && /\.{3}|…/.test(body.slice(0, LONGEST_GAP));
    if (value.length >= SHORTEST_KEY && !isExcerpt)
      yield { kind: 'private key', value, at, spans: lines.map(([from, to]) => [start + from, start + to]) };
  }
}

function linesIn(body: string, isClosed: boolean): Span[] {
  const lines: Span[] = [];
  let short: Span | undefined;
  for (const { index, 0: run } of body.matchAll(RUN)) {
    if (index - (lines.at(-1)?.[1] ?? 0) > LONGEST_GAP) return lines;
    const span: Span = [index, index + run.length];
    if (run.length >= SHORTEST_LINE && (lines.length > 0 || (isMixed(run) && hasLetterAndDigit(run)))) {
      lines.push(span);
      short = undefined;
    } else if (run.length >= 8) short = span;
  }
  // The last line is shorter than the rest.
  return isClosed && short && lines.length > 0 ? [...lines, short] : lines;
}
