import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, stringify, visit } from 'yaml';
import { MOST, requireWithin } from './limits.ts';
import { isBlank, isFrontMatterRule, splitLines, withoutTabIndent, withPlainIndent } from './lines.ts';
import { MalformedError } from './malformed.ts';
import { withProseQuoted } from './prose-values.ts';
import { isFence, NO_REMARKS, unwrapped } from './wrapper.ts';
import { isNestedPast } from './yaml-depth.ts';

export interface FrontMatter {
  data: Record<string, unknown> | undefined;
  body: string;
  /** The file's lines with the front matter blanked, so that line numbers hold. */
  bodyLines: string[];
  /** What a model wrote outside a fence around the file, with every other line blank. */
  remarks: string[];
  /** The line of the value at `path`, or of the nearest value that encloses it. */
  lineOf(path: readonly PropertyKey[]): number | undefined;
}

/** A document is `handed-in` once, and held to every limit and doubt. Once `stored`, it must stay readable. */
export type Origin = 'handed-in' | 'stored';

const QUOTING_ADVICE =
  'Indent with spaces, and put a value in single quotes if it contains ": " or starts with punctuation.';

/** Keys are lower-cased at every depth. Every value is a string, a list, a map or null: `0012` stays `0012`. */
export function splitFrontMatter(text: string): Pick<FrontMatter, 'data' | 'body'> {
  const { data, body } = readFrontMatter(text);
  return { data, body };
}

export function readFrontMatter(text: string, origin: Origin = 'handed-in'): FrontMatter {
  const { lines, remarks, rules } = linesOf(text);
  if (!rules) return { data: undefined, body: joinBody(lines), bodyLines: lines, remarks, lineOf: () => undefined };
  const { open, close } = rules;
  if (close === -1) {
    throw new MalformedError(
      'the front matter opens with "---" and never closes. Add a line holding only "---" after its last key.',
      open + 1,
    );
  }

  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => open + 1 + lineCounter.linePos(offset).line;
  const head = lines.slice(open + 1, close);
  if (origin === 'handed-in') {
    const fix = 'Put the reasoning below it, and leave out long output.';
    requireWithin(MOST.frontMatterLines, head.length, 'lines of front matter', fix);
    requireWithin(MOST.frontMatterLength, head.join('\n').length, 'characters of front matter', fix);
  }
  const refuseTwoCommands = (index: number) => {
    const fix = 'Write it on one line, or start it with "repro: |".';
    throw new MalformedError(`YAML would join the lines of this repro into one command. ${fix}`, open + 2 + index);
  };
  const yaml = withProseQuoted(withoutTabIndent(head), origin === 'handed-in' ? refuseTwoCommands : undefined).join(
    '\n',
  );
  if (isNestedPast(MOST.levels, yaml))
    throw new MalformedError(`the front matter is nested more than ${MOST.levels} levels deep. Flatten it.`, open + 1);
  const document = parseDocument(yaml, {
    schema: 'failsafe',
    customTags: ['null'],
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  checkSyntax(document, lineAt);
  lowerCaseKeys(document, lineAt);

  const lineOf = (path: readonly PropertyKey[]): number => {
    if (path.length === 0) return open + 1;
    const node = document.getIn(path, true);
    return isNode(node) ? lineAt(node.range?.[0]) : lineOf(path.slice(0, -1));
  };
  const bodyLines = lines.fill('', 0, close + 1);
  return { data: document.toJS() ?? {}, body: joinBody(bodyLines), bodyLines, remarks, lineOf };
}

/** Reads by line, not as YAML, so that a malformed answer can still be matched to its request and refused. */
export function requestIdOf(text: string): string | undefined {
  const { lines, rules } = linesOf(text);
  if (!rules) return undefined;
  const head = lines.slice(rules.open + 1, rules.close === -1 ? undefined : rules.close);
  const margin = head.find((line) => !isBlank(line))?.search(/\S/) ?? 0;
  const request = new RegExp(`^\\s{0,${margin}}["']?request["']?\\s*:\\s*["']?([^\\s"'#][^\\s"']*)`, 'i');
  return head.map((line) => line.match(request)?.[1]).find(Boolean);
}

export function joinFrontMatter(data: Record<string, unknown>, body: string): string {
  // Spread over lines, a double-quoted value with a line of only spaces does not read back the same.
  return `---\n${stringify(data, { lineWidth: 0, aliasDuplicateObjects: false, doubleQuotedAsJSON: true })}---\n${body && `${body}\n`}`;
}

/** Without front matter, nothing shows that the words beside a fence are only a model's remarks. */
function linesOf(text: string) {
  const typed = splitLines(text).map(withPlainIndent);
  const inner = unwrapped(typed);
  const rules = findRules(inner);
  const lines = rules ? inner : unwrapped(typed, NO_REMARKS);
  return { lines, rules, remarks: typed.map((line, index) => (line === lines[index] || isFence(line) ? '' : line)) };
}

function findRules(lines: string[]): { open: number; close: number } | undefined {
  const open = lines.findIndex((line) => !isBlank(line));
  if (!isFrontMatterRule(lines[open]?.trimStart() ?? '')) return undefined;
  return { open, close: lines.findIndex((line, index) => index > open && isFrontMatterRule(line)) };
}

function joinBody(lines: string[]): string {
  const start = lines.findIndex((line) => !isBlank(line));
  return lines.slice(start).join('\n').trimEnd();
}

function checkSyntax(document: Document, lineAt: (offset?: number) => number): void {
  const refuse = (reason: string, offset?: number) =>
    new MalformedError(`the front matter is not valid YAML (${reason}). ${QUOTING_ADVICE}`, lineAt(offset));
  const [error] = document.errors;
  if (error) throw refuse(error.message, error.pos[0]);
  visit(document, {
    Alias(_, node) {
      throw refuse(`"*${node.source}" would be read as an alias`, node.range?.[0]);
    },
    // YAML drops a leading "!", which would invert `repro: ! grep …`.
    Value(_, node) {
      if (node.tag) throw refuse('a leading "!" would be read as a tag', node.range?.[0]);
    },
  });
  if (document.contents !== null && !isMap(document.contents) && document.toJS() !== null) {
    throw new MalformedError(
      'the front matter holds no keys. Write "key: value" lines between the "---" lines, with a space after each colon.',
      lineAt(),
    );
  }
}

function lowerCaseKeys(document: Document, lineAt: (offset?: number) => number): void {
  visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) continue;
        const name = String(key.value).toLowerCase();
        if (seen.has(name)) {
          throw new MalformedError(`"${name}" is given twice. Keep only one.`, lineAt(key.range?.[0]));
        }
        seen.add(name);
        key.value = name;
      }
    },
  });
}
