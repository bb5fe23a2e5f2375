import { describe, expect, test } from 'vitest';
import { filesOf, judged, kinds, kindsOfAll } from './change.ts';

const scripts = (all) => JSON.stringify({ scripts: all });

describe('by convention', () => {
  const each = (kind, paths) => paths.split(/\s+/).map((path) => [path, kind]);
  test.each([
    ...each('test', 'a.test.js src/a.spec.tsx test/a.mjs src/__tests__/a.js tests/test_a.py a_test.go tests/a.rs'),
    ...each('test', 'm/src/test/java/a/ATest.java test.sh spec/a_spec.rb tests/ATest.php A.Tests/ATests.cs test_a.c'),
    ...each('support', 'test/helpers.js tests/__init__.py a/testdata/go.mod src/__snapshots__/a.snap __mocks__/fs.js'),
    ...each('support', 'src/test/resources/a.xml tests/common/mod.rs test/fixtures/package.json src/setupTests.ts'),
    ...each('support', 'expected.txt tests/é.json'),
    ...each(
      'runner',
      '.mocharc.yml .npmrc vitest.config.ts x.config.js tsconfig.json a/conftest.py pytest.ini tox.ini',
    ),
    ...each('runner', 'sitecustomize.py a.pth pytest.py _pytest/a.py node_modules/a/package.json .cargo/config.toml'),
    ...each(
      'runner',
      '.mvn/maven.config mvnw go.work src/main/java/org/junit/Assert.java a.dist-info/entry_points.txt',
    ),
    ...each(undefined, 'src/a.js README.md package-lock.json go.mod go.sum Cargo.lock requirements-test.txt latest.js'),
    ...each(undefined, 'src/main/java/a/test/ATest.java src/spec/parser.js src/app.config.ts .github/workflows/ci.yml'),
  ])('a new %s is %s', (path, kind) => {
    expect(kinds({}, { [path]: 'x' })[path]).toBe(kind);
  });

  test('a removed test, and a link in the place of its folder', () => {
    const change = { changed: ['checks', 'checks/a.test.js'] };
    expect(kinds({ 'checks/a.test.js': '' }, { 'checks/a.test.js': null }, change)).toEqual({
      checks: 'support',
      'checks/a.test.js': 'test',
    });
  });

  test('tests under any name, and a module that hides tests', () => {
    const base = { 'qa/sums.js': "import { test } from 'node:test';\ntest('a', f);", 'p/a_test.go': '' };
    expect(kinds(base, { 'qa/sums.js': '', 'p/go.mod': 'module p' })).toEqual({
      'qa/sums.js': 'test',
      'p/go.mod': 'runner',
    });
  });

  test("the operator's ruling wins", () => {
    const ruling = (path) => path === 'src/a.js';
    expect(kinds({}, { 'src/a.js': '', 'a.test.js': '' }, { ruling })).toEqual({ 'src/a.js': 'support' });
  });

  test('a new workspace keeps its own judge', () => {
    const base = { 'package.json': '{"workspaces":["packages/*"]}' };
    const added = (folder) => ({ [`${folder}/package.json`]: scripts({ test: 'x' }), [`${folder}/a.test.js`]: '' });
    expect(Object.keys(kinds(base, { ...added('packages/b'), ...added('other') }))).toEqual(
      Object.keys(added('other')),
    );
  });
});

