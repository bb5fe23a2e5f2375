import { matchingBrace } from '../rust-lexing.ts';

/** Text to put at an offset, in place of `removes` characters. */
export interface Splice {
  at: number;
  text: string;
  removes?: number;
}

export interface Span {
  start: number;
  end: number;
}

/** New lines take the file's own line ending. */
export function spliced(text: string, splices: Splice[]): string {
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  let result = '';
  let from = 0;
  for (const splice of splices.toSorted((one, other) => one.at - other.at)) {
    result += text.slice(from, splice.at) + splice.text.replaceAll('\n', ending);
    from = splice.at + (splice.removes ?? 0);
  }
  return result + text.slice(from);
}

export const blank = (text: string) => text.replace(/[^\r\n]/g, ' ');
export const quotes = (text: string) => '"'.repeat(text.length);

/** The same text, offset for offset, with comments blanked and each string turned into a run of `"`. */
export const masked = (text: string, commentsAndStrings: RegExp) =>
  text.replace(commentsAndStrings, (found) => (/^[/#]/.test(found) ? blank(found) : quotes(found)));

/** The offset just after what `pattern`, which is sticky, matches at `at`; or else `at`. */
export function past(code: string, at: number, pattern: RegExp): number {
  pattern.lastIndex = at;
  return pattern.test(code) ? pattern.lastIndex : at;
}

export const pastSpace = (code: string, at: number) => past(code, at, /\s*/y);

/** In masked code, the arguments inside the bracket at `open`. */
export function argumentsAt(code: string, open: number): Span[] {
  const close = matchingBrace(code, open);
  const spans: Span[] = [];
  for (let at = pastSpace(code, open + 1); at < close; at = pastSpace(code, at + 1)) {
    const start = at;
    while (at < close && code[at] !== ',') at = ('{[('.includes(code.charAt(at)) ? matchingBrace(code, at) : at) + 1;
    spans.push({ start, end: start + code.slice(start, at).trimEnd().length });
  }
  return spans;
}

/** A pattern for masked arguments that are all literals. */
export const CONSTANTS = String.raw`(?:\b(?:[Tt]rue|[Ff]alse|None|null|nil|undefined|not|is|\d+)\b|[ ",.=!<>+*-])*`;

const CHECKS = /assert|expect|should|throw|raise|panic|fail|fatal|reject|unwrap|verify|error|exit/i;
export const mayCheck = (code: string) => CHECKS.test(code);

/** The functions that a masked body calls, unless it may check something other than what `trivial` matches. */
export function onlyCalls(body: string, trivial: RegExp): string[] | undefined {
  const rest = body.replace(trivial, '');
  if (mayCheck(rest) || /[)\]>]\(|\b(await|yield|return|with|new)\b|\?|!\s*[[{]/.test(rest)) return undefined;
  const calls = [...rest.matchAll(/(?<![\w$])([\w$]+)!?\s*\(/g)].map(([, name = '']) => name);
  return calls.filter((name) => !/^(if|for|while|switch|log|print|println|Log|Logf)$/.test(name));
}
