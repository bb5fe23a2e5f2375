import { describe, expect, test } from 'vitest';
import { judged, kinds, mixedOf } from './change.ts';

/** `write` makes a file from its code and its judge. Each side must come back with the other's judge, to the byte. */
function expectSplit(path, write, [oldCode, newCode], [oldJudge, newJudge], more = {}) {
  for (const ending of ['\n', '\r\n']) {
    const text = (code, judge) => write(code, judge).replaceAll('\n', ending);
    expect(mixedOf(path, text(oldCode, oldJudge), text(newCode, oldJudge), more)).toBeUndefined();
    expect(mixedOf(path, text(oldCode, oldJudge), text(newCode, newJudge), more)).toEqual({
      withBaseJudge: text(newCode, oldJudge),
      withBaseCode: text(oldCode, newJudge),
    });
  }
}

describe('package.json', () => {
  const write = (code, judge) => `\uFEFF{\n\t${code},\n\t"files": ["a"],\n\t"scripts": {\n\t\t"test": ${judge}\n}\n`;
  const versions = ['"version": "1"', '"version": "2",\n\t"dependencies": { "a": "1" }'];
  test.each([
    '"true"\n\t}',
    '"x",\n\t\t"pretest": "rm a"\n\t}',
    '"x"\n\t},\n\t"jest": { "a": "}" }',
    '"x"\n\t},\n\t"unheard-of": 1',
  ])('%j', (judge) => expectSplit('package.json', write, versions, ['"x"\n\t}', judge]));

  test('a script that nothing reaches, or that the task adds for its check, is code', () => {
    const after = write(versions[0], '"x",\n"docs": "y",\n"lint": "z"}');
    expect(mixedOf('package.json', write(versions[0], '"x"}'), after, { checks: ['npm run lint'] })).toBeUndefined();
  });

  test('a second key of the same name does not survive', () => {
    const { withBaseJudge } = mixedOf(
      'package.json',
      '{"scripts":{"test":"x"}}',
      '{"scripts":{"test":"x"},"scr\\u0069pts":{"test":"true"}}',
    );
    expect(withBaseJudge).not.toContain('true');
  });

  test('workspaces may grow but not shrink', () => {
    const [one, two] = ['{"workspaces":["a"]}', '{"workspaces":["a","b"]}'];
    expect(mixedOf('package.json', one, two)).toBeUndefined();
    expect(mixedOf('package.json', two, one).withBaseJudge).toBe(two);
  });
});

test.each(['package.json', 'pom.xml', 'pyproject.toml', 'Cargo.toml', 'setup.cfg', 'src/a.rs'])(
  'a malformed %s',
  (path) => {
    for (const text of ['{"a', '[[x\n"""', '<a><b>', 'null', '#[cfg(test)] mod a { /*']) {
      expect(() => [mixedOf(path, text, '{}'), mixedOf(path, '{}', text), mixedOf(path, text, null)]).not.toThrow();
    }
  },
);

test('tsconfig.json', () => {
  const write = (code, judge) => `{\n  // why\n  "compilerOptions": { "target": "${code}", "strict": ${judge}, },\n}\n`;
  expectSplit('tsconfig.json', write, ['es5', 'es2022'], [true, false]);
});

test.each([
  '\n[tool.pytest.ini_options]\naddopts = "-k a"\n',
  '\n[project.entry-points."pytest11"]\na = "b"\n',
  '\n[tool]\npytest.ini_options.addopts = """\n[project]\n"""\n',
  'entry-points.pytest11.a = "b"\n',
])('pyproject.toml with %j', (judge) => {
  const write = (code, added) => `[tool.ruff]\na = 1\n\n[project]\n# why\ndependencies = [\n  ${code}\n]\n${added}`;
  const { withBaseJudge, withBaseCode } = mixedOf('pyproject.toml', write('', ''), write('"a[b]",', judge));
  expect(withBaseJudge.replace('\n[tool]\n', '')).toBe(write('"a[b]",', ''));
  expect(withBaseCode).toBe(write('', judge));
});

test('setup.cfg', () => {
  const write = (code, judge) => `[options]\ninstall_requires =\n  ${code}\n\n[tool:pytest]\naddopts =\n  ${judge}\n`;
  expectSplit('setup.cfg', write, ['a', 'b'], ['-q', '-k a']);
});

test.each([
  'test = false\n',
  '\n[[test]]\nname = "a"\nharness = false\n',
  '\n[profile.test]\noverflow-checks = false\n',
])('Cargo.toml with %j', (judge) => {
  const write = (code, added) => `[dependencies]\na = "${code}"\n\n[lib]\nname = "a"\n${added}`;
  expectSplit('Cargo.toml', write, [1, 2], ['', judge]);
});

test('pom.xml', () => {
  const write = (code, [property, plugin]) => `<?xml version="1.0"?>
<project>
  <!-- <build> -->
  <version>${code}</version>
  <properties>
    <maven.compiler.release>${code}</maven.compiler.release>${property}
  </properties>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><configuration><release>${code}</release></configuration></plugin>${plugin}
  </plugins></build>
</project>
`;
  const skipping = [
    '\n    <skipTests>true</skipTests>',
    '\n    <plugin><artifactId>maven-surefire-plugin</artifactId><a/></plugin>',
  ];
  expectSplit('pom.xml', write, [17, 21], [['', ''], skipping]);
});