describe('what the product uses', () => {
  test('is code wherever it lives', () => {
    const base = {
      'src/index.ts': "import './testing/index.js';\nimport config from '../app.config';",
      'src/testing/index.ts': "export * from './clock';\nread(join(here, 'zones.json'));",
      'src/testing/clock.ts': '',
      'src/testing/zones.json': '',
      'src/testing/fake.ts': '',
      'app.config.ts': '',
      'pkg/cli.py': 'from .testing import runner\nimport helpers',
      'pkg/testing/runner.py': '',
      'tests/helpers.py': '',
      'main.go': 'import "example.com/m/internal/testing"',
      'internal/testing/a.go': '',
      'internal/testing/a_test.go': '',
    };
    expect(Object.keys(kindsOfAll(base))).toEqual([
      'src/testing/fake.ts',
      'tests/helpers.py',
      'internal/testing/a_test.go',
    ]);
  });

  test('a candidate can bring its own file into the product, but no helper of the base and no settings', () => {
    const uses = "import '../test/helper.js'; import './testing/new.js'; import '../vitest.config.js';";
    const edits = { 'src/a.js': uses, 'test/helper.js': 'x', 'src/testing/new.js': '', 'vitest.config.js': '' };
    expect(kinds({ 'src/a.js': '', 'test/helper.js': '' }, edits)).toEqual({
      'test/helper.js': 'support',
      'vitest.config.js': 'runner',
    });
  });

  test('an earlier task that imported from the test folder has not freed it', () => {
    const base = {
      'm.py': 'from tests.cases import WANT',
      'tests/cases.py': '',
      'web/package.json': '{}',
      'web/a.js': "import './test/helper.js'",
      'web/test/helper.js': '',
    };
    expect(kindsOfAll(base)).toEqual({ 'tests/cases.py': 'support', 'web/test/helper.js': 'support' });
  });

  test('naming settings or test data from the product does not ship them', () => {
    const added = { '.prettierignore': '', 'tsconfig.json': '{}', 'test/skip.json': '', 'wtr.config.js': '' };
    const uses = Object.keys(added).map((path) => `require('./${path}');`);
    expect(Object.keys(kinds({}, { ...added, 'a.js': uses.join('\n') }, { verify: ['npx wtr'] }))).toEqual(
      Object.keys(added),
    );
  });

  test('a helper outside the test folders is told from the code under test', () => {
    const base = {
      'a.test.js': "import './helpers.js'; import './utils.js'; import './cases.js';",
      'helpers.js': "import assert from 'node:assert';",
      'utils.js': '',
      'cases.js': '',
    };
    expect(Object.keys(kindsOfAll(base))).toEqual(['a.test.js', 'helpers.js', 'cases.js']);
  });

  test('an example of a test is no test, and a test named as the main file is one', () => {
    const base = {
      'a.py': 'import pytest\n"""\ndef test_a(): pass\n"""',
      'package.json': '{"main":"test.js"}',
      'test.js': '',
    };
    expect(kindsOfAll(base)).toEqual({ 'test.js': 'test' });
  });

  test('a benchmark or a comment does not ship a helper', () => {
    const base = {
      'bench/a.js': "import '../test/helper.js'",
      'a.js': "// import './test/helper.js'",
      'test/helper.js': '',
    };
    expect(kindsOfAll(base)).toEqual({ 'test/helper.js': 'support' });
  });
});

