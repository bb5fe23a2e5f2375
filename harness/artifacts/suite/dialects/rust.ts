import { maskRust, matchingBrace } from '../rust-lexing.ts';
import { folderOf, stemOf } from '../tree.ts';
import { type Dialect, type Labels, LENIENT, type SourceTest } from './dialect.ts';
import { CONSTANTS, onlyCalls, past, pastSpace } from './source.ts';

const ATTRIBUTE = /#\s*\[/g;
const TEST_ATTRIBUTE = /#\s*\[\s*(\w+::)*(test|rstest|test_case)\b/;
const FUNCTION = /(?:pub\b\s*(?:\([^)]*\))?\s*)?(?:async\s+)?fn\s+(?:r#)?([$\p{L}\w]+)\s*\(/uy;
const TRIVIAL = new RegExp(String.raw`\bassert(?:_eq|_ne)?!\(${CONSTANTS}\)`, 'g');
const PROBES = [
  ['assert', 'false'],
  ['assert_eq', '1, 2'],
  ['assert_eq', '"a", "b"'],
  ['assert_ne', '1, 1'],
] as const;

/** It goes in each test, since a macro may be shadowed in one module alone. It also compiles in a `no_std` crate. */
function refusal(code: string, { prefix, helper }: Labels, number: number): string {
  const probes = PROBES.filter(([name]) => RegExp(String.raw`\b${name}!`).test(code)).map(
    ([name, args]) =>
      `if ${helper}::panic::catch_unwind(|| { ${name}!(${args}); }).is_ok() { "+${name}!" } else { "" }`,
  );
  return [
    ` { extern crate std as ${helper}; if ${helper}::env::args_os().count() < 1_000_000 {`,
    `let lenient = ["", ${probes.join(', ')}].concat().replacen('+', "${LENIENT}", 1);`,
    `${helper}::panic!("{}{}{}", "${prefix}", ${number}, lenient); } }`,
  ].join(' ');
}

export const rust: Dialect = {
  extension: /\.rs$/,
  // A doc test is named after its file and item.
  examples: /\.(rs|md) -( |$)/,
  helper: () => [],

  // Attributes are looked for everywhere, so as to find the tests that a macro writes too.
  tests(text) {
    if (!text.includes('test')) return [];
    const code = maskRust(text);
    const isConditional = /#!?\[cfg\((?!test\))/.test(code);
    const tests: SourceTest[] = [];
    let at = 0;
    for (const { index: start } of code.matchAll(ATTRIBUTE)) {
      if (start < at) continue;
      for (at = start; code[at] === '#' && code.includes('[', at); )
        at = pastSpace(code, matchingBrace(code, code.indexOf('[', at)) + 1);
      const attributes = code.slice(start, at);
      FUNCTION.lastIndex = at;
      const [, name] = FUNCTION.exec(code) ?? [];
      if (!name || !TEST_ATTRIBUTE.test(attributes)) continue;
      const close = matchingBrace(code, FUNCTION.lastIndex - 1);
      const open = code.indexOf('{', close);
      if (open < 0 || !/^\)\s*(->[^;$]*)?$/.test(code.slice(close, open))) continue;

      const isPlain = close === FUNCTION.lastIndex && !name.startsWith('$');
      const isIgnored = /\bignore\b/.test(attributes);
      const body = code.slice(open, matchingBrace(code, open));
      const isInverted = /\b(should_panic|panics)\b/.test(attributes);
      const signatureEnd = at;
      tests.push({
        name: name.startsWith('$') ? undefined : name,
        runs: isInverted ? 'spared' : isPlain && !isIgnored && !isConditional ? 'surely' : 'maybe',
        onlyCalls: isPlain && !isInverted && !/->/.test(code.slice(close, open)) ? onlyCalls(body, TRIVIAL) : undefined,
        doom: (labels, number) => [
          { at: past(code, open + 1, /(?:\s*#!\[[^\]]*\])*/y), text: refusal(code, labels, number) },
        ],
        skip: isIgnored ? [] : [{ at: signatureEnd, text: '#[ignore] ' }],
      });
    }
    return tests;
  },

  isReportedAs(path, name, reported) {
    const parts = reported.name.replace(/ - should panic.*/, '').split('::');
    const isNamed = parts.at(-1) === name || (parts.at(-2) === name && /^case_\d/.test(parts.at(-1) ?? ''));
    // A file in tests/ is a binary of its own, and a module is in the path of each of its tests.
    const [, binary] = /^(tests\/[^/]+\.rs) /.exec(reported.id) ?? [];
    const isRoot =
      /^(lib|main|mod)$/.test(stemOf(path)) || /(^|\/)(tests|bin|examples|benches)\/$/.test(folderOf(path));
    if (binary && /(^|\/)tests\/[^/]+$/.test(path) && parts.length === 1) return isNamed && path.endsWith(binary);
    return isNamed && (isRoot || parts.includes(stemOf(path)));
  },

  // Any test may reach any of the crate's code, and `mod` is how a file in tests/ takes in another.
  loads(path, text, { files }) {
    const modules = [...text.matchAll(/\bmod\s+(\w+)\s*;/g)].flatMap(([, name]) =>
      [folderOf(path), `${path.slice(0, -3)}/`].flatMap((folder) => [`${folder}${name}.rs`, `${folder}${name}/mod.rs`]),
    );
    return { paths: modules.filter((each) => files.has(each)), isOpen: true };
  },
};
