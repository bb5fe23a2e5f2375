import {
  Composer,
  type CST,
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type YAMLError,
} from 'yaml';
import type { Problem } from './problem.ts';

const MOST_LEVELS = 64;
const MOST_VALUES = 100_000;
const MOST_TOKENS = 250_000;
const TOO_DEEP = `This is nested more than ${MOST_LEVELS} levels deep. Flatten it.`;

type Fault = [offset: number, message: string];

/** Parses YAML, keeping every value as the text that was typed. With a `problem`, the document must not be used. */
export function parseYaml(file: string, text: string) {
  const lineCounter = new LineCounter();
  // Text copied from a web page has a no-break space after a key, where YAML would see no key at all.
  const spaced = text.replace(/^( *(?:- )?[\w-]+:)\u00a0/gm, '$1 ');
  const { tokens, excess } = tokensOf(spaced, lineCounter);
  const composer = new Composer({
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    logLevel: 'error',
    // The library's own check takes time with the square of a map's size.
    uniqueKeys: false,
  });
  const [document, second] = [...composer.compose(tokens, true, text.length)] as [Document.Parsed, Document.Parsed?];
  const at = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col, message };
  };
  const [syntax] = document.errors;
  const extra: Fault | undefined = second && [
    second.range[0],
    'A second document starts here, and the file must hold only one.',
  ];
  const fault = excess ?? (syntax && syntaxFault(syntax, text)) ?? extra ?? misreading(document, text);
  return { document, at, problem: fault && at(...fault) };
}

/** Stops at a limit as it reads, since YAML that is nested a few thousand deep can abort the whole process. */
function tokensOf(text: string, { addNewLine }: LineCounter): { tokens: CST.Token[]; excess?: Fault } {
  addNewLine(0);
  const parser = new Parser(addNewLine);
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    // The stack also holds the document, and the value that is being read.
    if (parser.stack.length > MOST_LEVELS + 2) return { tokens: [], excess: [parser.offset, TOO_DEEP] };
    if (++count > MOST_TOKENS)
      return { tokens: [], excess: [parser.offset, `It has more than ${MOST_TOKENS} YAML tokens. Shorten it.`] };
    if (tokens.at(-1)?.type === 'error') break;
  }
  return { tokens: [...tokens, ...parser.end()] };
}

const PLAINER: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here, and put a value that holds ": " in quotes',
  TAB_AS_INDENT: 'This line is indented with a tab, and others with spaces. Use spaces throughout',
};

function syntaxFault({ code, message, pos: [start] }: YAMLError, text: string): Fault {
  const [line = ''] = text.slice(text.lastIndexOf('\n', start - 1) + 1).split('\n', 1);
  const hint = line.includes('\u00a0') ? ' This line has a no-break space: type a plain one.' : '';
  return [start, `This is not valid YAML: ${PLAINER[code] ?? message}.${hint}`];
}

/** The first thing that is valid YAML, but would not mean what it seems to, or is past a limit once aliases are expanded. */
function misreading(document: Document, text: string): Fault | undefined {
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  const outer: unknown[] = [];
  let values = 0;

  /** `alias` is where the outermost alias that led here stands. */
  function check(node: unknown, alias?: number): Fault | undefined {
    if (isPair(node)) return check(node.key, alias) ?? check(node.value, alias);
    if (!isNode(node)) return undefined;
    const start = alias ?? node.range?.[0] ?? 0;
    if (++values > MOST_VALUES) {
      const size = `more than ${MOST_VALUES} values`;
      return [
        start,
        alias ? `Its aliases cannot be expanded: they make ${size}. Use fewer.` : `It holds ${size}. Shorten it.`,
      ];
    }
    if (isAlias(node)) {
      const target = targets.get(node) ?? anchors.get(node.source);
      if (!target) return [start, 'YAML reads a value that starts with * as an alias. Put it in quotes.'];
      if (outer.includes(target)) return [start, `The alias *${node.source} is inside what it stands for.`];
      targets.set(node, target);
      return check(target, start);
    }
    // Otherwise `run: ! grep TODO` would lose its "!", and pass exactly when it should fail.
    if (node.tag?.startsWith('!'))
      return [text.lastIndexOf(node.tag, start - 1), 'YAML drops a leading ! as a tag. Put the value in quotes.'];
    if (node.anchor && alias === undefined) anchors.set(node.anchor, node);
    if (!isCollection(node)) return undefined;
    if (outer.push(node) > MOST_LEVELS) return [start, TOO_DEEP];
    const keys = new Set<unknown>();
    for (const item of node.items) {
      const fault = (isPair(item) && keyFault(item.key, keys)) || check(item, alias);
      if (fault) return fault;
    }
    outer.pop();
    return undefined;
  }
  return check(document.contents);
}

function keyFault(key: unknown, earlier: Set<unknown>): Fault | undefined {
  if (!isScalar(key)) return undefined;
  const start = key.range?.[0] ?? 0;
  if (key.value === '__proto__') return [start, '"__proto__" cannot be a key.'];
  if (earlier.has(key.value)) return [start, 'This is not valid YAML: This key is given twice.'];
  earlier.add(key.value);
  return undefined;
}