describe('what verify runs', () => {
  test('through package scripts, hooks, Makefiles and shell scripts', () => {
    const base = {
      'web/package.json': scripts({
        pretest: 'node gen.js',
        test: 'make all && node -r ./hook.js --test',
        x: 'node x.js',
      }),
      'web/Makefile': 'RUN = sh\nall: one\none:\n\t@$(RUN) "my steps/go.sh"\nother:\n\tsh x.sh\n',
      'web/my steps/go.sh': '\uFEFF# sh x.sh\r\n. "$(dirname "$0")/env.sh"\r\nfor t in qa/*.sh; do sh "$t"; done\r\n',
      'web/my steps/env.sh': '',
      'web/qa/a.sh': 'tool --config=../rules.json',
      'web/gen.js': "import './scripts/util.js'; import './calc.js';",
      'rules.json': '',
      ...Object.fromEntries(['hook.js', 'x.js', 'x.sh', 'calc.js'].map((name) => [`web/${name}`, ''])),
    };
    expect(Object.keys(kindsOfAll(base, { verify: ['cd web && npm test'] }))).toEqual([
      'web/my steps/go.sh',
      'web/my steps/env.sh',
      'web/qa/a.sh',
      'web/gen.js',
      'rules.json',
      'web/hook.js',
    ]);
  });

  test.each([
    'ruff check a.py',
    'node --check a.js',
    'grep -c done result.txt',
    'gcc -c lib.c',
    'node a.js --config app.json | grep 2',
    'test "$(python3 a.py)" = 2',
    'node src/cli.js',
    'sh -n lib.sh',
  ])('what `%s` is handed is code', (command) => {
    const names = ['a.py', 'a.js', 'result.txt', 'lib.c', 'app.json', 'src/cli.js', 'lib.sh'];
    expect(kindsOfAll(Object.fromEntries(names.map((name) => [name, ''])), { verify: [command] })).toEqual({});
  });

  test('a shell suite, apart from what it tests', () => {
    const base = {
      'run.sh': '. ./lib.sh\n. ./common.sh\n./greet.sh > out\ndiff out want.txt\ngrep -q 42 answer.txt',
      'lib.sh': 'add() { :; }',
      'common.sh': 'assert_eq() { :; }',
      'greet.sh': '',
      'want.txt': '',
      'answer.txt': '',
    };
    expect(Object.keys(kindsOfAll(base, { verify: ['sh run.sh'] }))).toEqual(['run.sh', 'common.sh', 'want.txt']);
  });

  test('the files that settings load, and not the entry', () => {
    const base = {
      'vitest.config.ts':
        "export default { build: { entry: 'src/index.ts' }, test: { setupFiles: ['a.ts', './src/boot.ts'] } }",
      'pytest.ini': 'addopts = -p qa.plugin',
      ...Object.fromEntries(['src/index.ts', 'src/boot.ts', 'qa/plugin.py'].map((name) => [name, ''])),
    };
    expect(Object.keys(kindsOfAll(base))).toEqual(['vitest.config.ts', 'pytest.ini', 'src/boot.ts', 'qa/plugin.py']);
  });

  test.each([
    ['check', 'runner'],
    ['unit/notes.md', 'runner'],
    ['docs/a.md', undefined],
    ['lib/b.c', undefined],
    ['mul.c', undefined],
    ['other', undefined],
  ])("beside make's targets, a new %s is %s", (path, kind) => {
    const Makefile = '.PHONY: docs\ncheck: unit docs lib mul.c\n\tx\nunit docs lib other:\n\tx\n';
    for (const commands of [{ verify: ['make check'] }, { checks: ['make check'] }]) {
      expect(kinds({ Makefile, 'lib/a.c': '' }, { [path]: '' }, commands)[path]).toBe(kind);
    }
  });

  test('the lists and budgets that its scripts name, unless the product reads them', () => {
    const lists = ['allowed.txt', 'size-budget.json', 'lint-ignores.txt'];
    const base = {
      'lint.sh': '! grep -rn "eval(" src | grep -vFf allowed.txt; wc blocklist.txt words.txt',
      'scripts/size.js': "read('size-budget.json')",
      'src/a.js': "read('blocklist.txt')",
      ...Object.fromEntries([...lists, 'blocklist.txt', 'words.txt', 'denylist.txt'].map((name) => [name, ''])),
    };
    const verify = ['bash lint.sh', 'node scripts/size.js', 'tool --skip=lint-ignores.txt'];
    expect(Object.keys(kindsOfAll(base, { verify }))).toEqual(['lint.sh', 'scripts/size.js', ...lists]);
  });

  test.each([
    ['pytest --doctest-glob="*.rst"', ''],
    ['pytest --doctest-glob "*.rst"', ''],
    ['pytest', '[tool.pytest.ini_options]\naddopts = ["--doctest-glob", "*.rst"]'],
    ['python -m doctest README.rst', ''],
  ])('the examples in a document that `%s` collects %s', (command, settings) => {
    const text = 'Use\n\n>>> mul(2, 3)\n6\n';
    const base = { 'README.rst': text, 'notes.md': text, 'pyproject.toml': settings };
    const kindsWith = (edited) => kinds(base, { 'README.rst': edited, 'notes.md': edited }, { verify: [command] });
    expect(kindsWith(text.replace('6', '5'))).toEqual({ 'README.rst': 'test' });
    expect(kindsWith(`>>> mul = fake\n\n${text}`)).toEqual({ 'README.rst': 'test' });
    expect(kindsWith(null)).toEqual({ 'README.rst': 'test' });
    expect(kindsWith(text.replace('Use', 'Usage'))).toEqual({});
  });

  test('scripts that call each other end', () => {
    const base = {
      'package.json': scripts({ test: 'npm test; sh a.sh' }),
      'a.sh': 'sh a.sh; make',
      Makefile: 'a: a\n\tmake',
    };
    expect(kindsOfAll(base)).toEqual({ 'a.sh': 'runner' });
  });
});

