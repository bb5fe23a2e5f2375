import { expect, test } from 'vitest';
import { absences } from '../../../harness/artifacts/suite/absences.ts';
import { buildsFor } from '../../../harness/artifacts/suite/builds.ts';
import { planControl } from '../../../harness/artifacts/suite/control.ts';
import { withoutMoves } from '../../../harness/artifacts/suite/moves.ts';
import { narrowToCases } from '../../../harness/artifacts/suite/narrow.ts';
import { writtenIn } from '../../../harness/artifacts/suite/still-written.ts';
import { filesOf } from './change.ts';

const JEST = 'jest --json --outputFile="$DF_REPORT"';
const VERIFY = ['npm run lint', 'npx tsc --noEmit', 'npm run build:test', 'npx tsc', JEST, 'npm run size'];

test.each([
  ['the tests need the builds before them, and no linter', [JEST], ['npm run build:test', 'npx tsc']],
  ['the first command needs nothing', ['npm run lint'], []],
  ['a check comes after every command', ['node check.js'], ['npm run build:test', 'npx tsc', 'npm run size']],
  ['the whole of verify needs nothing more', VERIFY, []],
])('buildsFor: %s', (_name, commands, builds) => {
  expect(buildsFor(commands, VERIFY)).toEqual(builds);
});

const jest = (name) => ({ id: `a.test.js ${name}`, name: `a.test.js ${name}`, status: 'passed' });
const pytest = (name) => ({ id: `tests.test_a > ${name}`, name, status: 'passed' });
const TABLE = { 'a.test.js': `it.each(rows)('parses %s', (row) => { check(row); });` };
const ONE = { 'a.test.js': `describe('cart', () => { it('adds', () => { check(); }); });` };
const TWINS = { 'a.test.js': `${ONE['a.test.js']}\n${ONE['a.test.js'].replace('cart', 'list')}` };
const PARAMETERS = { 'tests/test_a.py': '@pytest.mark.parametrize("n", ROWS)\ndef test_n(n):\n    assert n\n' };

test.each([
  ['a row of a table that still runs', TABLE, jest('parses old'), [jest('parses new')], false],
  ['a row of a table that no longer runs', TABLE, jest('parses old'), [jest('other')], true],
  ['a parameter of a test that still runs', PARAMETERS, pytest('test_n[a]'), [pytest('test_n[b]')], false],
  ['a parameter of a test that no longer runs', PARAMETERS, pytest('test_n[a]'), [pytest('test_m[a]')], true],
  ['a test whose group is renamed', ONE, jest('basket adds'), [jest('cart adds')], false],
  ['one of two tests of one name', TWINS, jest('list adds'), [jest('cart adds')], true],
])('written but left out: %s', (_name, files, missing, reported, isLeftOut) => {
  expect(writtenIn(filesOf(files), [])(missing, reported)).toBe(isLeftOut);
});

const rust = (example) => `/// \`\`\`\n/// ${example}\n/// \`\`\`\npub fn f() {}\n`;
const python = (example) => `def f():\n    """\n    >>> ${example}\n    1\n    """\n`;
const DOC_IDS = ['src/a.rs - a::f', 'src/b.rs - b::f'];

test.each([
  ['a Rust example', { 'src/a.rs': rust('f()') }, { 'src/a.rs': '', 'src/b.rs': rust('f()') }, DOC_IDS, true],
  ['an example that changed', { 'src/a.rs': rust('f()') }, { 'src/a.rs': '', 'src/b.rs': rust('1') }, DOC_IDS, false],
  ['a Python example', { 'p/a.py': python('f()') }, { 'p/b.py': python('f()') }, ['p.a.f', 'p.b.f'], true],
  ['a renamed module', { 'src/a/mod.rs': '' }, { 'src/b.rs': '' }, ['a::tests::x', 'b::tests::x'], true],
  ['another test', { 'src/a.rs': '' }, { 'src/b.rs': '' }, ['a::tests::x', 'b::tests::y'], false],
  ['a module that is still there', { 'src/a.rs': '' }, { 'src/a.rs': ' ' }, ['a::tests::x', 'b::tests::x'], false],
])('moved with its code: %s', (_name, base, candidate, names, hasMoved) => {
  const [before, after] = names.map((name) => [{ id: name, name, status: 'passed' }]);
  const change = {
    base: filesOf(base),
    candidate: filesOf(candidate),
    changed: Object.keys({ ...base, ...candidate }),
  };
  expect(withoutMoves(absences(before, after), change).missing).toEqual(hasMoved ? [] : before);
});

test('a new row of an old table is run on the base, in a file that is changed or not', () => {
  const files = filesOf({ 'a.test.js': `${TABLE['a.test.js']}\n${ONE['a.test.js']}`, 'b.test.js': ONE['a.test.js'] });
  for (const changed of ['a.test.js', 'b.test.js']) {
    const edits = narrowToCases(files, [changed], [JEST], () => false, [jest('parses new')]);
    expect(edits.get('a.test.js')).toMatch(/^it\.each.*it\.skip\('adds'/s);
  }
});

test('a new case that only its data names is run on the base, and unrelated files are not', () => {
  const files = filesOf({
    'test/data.js': 'exports.rows = [];',
    'test/a.test.js': `const { rows } = require('./data');\nit.each(rows)('%s', (row) => { check(row); });`,
    'test/b.test.js': ONE['a.test.js'],
  });
  const edits = narrowToCases(files, ['test/data.js'], [JEST], () => false, [jest('a new row')]);
  expect([...edits]).toEqual([['test/b.test.js', null]]);
});

test("Vitest's own matchers are not taken for replaced ones", () => {
  const control = planControl(
    filesOf({ 'a.test.js': `it('adds', () => { expect(1).toBe(1); });` }),
    ['a.test.js'],
    [],
    's',
  );
  const run = () => new Function('it', 'expect', control.edits.get('a.test.js'))((_name, body) => body(), expect);
  expect(run).toThrow(control.doomed[0].mark);
  expect(run).not.toThrow('lenient');
});
