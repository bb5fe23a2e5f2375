import { matchingBrace } from '../../rust-lexing.ts';
import type { Labels, SourceTest } from '../dialect.ts';
import { argumentsAt, CONSTANTS, onlyCalls, past, pastSpace, type Span } from '../source.ts';
import { maskJavaScript } from './mask.ts';

const MODIFIERS = 'only|skip|todo|each|for|concurrent|sequential|serial|skipIf|runIf|fails|failing|expectFailure';
const CALLEES = '[fx]?it|x?test|specify|[fx]?describe|suite|context';
/** As in `const testOnUnix = isWindows ? test.skip : test`. */
const ALIAS =
  /\bconst (\w+) =(?:(?!const )[^;{}]){1,200}?\?\s*(?:test|it)(?:\.skip)?\s*:\s*(?:test|it)(?:\.skip)?\s*[;\n]/g;
const MODIFIER = new RegExp(String.raw`\s*\.\s*(?:${MODIFIERS})\b`, 'y');
const TYPE_ARGUMENTS = /<[^()]{0,400}>(?=[("])/y;
const FUNCTION_START = /(?:async\b\s*)?(?:function\b[\s*]*[\w$]*\s*)?/y;
// Whatever a test loads first must be loaded before its assertions are tried.
const LOADING = /(?:\s*(?:(?:const|let|var)\b[^=;()]*=\s*)?(?:require|await import)\("+\)[\w.]*(?:;|(?=\r?\n\s*\w)))*/y;
// The lookahead spares a look behind from every place in a run of spaces.
const ASSERTION =
  /(?=[a-zES])(?<=(?:^|[;{}]|[\w)\]"][^\S\n]*\n)\s*)(?:assert(?:\.\w+)*|expect|(?:deep)?(?:[sS]trict)?[eE]qual|ok)\(/g;
const TYPE_CHECK = /\b(type|interface|satisfies|as)\b|\b(const|let)\s+\w+\s*:/;
const TRIVIAL = new RegExp(
  String.raw`\b(?:t\.)?(?:assert(?:\.\w+)*|expect|t\.(?:pass|ok|is|true|equal|end))\(${CONSTANTS}\)(?:(?:\.\w+)+\(${CONSTANTS}\))?`,
  'g',
);

interface Call extends Span {
  /** The callee as masked, with its modifiers and their arguments. */
  callee: string;
  isGroup: boolean;
  args: Span[];
}

export function javaScriptTests(text: string): SourceTest[] {
  const code = maskJavaScript(text);
  const names = [CALLEES, ...[...code.matchAll(ALIAS)].map(([, alias]) => alias)].join('|');
  const callees = RegExp(String.raw`(?<![\w$.])(?:(?:t|tap|Deno)\.)?(?:${names})(?![\w$])`, 'g');
  const calls = [...code.matchAll(callees)].flatMap((found) => callAt(code, found) ?? []);
  const groups = calls.filter(({ isGroup }) => isGroup);
  const optionsOf = ({ callee, args }: Call) =>
    callee + args.map(({ start, end }) => (code[start] === '{' ? code.slice(start, end) : '')).join();

  const tests = calls.flatMap((call): SourceTest[] => {
    const body = call.isGroup ? undefined : bodyOf(code, call);
    if (!body) return [];
    const around = groups.filter(({ start, end }) => start < call.start && call.end <= end);
    const options = [...around, call].map(optionsOf).join(' ');
    const outermost = around[0] ?? call;
    const isPlain =
      /(^|[\n\uFEFF])(await |void )?$/.test(code.slice(Math.max(0, outermost.start - 8), outermost.start)) &&
      depthAt(code, outermost.start, call.start) === 2 * around.length;
    const isAlias = !/\b(f?it|test|specify)\b/.test(call.callee);
    const mayRun = !isPlain || isAlias || /\b(skip|todo|skipIf|runIf|x(it|test|describe))\b/.test(options);
    return [
      {
        name: literalAt(text, code, call.args[0]),
        runs: /\b(fails|failing|expectFailure)\b/.test(options) ? 'spared' : mayRun ? 'maybe' : 'surely',
        ...body,
        skip: skipping(call),
      },
    ];
  });
  return calls.length > 0 ? tests : script(code);
}

function callAt(code: string, found: RegExpExecArray): Call | undefined {
  let at = found.index + found[0].length;
  for (let next = past(code, at, MODIFIER); next > at; next = past(code, at, MODIFIER)) {
    const takesArguments = /(each|for|If)$/.test(code.slice(at, next));
    at = next;
    if (!takesArguments) continue;
    at = pastSpace(code, past(code, at, TYPE_ARGUMENTS));
    at = code[at] === '(' ? matchingBrace(code, at) + 1 : past(code, at, /"+/y);
  }
  const open = pastSpace(code, past(code, at, TYPE_ARGUMENTS));
  if (code[open] !== '(' || /function\s*$/.test(code.slice(Math.max(0, found.index - 12), found.index)))
    return undefined;
  return {
    start: found.index,
    end: matchingBrace(code, open),
    callee: code.slice(found.index, at),
    isGroup: /^([fx]?describe|suite|context)$/.test(found[0]),
    args: argumentsAt(code, open),
  };
}

function bodyOf(
  code: string,
  { args, callee }: Call,
): Pick<SourceTest, 'doom' | 'doomAfter' | 'onlyCalls'> | undefined {
  for (const { start, end } of args) {
    const parameters = past(code, start, FUNCTION_START);
    const head = code.slice(start, parameters);
    const after = code[parameters] === '(' ? matchingBrace(code, parameters) + 1 : past(code, parameters, /[\w$]*/y);
    const opens = past(code, after, head.includes('function') ? /[^{]*/y : /\s*(?::[^=,;]*)?=>\s*/y);
    if (opens === after && !head.includes('function')) continue;

    const [, context = 'null'] = /^\(?\s*([\w$]+)/.exec(code.slice(parameters, after)) ?? [];
    const isAsync = head.startsWith('async');
    const call = ({ helper }: Labels, number: number) => `${helper}(${number}, ${context}, ${isAsync}`;
    const isBlock = code[opens] === '{';
    const body = code.slice(opens, end);
    // Its last parameter may be a callback, which would be called after the test has ended.
    const endsLater = !isAsync && /\b(done|cb|next|end|plan)\b/.test(code.slice(parameters, end));
    const doom: SourceTest['doom'] = (labels, number) => [
      isBlock
        ? { at: past(code, opens + 1, LOADING), text: `; if (${labels.helper}) return ${call(labels, number)});` }
        : { at: opens, text: `${labels.helper} ? ${call(labels, number)}) : ` },
    ];
    const doomAfter: SourceTest['doom'] = (labels, number) => [
      { at: opens, text: isBlock ? '{ try ' : `{ try { ${isAsync ? 'await ' : ''}(` },
      { at: end, text: `${isBlock ? '' : '); }'} finally { return ${call(labels, number)}, true); } }` },
    ];
    // A comma among type arguments looks like the end of an expression.
    const isWhole = isBlock ? matchingBrace(code, opens) === end - 1 : end === args.at(-1)?.end;
    const isPlain = isBlock ? !endsLater && !TYPE_CHECK.test(body) : body.replace(TRIVIAL, '') === '';
    return {
      doom,
      ...(isWhole && !endsLater && { doomAfter }),
      onlyCalls: isPlain ? onlyCalls(withoutBareExpects(body), TRIVIAL) : undefined,
    };
  }
  // The body is a function from elsewhere, unless `test` is the file's own helper and this is its data.
  const [name, body, ...rest] = args;
  const isOwn = new RegExp(String.raw`\b(function|const|let|var)\s+${/^\w+/.exec(callee)}\b(?!\s*=\s*require)`);
  if (!name || !body || rest.length > 0 || code[name.start] !== '"' || isOwn.test(code)) return undefined;
  if (!/[a-z_$]/i.test(code.charAt(body.start))) return undefined;
  return { doom: ({ helper }, number) => [{ at: body.start, text: `${helper} ? () => ${helper}(${number}) : ` }] };
}

/** `expect(x);` with no matcher checks nothing. */
const withoutBareExpects = (body: string) =>
  body.replace(/(?<=[{;\n]\s*)expect(?=\()/g, (word, at) =>
    /^\s*[;}]/.test(body.slice(matchingBrace(body, at + word.length) + 1)) ? ' '.repeat(word.length) : word,
  );

function literalAt(text: string, code: string, span?: Span): string | undefined {
  if (!span || !/^"+$/.test(code.slice(span.start, span.end))) return undefined;
  const inside = text.slice(span.start + 1, span.end - 1);
  if (/\\[ux\d]/.test(inside) || (text[span.start] === '`' && inside.includes('${'))) return undefined;
  return inside.replace(/\\([\s\S])/g, (_, char) => ('nrt'.includes(char) ? ' ' : char));
}

function depthAt(code: string, from: number, to: number): number {
  const brackets = code.slice(from, to).replace(/[^(){}]+/g, '');
  return 2 * brackets.replace(/[)}]/g, '').length - brackets.length;
}

/** A subtest is left alone, since it does not run once its parent is skipped. */
function skipping({ start, callee }: Call) {
  const [whole, root] =
    /^f?(it|test|specify)\b(?:\.(?:only|concurrent|sequential|serial|fails|failing)\b)*/.exec(callee) ?? [];
  if (!whole || /\.\s*(skip|todo)\b/.test(callee)) return [];
  return [{ at: start, removes: whole.length, text: `${root}.skip` }];
}

function script(code: string): SourceTest[] {
  const starts = [...code.matchAll(ASSERTION)]
    .map(({ index }) => index)
    .filter((at) => code[pastSpace(code, matchingBrace(code, code.indexOf('(', at)) + 1)] !== '{');
  const [first] = starts;
  if (first === undefined) return [];
  const plain = starts.flatMap((start) => {
    const end = past(code, matchingBrace(code, code.indexOf('(', start)) + 1, /[ \t]*;|(?=\s*\n\s*\w|\s*$)/y);
    const isStatement =
      /(^|[\n\uFEFF])$/.test(code.slice(Math.max(0, start - 1), start)) &&
      /^[^.]?$/.test(code.charAt(pastSpace(code, end)));
    return isStatement && depthAt(code, 0, start) === 0 ? { start, end } : [];
  });
  // On the base, an earlier assertion may fail in earnest, and the last must still be reached.
  const doomAfter: SourceTest['doom'] = ({ helper }, number) =>
    plain.flatMap(({ start, end }, index) => [
      { at: start, text: 'try { ' },
      { at: end, text: index < plain.length - 1 ? ' } catch (error) {}' : ` } finally { ${helper}(${number}); }` },
    ]);
  return [
    {
      runs: depthAt(code, 0, first) === 0 ? 'surely' : 'maybe',
      isScript: true,
      doom: ({ helper }, number) => [{ at: first, text: `${helper}(${number}), ` }],
      ...(plain.length > 0 && { doomAfter }),
      skip: [],
    },
  ];
}
