import { expect, test } from 'vitest';
import { absences } from '../../../harness/artifacts/suite/absences.ts';
import { losesLines } from '../../../harness/artifacts/suite/loosening.ts';

const STATUS = { '!': 'failed', '~': 'skipped' };
const cases = (ids) => ids.map((id) => ({ id: id.replace(/^[!~]/, ''), name: id, status: STATUS[id[0]] ?? 'passed' }));

test.each([
  ['the same tests', ['a', 'b'], ['b', 'a'], {}],
  ['one gone and one new', ['a', 'b'], ['a', 'c'], { missing: ['b'], added: ['c'] }],
  ['one skipped now', ['a', '!b'], ['a', '~b'], { skipped: ['b'] }],
  ['one that the base skips too', ['~a', '~b'], ['~a'], {}],
  ['a name that holds a version', ['is 1.2.3'], ['is 1.3.0'], {}],
  ['a name that holds a temporary folder', ['reads /tmp/x-AbC/f'], ['reads /tmp/x-zYx/f'], {}],
  ['one of a numbered series', ['case 1', 'case 2'], ['case 1'], { missing: ['case 2'] }],
  ['a failing one, behind a sibling', ['!case 2'], ['case 3'], { missing: ['case 2'], added: ['case 3'] }],
])('absences: %s', (_name, before, after, expected) => {
  const found = Object.entries(absences(cases(before), cases(after))).filter(([, some]) => some.length > 0);
  expect(Object.fromEntries(found.map(([kind, some]) => [kind, some.map(({ id }) => id)]))).toEqual(expected);
});

test.each([
  ['an added line', { a: 'one\n' }, { a: 'one\ntwo\n' }, false],
  [
    'a wider import, with CRLF',
    { a: "import { x } from 'y';\none\n" },
    { a: "import { x, z } from 'y';\r\none\r\n" },
    false,
  ],
  ['a move between files', { a: 'one\ntwo' }, { a: 'one', b: '  two' }, false],
  ['an altered line', { a: 'equal(1)' }, { a: 'equal(2)' }, true],
  ['a removed file', { a: 'one' }, {}, true],
])('losesLines: %s', (_name, before, after, expected) => {
  const files = (texts) => ({ read: (path) => texts[path] ?? '' });
  expect(losesLines(files(before), files(after), ['a', 'b'])).toBe(expected);
});
