import { matchingBrace } from '../../rust-lexing.ts';
import type { SourceTest } from '../dialect.ts';
import { CONSTANTS, masked, onlyCalls, past } from '../source.ts';

const COMMENTS_AND_STRINGS =
  /#.*|"""(?:[^\\]|\\[\s\S])*?"""|'''(?:[^\\]|\\[\s\S])*?'''|"(?:[^"\\\n]|\\\r?[\s\S])*"|'(?:[^'\\\n]|\\\r?[\s\S])*'/g;
const TRIVIAL = new RegExp(String.raw`\bassert ${CONSTANTS}$|\bself\.assert\w+\(${CONSTANTS}\)`, 'gm');
const PREAMBLE = /^(?:[ru]?"+\s*$|(?:import|from)\s)/i;
const SKIP = 'raise __import__("unittest").SkipTest("")';

/** A logical line, masked. */
export interface Statement {
  start: number;
  indent: string;
  code: string;
}

export function statementsOf(text: string): Statement[] {
  const code = masked(text, COMMENTS_AND_STRINGS);
  const statements: Statement[] = [];
  for (let at = past(code, 0, /\s*/y); at < code.length; at = past(code, at, /\s*/y)) {
    const start = at;
    for (; at < code.length && code[at] !== '\n'; at++) {
      if ('{[('.includes(code.charAt(at))) at = matchingBrace(code, at);
      else if (code[at] === '\\') at = past(code, at, /\\\r?\n?/y) - 1;
    }
    const indent = code.slice(code.lastIndexOf('\n', start) + 1, start).replace(/[\uFEFF\f]/g, '');
    statements.push({ start, indent, code: code.slice(start, at).trimEnd() });
  }
  return statements;
}

export function pythonTests(text: string): SourceTest[] {
  const statements = statementsOf(text);
  const marks = statements.filter(({ code }) => /^pytestmark\b/.test(code)).map(({ code }) => code);
  const hasDoctests = text.includes('>>>');
  const tests: SourceTest[] = [];
  let outer: (Statement & { decorators: string })[] = [];
  let decorators = '';
  for (const [index, statement] of statements.entries()) {
    if (statement.code.startsWith('@')) {
      decorators += statement.code;
      continue;
    }
    outer = [...outer.filter(({ indent }) => indent.length < statement.indent.length), { ...statement, decorators }];
    const [head, name] = /^(?:async\s+)?def\s+(test[\p{L}\p{N}_]*)\s*\(/u.exec(statement.code) ?? [];
    const parents = outer.slice(0, -1).map(({ code }) => code);
    const isCollected = parents.every((code) => !/^(async|def)\b/.test(code) && !isPlainClass(code));
    if (head && isCollected && !/@[\w.]*(fixture|property)\b/.test(decorators)) {
      const applied = [...marks, ...outer.map((each) => each.decorators)].join();
      const isSure = !/skip/i.test(applied) && parents.every((code) => /^class\s+(Test|.*TestCase)/.test(code));
      const runs = /xfail|expectedFailure/.test(applied) ? 'spared' : isSure ? 'surely' : 'maybe';
      const body = bodyOf(statements, index, head.length - 1);
      if (body) tests.push({ name, runs, ...body, ...((decorators || hasDoctests) && { onlyCalls: undefined }) });
    }
    decorators = '';
  }
  return tests.length > 0 ? tests : script(statements);
}

const isPlainClass = (code: string) => /^class\s+\w+\s*:/.test(code) && !/test|mixin|base/i.test(code);

function bodyOf(statements: Statement[], index: number, open: number) {
  const { code, start, indent } = statements[index] as Statement;
  const colon = code.indexOf(':', matchingBrace(code, open));
  const inline = code.slice(colon + 1);
  let end = index + 1;
  while ((statements[end]?.indent.length ?? 0) > indent.length) end++;
  const body = statements.slice(index + 1, end);
  // Whatever a test imports first must be loaded before its assertions are tried.
  const first = body.find((each) => !PREAMBLE.test(each.code)) ?? body[0];
  if (colon < 0 || (!inline && !first)) return undefined;
  const before = (line: string) => [
    first ? { at: first.start, text: `${line}\n${first.indent}` } : { at: start + colon + 1, text: ` ${line};` },
  ];
  const self = /^\(\s*self\b/.test(code.slice(open)) ? 'self' : 'None';
  const takesFixtures = !/^\(\s*(self)?\s*\)/.test(code.slice(open));
  const whole = [inline, ...body.map((each) => each.code)].join('\n');
  return {
    onlyCalls: takesFixtures || /\bimport\b/.test(whole) ? undefined : onlyCalls(whole, TRIVIAL),
    doom: ({ helper }, number) => before(`_${helper}(${number}, ${self})`),
    doomAfter: ({ helper }, number) => [{ at: start, text: `@_${helper}_after(${number})\n${indent}` }],
    skip: before(SKIP),
  } satisfies Partial<SourceTest>;
}

function script(statements: Statement[]): SourceTest[] {
  const first = statements.find(({ code }) => /^assert\b/.test(code));
  if (!first) return [];
  const plain = statements.filter(({ code, indent }) => /^assert\b/.test(code) && !indent);
  // On the base, an earlier assertion may fail in earnest, and the last must still be reached.
  const doomAfter: SourceTest['doom'] = ({ helper }, number) =>
    plain.flatMap(({ start, code }, index) => [
      { at: start, text: 'try: ' },
      {
        at: start + code.length,
        text: index < plain.length - 1 ? '\nexcept Exception: pass' : `\nfinally: _${helper}(${number}, None)`,
      },
    ]);
  return [
    {
      runs: first.indent ? 'maybe' : 'surely',
      isScript: true,
      doom: ({ helper }, number) => [{ at: first.start, text: `_${helper}(${number}, None); ` }],
      ...(plain.length > 0 && { doomAfter }),
      skip: [],
    },
  ];
}