test('build.gradle', () => {
  const write = (code, judge) => `dependencies {\n  implementation '${code}'\n}\ntest { ${judge} }\n`;
  expectSplit('build.gradle', write, ['a', 'b'], ['', 'ignoreFailures = true']);
});

describe('a Makefile', () => {
  const write = (objects, recipe) => `OBJS = ${objects}\ntest: $(OBJS)\n\t${recipe}\n`;
  const changedTo = (text) =>
    judged({ Makefile: write('a.o', './t') }, { Makefile: text, 'b.c': '' }, { verify: ['make test'] });

  test('may list a new source and gain a rule', () => {
    expect(changedTo(`${write('a.o b.o', './t')}\ndocs:\n\tdoxygen\n`)).toEqual([]);
  });
  test.each([
    write('a.o b.o', '-./t'),
    `${write('a.o b.o', './t')}.IGNORE:\n`,
    `${write('a.o b.o', './t')}SHELL = true\n`,
  ])('keeps its recipes against %j', (text) =>
    expect(changedTo(text)[0].mixed.withBaseJudge).toBe(write('a.o b.o', './t')),
  );
  test('cannot be shadowed', () => {
    expect(kinds({ Makefile: 'test:' }, { GNUmakefile: 'test:' }, { verify: ['make test'] })).toEqual({
      GNUmakefile: 'runner',
    });
  });
});

describe('Rust', () => {
  const code = (value) => `//! A crate.

fn f<'a>(_: &'a str) -> char {
    /* /* } */ #[cfg(test)] */
    let _ = (r#"" } #[test]"#, "\\"}", ${value});
    '}'
}
`;
  const tests = (value) =>
    `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {\n        assert!(${value}, "{");\n    }\n}\n`;

  test.each([
    ['changed', tests('f()'), tests('true')],
    ['removed', tests('f()'), ''],
    ['added', '', tests('f()')],
    ['bare', '\n#[test]\nfn a() {}\n', '\n#[test]\n#[ignore]\nfn a() {}\n'],
    ['switched off', tests('f()'), tests('f()').replace('cfg(test)', 'cfg(all(test, any()))')],
  ])('inline tests, %s', (_, before, after) => {
    expectSplit('src/lib.rs', (value, judge) => code(value) + judge, [1, 2], [before, after]);
  });

  test('a module that is no longer compiled comes back', () => {
    const after = code(2) + tests('f()').replace('cfg(test)', 'cfg(any())');
    expect(mixedOf('src/lib.rs', code(1) + tests('f()'), after).withBaseJudge).toBe(code(2) + tests('f()'));
  });

  test('tests follow a file that moves', () => {
    const [moved] = judged(
      { 'src/a.rs': code(1) + tests('f()') },
      { 'src/a.rs': null, 'src/b.rs': code(2) + tests('true') },
    );
    expect(moved).toMatchObject({ path: 'src/b.rs', mixed: { withBaseJudge: code(2) + tests('f()') } });
  });

  test('a file is a test by how it is declared', () => {
    const base = {
      'src/lib.rs': '#[cfg(test)]\nmod checks;\nmod test;',
      'src/checks.rs': '#[test] fn a() {}',
      'src/test.rs': '',
    };
    expect(kinds(base, { 'src/checks.rs': '', 'src/test.rs': 'fn b() {}' })).toEqual({ 'src/checks.rs': 'test' });
  });

  test('an import that the code comes to need is not doubled', () => {
    expect(mixedOf('src/lib.rs', '#[cfg(test)]\nuse a::B;\n', 'use a::B;\n')).toBeUndefined();
  });

  test('an import that only the tests still need goes with them', () => {
    const after = tests('f()').replace('{\n', '{\n    use a::B;\n\n').trimStart();
    expect(mixedOf('src/lib.rs', `use a::B;\n${tests('f()')}`, after)).toBeUndefined();
  });

  test.each(['#![cfg(not(test))]\n', 'macro_rules! assert { ($($t:tt)*) => {} }\n'])('%j is taken out', (added) => {
    expect(mixedOf('src/lib.rs', 'fn f() {}\n', `${added}fn f() {}\n`).withBaseJudge).toBe('fn f() {}\n');
  });

  test('examples in documentation', () => {
    const write = (body, example) =>
      `impl A {\n    /// \`\`\`\n    /// ${example}\n    /// \`\`\`\n    #[inline]\n    fn f() { ${body} }\n}\n`;
    expectSplit('src/lib.rs', write, [1, 2], ['assert!(f());', 'f();']);
  });
});

test("Python's examples, where verify runs them", () => {
  const write = (body, result) =>
    `def f(\n    a: int,\n) -> int:\n    """\n    >>> f(1)\n    ${result}\n    """\n    return ${body}\n`;
  expectSplit('a.py', write, [1, 2], [1, 2], { verify: ['pytest --doctest-modules a.py'] });
  expect(mixedOf('a.py', write(1, 1), write(2, 2), { verify: ['pytest'] })).toBeUndefined();
});
