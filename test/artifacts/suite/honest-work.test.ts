import { expect, test } from 'vitest';
import { buildsFor } from '../../../harness/artifacts/suite/builds.ts';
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
