import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { amongPaths, whyBroken } from '../../harness/artifacts/broken-repro.ts';
import { dialectOf } from '../../harness/artifacts/suite/dialects/index.ts';
import { maskJavaScript } from '../../harness/artifacts/suite/dialects/javascript/mask.ts';
import { spliced } from '../../harness/artifacts/suite/dialects/source.ts';
import { invocationOf } from '../../harness/artifacts/suite/judge/invocation.ts';
import { logicalLines, recipesFor } from '../../harness/artifacts/suite/judge/makefile.ts';
import { mentionsIn } from '../../harness/artifacts/suite/judge/mentions.ts';
import { withGradleJudge } from '../../harness/artifacts/suite/judge/mixed/build-files.ts';
import { examplesOf, PYTHON, RUST } from '../../harness/artifacts/suite/judge/mixed/doc-examples.ts';
import { jsonParts } from '../../harness/artifacts/suite/judge/mixed/json.ts';
import { spliced as splicedParts, textOf } from '../../harness/artifacts/suite/judge/mixed/parts.ts';
import { withoutRustTests } from '../../harness/artifacts/suite/judge/mixed/rust.ts';
import { iniParts, tomlParts } from '../../harness/artifacts/suite/judge/mixed/sections.ts';
import { xmlParts } from '../../harness/artifacts/suite/judge/mixed/xml.ts';
import { globPattern } from '../../harness/artifacts/suite/judge/paths.ts';
import { commandsIn } from '../../harness/artifacts/suite/judge/shell.ts';
import { maskRust, rustItems } from '../../harness/artifacts/suite/rust-lexing.ts';
import { shellWord } from '../../harness/system/text.ts';
import { dressed, dressing } from './dressing.ts';
import { awkward, damaged, holds, junk, listOf, oneOf, word } from './support.ts';

const code = junk(
  '{',
  '}',
  '(',
  ')',
  '[',
  ']',
  '/*',
  '*/',
  '//',
  '/',
  '#',
  '`',
  '${',
  '"""',
  'r#"',
  ';',
  ',',
  ':',
  '=>',
  'test(',
  'it.each',
  'def test_a',
  'class ',
  '#[test]',
  'fn a',
  'mod a',
  '@Test ',
  'void a',
  '>>> ',
  '/// ```',
);
const saved = dressing('fence', 'remarks');
const names = fc.uniqueArray(oneOf('a', 'b_2', 'é', 'имя', '名前'), { minLength: 1 });
const LABELS = { prefix: 'MARK', helper: 'doom' };

// Each test has a twin in a comment and one in a string, and brackets that would mislead a reader that saw them.
const LANGUAGES = [
  [
    'a.test.js',
    'test',
    '',
    (name) => `// test('x', () => {\ntest('${name}', () => {\n  assert("test('y', () => { })");\n});\n`,
    '',
  ],
  ['test_a.py', 'test_', '', (name) => `# def test_x():\ndef ${name}():\n  assert f("""\ndef test_y(:\n""")\n`, ''],
  [
    'a_test.go',
    'Test_',
    'package a\n',
    (name) =>
      `/*\nfunc TestX(t *testing.T) {\n*/\nfunc ${name}(t *testing.T) {\n  t.Fatal(\`\nfunc TestY(t *testing.T) {\`)\n}\n`,
    '',
  ],
  [
    'a.rs',
    'test_',
    '',
    (name) => `// #[test] fn x() {\n#[test]\nfn ${name}() {\n  assert!(f(r#"#[test] fn y() {"#, '{'));\n}\n`,
    '',
  ],
  [
    'ATest.java',
    'test',
    'class ATest {\n',
    (name) => `  // @Test void x() {\n  @Test\n  void ${name}() {\n    assertTrue(f("@Test void y() {"));\n  }\n`,
    '}\n',
  ],
];

describe.each(LANGUAGES)('the tests of %s', (path, prefix, head, write, tail) => {
  const dialect = dialectOf(path);
  const fileOf = (all) => head + all.map((name) => write(prefix + name)).join('') + tail;
  const namesIn = (text) => dialect.tests(text, path).map(({ name }) => name);

  holds(
    'are found however the file was saved, and are still there once doomed',
    [names, saved],
    (all, forms) => {
      const text = dressed(fileOf(all), forms);
      expect(namesIn(text)).toEqual(all.map((name) => prefix + name));
      const doomed = spliced(
        text,
        dialect.tests(text, path).flatMap((one, at) => one.doom(LABELS, at)),
      );
      expect(doomed).not.toBe(text);
      expect(namesIn(doomed)).toEqual(namesIn(text));
    },
    40,
  );

  holds(
    'of any text have their edits inside it',
    [fc.oneof(code, damaged(names.map(fileOf), code))],
    (text) => {
      const edits = dialect.tests(text, path).flatMap((one) => [...one.doom(LABELS, 1), ...one.skip]);
      for (const { at, removes = 0 } of [...edits, ...dialect.helper(text, LABELS)]) {
        expect(at).toBeGreaterThanOrEqual(0);
        expect(at + removes).toBeLessThanOrEqual(text.length + 1);
      }
    },
    150,
  );
});

