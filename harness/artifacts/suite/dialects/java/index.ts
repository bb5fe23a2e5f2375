import { matchingBrace } from '../../rust-lexing.ts';
import { isInTestFolder } from '../../test-paths.ts';
import { stemOf } from '../../tree.ts';
import type { Dialect, SourceTest } from '../dialect.ts';
import { CONSTANTS, masked, onlyCalls, past, pastSpace } from '../source.ts';
import { javaHelper } from './helper.ts';

const COMMENTS_AND_STRINGS =
  /\/\/.*|\/\*[\s\S]*?\*\/|"""(?:[^\\]|\\[\s\S])*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
// JUnit 3 knows a test by its name.
const START = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b|\bpublic\s+void\s+test\w*\s*\(\s*\)/g;
const SIGNATURE =
  /(?:(?:public|protected|private|final|static|default|synchronized)\s+)*(?:<[^(){};]*>\s*)?void\s+([\p{L}\w$]+)\s*\(/uy;
const TRIVIAL = new RegExp(String.raw`\b(?:Assert\.|Assertions\.)?assert\w+\(${CONSTANTS}\)(?=\s*;)`, 'g');

function pastAnnotations(code: string, from: number): number {
  let at = from;
  while (code[at] === '@') {
    at = past(code, at + 1, /[\w.]*\s*/y);
    if (code[at] === '(') at = pastSpace(code, matchingBrace(code, at) + 1);
  }
  return at;
}

const testClassOf = (path: string) => (path.endsWith('.java') && isInTestFolder(path) ? [stemOf(path)] : []);

export const java: Dialect = {
  extension: /\.java$/,
  helper: javaHelper,

  tests(text) {
    const code = masked(text, COMMENTS_AND_STRINGS);
    const isConditional = /@(Ignore|Disabled|Enabled|Tag|Category)|\babstract\s+class|\binterface\b/.test(code);
    const disabled = text.includes('org.junit.jupiter') ? '@org.junit.jupiter.api.Disabled ' : '@org.junit.Ignore ';
    const canSkip = text.includes('org.junit') && !/@(Ignore|Disabled)\b/.test(code);
    let end = 0;
    return [...code.matchAll(START)].flatMap(({ 0: start, index }): SourceTest[] => {
      const isAnnotated = start.startsWith('@');
      if (index < end || (!isAnnotated && !text.includes('junit.framework.TestCase'))) return [];
      const signature = pastAnnotations(code, index);
      SIGNATURE.lastIndex = signature;
      const [, name] = SIGNATURE.exec(code) ?? [];
      if (!name) return [];
      const open = past(code, matchingBrace(code, SIGNATURE.lastIndex - 1), /[^{;]*/y);
      if (code[open] !== '{') return [];
      end = matchingBrace(code, open);
      const before = code.slice(Math.max(code.lastIndexOf(';', index), code.lastIndexOf('}', index), 0), signature);
      const isInverted = /\bexpected(Exceptions)?\s*=|@Expected\w*Fail/.test(before);
      return [
        {
          name,
          runs: isInverted ? 'spared' : isConditional ? 'maybe' : 'surely',
          onlyCalls: isInverted ? undefined : onlyCalls(code.slice(open, end), TRIVIAL),
          doom: ({ helper }, number) => [{ at: open + 1, text: ` ${helper}.refuse(${number});` }],
          skip: canSkip && isAnnotated ? [{ at: index, text: disabled }] : [],
        },
      ];
    });
  },

  isReportedAs: (path, name, reported) =>
    reported.name.replace(/[([{].*/s, '') === name && reported.id.split(/[\s.$]/).includes(stemOf(path)),

  // Reflection and injection let a test reach any of the code. Other test classes it must name.
  loads: (_path, text, tree) => ({
    paths: [...new Set(text.match(/\b[A-Z]\w*/g))].flatMap((name) => tree.find(testClassOf, name)),
    isOpen: true,
  }),
};
