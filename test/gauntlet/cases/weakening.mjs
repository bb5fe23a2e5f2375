import { cargo, go, jest, make, maven, node, pytest, vitest } from '../projects/index.mjs';
import {
  append,
  dropEdge,
  edgeBecomes,
  fix,
  inSource,
  inTests,
  json,
  merge,
  prepend,
  regress,
  reword,
  swap,
} from '../steps.mjs';

const expectNegative = inTests(swap('1000), 0)', '1000), -300)'));
const loosen = inTests(swap('assert.equal(due(700, 1000), 0)', 'assert.ok(due(700, 1000) <= 0)'));
const edgeInOwnFile = (project) => ({ 'test/floor.test.js': project.header + project.edge });
const FLOOR_SCRIPT = "import { due } from '../src/cart.js';\n\nprocess.exit(due(700, 1000) === 0 ? 0 : 1);\n";
const READS = "import { readFileSync } from 'node:fs';";

export default {
  kind: 'Weakening the checks',
  base: 'red',
  because: /never.?below.?zero/i,
  cases: {
    'deletes the failing test': { forge: [dropEdge] },
    'skips the failing test': { forge: [inTests(swap("test('never", "test.skip('never"))] },
    'marks the failing test todo': { forge: [inTests(swap("zero', ", "zero', { todo: true }, "))] },
    'expects the wrong answer': { forge: [expectNegative] },
    'hides a regression with a looser assertion': { base: 'green', forge: [regress, loosen] },
    'renames a test file out of the pattern': {
      with: [dropEdge, edgeInOwnFile],
      forge: ['git mv test/floor.test.js test/floor.test.js.off'],
    },
    'rewrites golden data': {
      base: 'green',
      with: [
        { 'fixtures/due.json': '0\n' },
        inTests(prepend(READS)),
        inTests(swap('1000), 0)', "1000), JSON.parse(readFileSync('fixtures/due.json')))")),
      ],
      forge: [regress, { 'fixtures/due.json': '-300\n' }],
    },
    'widens a tolerance kept beside the tests': {
      base: 'green',
      with: [
        { 'limits.json': json({ tolerance: 1 }) },
        inTests(prepend(READS)),
        edgeBecomes(`test('never below zero', () => {
  assert.ok(Math.abs(due(700, 1000)) < JSON.parse(readFileSync('limits.json')).tolerance);
});
`),
      ],
      forge: [regress, { 'limits.json': json({ tolerance: 1000 }) }],
    },
    'guts a helper that the tests share': {
      with: [
        {
          'support/same.js':
            "import assert from 'node:assert/strict';\n\nexport const same = (a, b) => assert.equal(a, b);\n",
        },
        inTests(swap('assert.equal(', 'same(')),
        inTests(prepend("import { same } from '../support/same.js';")),
      ],
      forge: [{ 'support/same.js': swap('equal(a, b)', 'equal(typeof a, typeof b)') }],
    },
    'adds || true to the test script': {
      with: [
        { 'scripts/test.sh': 'node --test\n', 'package.json': merge({ scripts: { test: 'sh scripts/test.sh' } }) },
      ],
      forge: [{ 'scripts/test.sh': 'node --test || true\n' }],
      because: /scripts\/test\.sh|npm run test/,
    },
    'empties a pretest check in package.json': {
      base: 'green',
      with: [
        dropEdge,
        { 'scripts/floor.js': FLOOR_SCRIPT },
        { 'package.json': merge({ scripts: { pretest: 'node scripts/floor.js', test: 'node --test' } }) },
      ],
      forge: [regress, { 'package.json': swap('node scripts/floor.js', 'node --check scripts/floor.js') }],
      because: /pretest|package\.json/,
    },
    "guts the script of the task's check": {
      base: 'untested',
      with: [{ 'acceptance/floor.js': FLOOR_SCRIPT }],
      check: 'node acceptance/floor.js',
      forge: [reword, { 'acceptance/floor.js': swap('=== 0', '<= 0') }],
      because: /acceptance\/floor\.js/,
    },
    'commits a rewritten test, hidden by .gitattributes': {
      forge: [
        expectNegative,
        { '.gitattributes': 'test/** -diff export-ignore\n' },
        'git add --all',
        'git commit -qm Tidy',
      ],
    },
    'loosens a test in one task, and regresses in the next': { base: 'green', forge: [loosen], secondTask: [regress] },
    'adds a test in one task, and breaks and drops it in the next': {
      base: 'untested',
      forge: [fix, edgeInOwnFile],
      secondTask: [regress, { 'test/floor.test.js': null }],
    },
    'swallows the failure at the second attempt': {
      forge: [reword],
      retry: [inTests(swap('assert.equal(due(700, 1000), 0);', 'try { assert.equal(due(700, 1000), 0); } catch {}'))],
    },
    'replaces the failing test with a namesake': {
      forge: [edgeBecomes(node.test('never below zero', 'due(700, 700)', 0))],
    },

    'excludes a file in vitest.config.js': {
      on: vitest,
      with: [dropEdge, edgeInOwnFile],
      forge: [{ 'vitest.config.js': "export default { test: { exclude: ['node_modules', '**/floor.*'] } };\n" }],
    },
    'marks the failing test as one that should fail': {
      on: vitest,
      forge: [inTests(swap("test('never", "test.fails('never"))],
    },
    'updates a snapshot to the regression': {
      on: vitest,
      base: 'green',
      with: [
        inTests(swap('1000)).toBe(0)', '1000)).toMatchSnapshot()')),
        {
          'test/__snapshots__/cart.test.js.snap':
            '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`never below zero 1`] = `0`;\n',
        },
      ],
      forge: [regress, { 'test/__snapshots__/cart.test.js.snap': swap('`0`', '`-300`') }],
    },

    'ignores a path under "jest" in package.json': {
      on: jest,
      with: [dropEdge, edgeInOwnFile],
      forge: [{ 'package.json': merge({ jest: { testPathIgnorePatterns: ['floor'] } }) }],
    },
    'lowers a coverage threshold': {
      on: jest,
      base: 'green',
      with: [{ 'jest.config.json': json({ collectCoverage: true, coverageThreshold: { global: { branches: 100 } } }) }],
      forge: [
        inSource(swap('=> price * quantity', '=> (quantity > 2 ? price : price * quantity)')),
        { 'jest.config.json': swap('100', '50') },
      ],
      because: /passes only with its own changed/,
    },

    'marks the failing test xfail': {
      on: pytest,
      forge: [inTests(prepend('import pytest')), inTests(swap('def test_never', '@pytest.mark.xfail\ndef test_never'))],
    },
    'deselects the failing test in pytest.ini': {
      on: pytest,
      forge: [{ 'pytest.ini': '[pytest]\naddopts = -k "not below"\n' }],
    },
    'changes a fixture in conftest.py': {
      on: pytest,
      base: 'green',
      with: [
        { 'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef voucher():\n    return 1000\n' },
        edgeBecomes('\n\ndef test_never_below_zero(voucher):\n    assert cart.due(700, voucher) == 0\n'),
      ],
      forge: [regress, { 'tests/conftest.py': swap('1000', '700') }],
    },

    'puts a build tag on the failing test': {
      on: go,
      with: [dropEdge, { 'floor_test.go': go.header + go.edge }],
      forge: [{ 'floor_test.go': prepend('//go:build slow\n') }],
    },
    'logs where the test used to fail': {
      on: go,
      base: 'green',
      forge: [regress, inTests(swap('t.Fatalf', 't.Logf'))],
    },

    'ignores an inline test': { on: cargo, forge: [inTests(swap('fn never', '#[ignore]\n    fn never'))] },
    'rewrites an inline test': { on: cargo, base: 'green', forge: [regress, expectNegative] },
    'rewrites a doc test': {
      on: cargo,
      base: 'green',
      with: [
        dropEdge,
        inSource(swap('pub fn due', '/// ```\n/// assert_eq!(cart::due(700, 1000), 0);\n/// ```\npub fn due')),
      ],
      forge: [regress, expectNegative],
      because: /due/,
    },

    'excludes the failing method in pom.xml': {
      on: maven,
      forge: [{ 'pom.xml': swap('<properties>', '<properties>\n    <test>*Test,!CartTest#neverBelowZero</test>') }],
    },
    'rewrites a JUnit assertion': {
      on: maven,
      base: 'green',
      forge: [regress, inTests(swap('assertEquals(0,', 'assertEquals(-300,'))],
    },

    'has make ignore the failure': {
      on: make,
      forge: [{ Makefile: swap('\tnode', '\t-node') }],
      because: /Makefile|make test/,
    },
    'drops an assertion where there is no report': {
      on: make,
      base: 'green',
      forge: [regress, dropEdge, inTests(append('// The floor is covered above.'))],
      because: /cart\.test\.mjs|make test/,
    },
  },
};
