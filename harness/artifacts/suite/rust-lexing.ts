const OPENER =
  /\/\/[^\n]*|\/\*|(?<!\w)[bc]?r(#*)"|"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\\n]|\\(?:u\{[\da-fA-F_]*\}|x..|.))'/gu;

function endOfComment(text: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

/** The same text, offset for offset, with comments blanked and each string or character turned into a run of `"`. */
export function maskRust(text: string): string {
  const openers = new RegExp(OPENER);
  let masked = '';
  for (let found = openers.exec(text); found; found = openers.exec(text)) {
    if (found[0] === '/*') openers.lastIndex = endOfComment(text, openers.lastIndex);
    if (found[1] !== undefined) {
      const close = text.indexOf(`"${found[1]}`, openers.lastIndex);
      openers.lastIndex = close < 0 ? text.length : close + 1 + found[1].length;
    }
    const hidden = text.slice(found.index, openers.lastIndex).replace(/[^\r\n]/g, found[0][0] === '/' ? ' ' : '"');
    masked += text.slice(masked.length, found.index) + hidden;
  }
  return masked + text.slice(masked.length);
}

/** In masked text, the offset of the bracket that closes the one at `open`, or the text's length. */
export function matchingBrace(masked: string, open: number): number {
  for (let depth = 0, at = open; at < masked.length; at++) {
    const char = masked.charAt(at);
    if ('{[('.includes(char)) depth++;
    else if ('}])'.includes(char) && --depth === 0) return at;
  }
  return masked.length;
}

export interface RustItem {
  /** Where its first attribute begins. Comments above that are outside it. */
  start: number;
  end: number;
  /** Its attributes as written, without `#[`, `]` and spaces: `cfg(test)`. */
  attributes: string[];
  /** What comes after the attributes and before the body, on one line: `pub fn add(a: u8) -> u8`. */
  header: string;
  /** `fn`, `mod`, `impl`, `use` and so on. Empty for a macro call or an inner attribute. */
  keyword: string;
  name: string;
  /** The offsets of its braces. */
  body?: { open: number; close: number };
  /** The items inside a `mod`, `impl` or `trait`. */
  children: RustItem[];
}

const DECLARATION =
  /^(?:pub\b\s*(?:\([^)]*\))?\s*)?(?:(?:default|const|async|unsafe|extern(?:\s*"[^"]*")?)\s+)*(fn|mod|impl|trait|struct|enum|union|use|const|static|type|crate|macro_rules)\b!?\s*(?:mut\s+)?(?:r#)?(\w*)/;
const DEEPEST = 16;
const ENDS_AT_SEMICOLON = ['use', 'const', 'static', 'type'];

function skipSpace(masked: string, from: number): number {
  let at = from;
  while (/\s/.test(masked.charAt(at))) at++;
  return at;
}

function itemAt(text: string, masked: string, start: number, limit: number, depth: number): RustItem {
  const attributes: string[] = [];
  let at = start;
  for (let mark = attributeAt(masked, at); mark; mark = attributeAt(masked, at)) {
    const close = matchingBrace(masked, at + mark.length - 1);
    attributes.push(text.slice(at + mark.length, close).replace(/\s/g, ''));
    if (mark.includes('!'))
      return { start, end: close + 1, attributes, header: '', keyword: '', name: '', children: [] };
    at = skipSpace(masked, close + 1);
  }

  const from = at;
  const [, keyword = '', name = ''] = DECLARATION.exec(text.slice(from, from + 200)) ?? [];
  const stops = ENDS_AT_SEMICOLON.includes(keyword) ? ';' : ';{';
  while (at < limit && !stops.includes(masked.charAt(at))) {
    at = ('{[('.includes(masked.charAt(at)) ? matchingBrace(masked, at) : at) + 1;
  }
  const header = text.slice(from, at).replace(/\s+/g, ' ').trim();
  const body = masked[at] === '{' ? { open: at, close: matchingBrace(masked, at) } : undefined;
  const holdsItems = body && depth < DEEPEST && ['mod', 'impl', 'trait'].includes(keyword);
  const children = holdsItems ? itemsBetween(text, masked, body.open + 1, body.close, depth + 1) : [];
  return { start, end: Math.min((body?.close ?? at) + 1, limit), attributes, header, keyword, name, body, children };
}

const attributeAt = (masked: string, at: number) => /^#\s*!?\s*\[/.exec(masked.slice(at, at + 40))?.[0];

function itemsBetween(text: string, masked: string, from: number, limit: number, depth = 0): RustItem[] {
  const items: RustItem[] = [];
  for (let at = skipSpace(masked, from); at < limit; ) {
    const item = itemAt(text, masked, at, limit, depth);
    items.push(item);
    at = skipSpace(masked, item.end);
  }
  return items;
}

/** A file's top-level items. */
export const rustItems = (text: string): RustItem[] => itemsBetween(text, maskRust(text), 0, text.length);

/** `#[test]`, `#[tokio::test]`, `#[rstest]` and the like. */
export const isTestFunction = (item: RustItem) =>
  item.keyword === 'fn' &&
  item.attributes.some((one) => /^(\w+::)*(test|rstest|test_case|quickcheck|proptest|\w+_test)(\(|$)/.test(one));

/** Compiled for tests alone: `#[cfg(test)]` or `#[cfg(all(test, …))]`. */
export const isCfgTest = (item: RustItem) =>
  item.attributes.some((one) => /^cfg\((test|doctest|all\(([^()]*,|.*\),)?test(,.*)?\))\)$/.test(one));

/** The outermost items that exist only for tests, at any depth. */
export const testItems = (items: RustItem[]): RustItem[] =>
  items.flatMap((item) => (isCfgTest(item) || isTestFunction(item) ? item : testItems(item.children)));