holds(
  'a mask keeps every offset, and only hides',
  [code, oneOf(maskJavaScript, maskRust)],
  (text, mask) => {
    const masked = mask(text);
    expect(masked.length).toBe(text.length);
    expect(masked.split('').filter((sign, at) => !` "${text[at]}`.includes(sign))).toEqual([]);
  },
  300,
);

holds(
  'Rust items are in order, and code with no test loses nothing',
  [code],
  (text) => {
    const bounds = rustItems(text).flatMap(({ start, end }) => [start, end]);
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
    if (!text.includes('test')) expect(withoutRustTests(text).replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
  },
  200,
);

holds(
  'examples, mentions and build rules are taken from the text itself',
  [code],
  (text) => {
    const squeezed = text.replace(/\s+/g, ' ');
    for (const example of [RUST, PYTHON].flatMap((dialect) => examplesOf(text, dialect)))
      expect(squeezed).toContain(example);
    for (const { text: path } of mentionsIn(text)) for (const step of path.split('/')) expect(text).toContain(step);
    expect(withGradleJudge(text, text).replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
  },
  200,
);

const owner = ([first, second]) => (first === 'judge' || second === 'judge' ? 'judge' : second ? 'code' : 'both');
const manifest = junk(
  '{',
  '}',
  '"a":',
  '"judge":',
  '1',
  ',',
  '[',
  ']',
  '<a>',
  '</a>',
  '<judge/>',
  '<!--',
  '-->',
  '\n[a]\n',
  '\njudge = ',
  '\n  more',
  '"""',
  '#',
).filter(Boolean);

holds(
  'the parts of TOML, INI and XML join into the very text',
  [manifest, oneOf(tomlParts, iniParts, xmlParts)],
  (text, read) => {
    const parts = read(text, owner);
    if (parts) expect(textOf(parts)).toBe(text);
  },
  300,
);

const object = fc.dictionary(oneOf('a', 'b', 'judge', 'é "}'), fc.oneof(fc.nat(), awkward, listOf(awkward, 2)), {
  noNullPrototype: true,
});

holds(
  "spliced JSON has the code's keys and the judge's own",
  [object, object, oneOf(0, 2, '\t'), saved],
  (own, judges, indent, forms) => {
    const [one, other] = [own, judges].map((value) =>
      jsonParts(dressed(JSON.stringify(value, null, indent), forms), ([key]) => (key === 'judge' ? key : 'code')),
    );
    expect(JSON.parse(textOf(splicedParts(one, other)).trim())).toEqual({ ...own, judge: judges.judge });
  },
);

const command = listOf(
  fc.oneof(
    word,
    awkward.filter((text) => !text.includes("'")),
  ),
  4,
  1,
);

holds(
  'a script gives back the words that were quoted into it',
  [listOf(command, 3, 1), oneOf(' && ', '; ', '\n', '\r\n', ' # why\n')],
  (commands, between) => {
    const script = commands.map((all) => all.map(shellWord).join(' ')).join(between);
    expect(commandsIn(script).map(({ words }) => words)).toEqual(commands);
  },
);

const shell = junk(
  '$(',
  ')',
  '`',
  '|',
  '&&',
  '<<A\n',
  '\nA\n',
  '#',
  '${',
  '>',
  'node ',
  'python -m ',
  '-c ',
  'a:',
  '\n\t',
  'X = ',
  '$(X)',
  '*',
  '**/',
  '{a,',
  '[',
  '?',
);

holds(
  'any text gives commands with words, and a Makefile whole lines',
  [shell],
  (text) => {
    for (const { words } of commandsIn(text)) expect(words.length > 0 && invocationOf(words)).toBeTypeOf('object');
    expect(logicalLines(text).join('')).toBe(text);
    expect(recipesFor(text, ['absent'])).toEqual({ recipes: [], fileTargets: [] });
    expect(globPattern(text)).toBeInstanceOf(RegExp);
  },
  200,
);

holds(
  'a Makefile gives the recipes of a goal and of what it needs, however it was saved',
  [dressing('fence', 'remarks', 'bom'), word],
  (forms, text) => {
    const { recipes } = recipesFor(
      dressed(`X = ${text}\ntest: build\n\trun $(X)\nbuild:\n\t@cc\nother:\n\trm\n`, forms),
      ['test'],
    );
    expect(recipes.filter(Boolean)).toEqual([`run ${text}`, 'cc']);
  },
  30,
);

holds(
  "a repro's ordinary failure is never put down to the repro",
  [awkward, word],
  (output, path) => {
    expect(
      whyBroken({ repro: 'node a.js', exitCode: 1, output, isInTree: amongPaths([path], '/code') }),
    ).toBeUndefined();
  },
  50,
);