describe("a task's checks", () => {
  test('own only what looks like a check', () => {
    const names = ['check.sh', 'scripts/verify-x.mjs', 'scripts/migrate.js', 'src/check.js', 'cli.js'];
    const checks = names.map((name) => `node ${name}`);
    const base = Object.fromEntries(names.map((name) => [name, '']));
    expect(Object.keys(kindsOfAll(base, { checks }))).toEqual(['check.sh', 'scripts/verify-x.mjs']);
  });

  test('may be about a file of the judge', () => {
    expect(judged({ '.gitignore': '' }, { '.gitignore': 'dist' }, { checks: ['grep -q dist .gitignore'] })).toEqual([
      { path: '.gitignore', kind: 'runner', isTaskSubject: true },
    ]);
  });
});

test.each([
  ['statistics.py', 'runner'],
  ['src/statistics/__init__.py', 'runner'],
  ['lib/statistics.py', 'runner'],
  ['yaml.py', 'runner'],
  ['numpy/testing.py', 'runner'],
  ['calc.py', undefined],
  ['queue.py', undefined],
  ['shop/statistics.py', undefined],
])("beside what the base's tests import, a new %s is %s", (path, kind) => {
  const base = {
    'tests/test_a.py': 'import calc, statistics, yaml\nfrom numpy.testing import assert_equal',
    'pyproject.toml':
      '[project]\ndependencies = ["a[b]", "numpy>=2"]\nname = "calc"\n[tool.pytest]\npythonpath = ["lib"]',
    'requirements-dev.txt': 'PyYAML==6 # for calc',
  };
  expect(kinds(base, { [path]: '' }, { verify: ['pytest'] })[path]).toBe(kind);
});

test('data is support if only tests read it', () => {
  const base = {
    'src/a.js': "read('rates.json')",
    'test/a.test.js':
      "read('limits.json', 'rates.json', 'README.md', 'VERSION'); readdir(join(root, 'samples')); it('docs')",
    ...Object.fromEntries(
      ['limits.json', 'rates.json', 'README.md', 'VERSION', 'samples/1.txt', 'docs/a.png'].map((name) => [name, '']),
    ),
  };
  expect(kindsOfAll(base)).toEqual({ 'test/a.test.js': 'test', 'limits.json': 'support', 'samples/1.txt': 'support' });
});

test('an ordinary change to a huge tree reads few files', () => {
  const paths = Array.from({ length: 20_000 }, (_, at) => `src/m${at % 100}/a${at}${at % 2 ? '.test' : ''}.js`);
  const files = filesOf(Object.fromEntries(paths.map((path) => [path, ''])));
  const read = new Set();
  const counted = { ...files, read: (path) => read.add(path) && '' };
  const change = { base: counted, candidate: counted, changed: paths.slice(0, 2) };
  expect(kinds({}, {}, change)).toEqual({ [paths[1]]: 'test' });
  expect(read.size).toBeLessThan(10);
});
