import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject } from '../support/project.ts';

const tap = (...lines) =>
  `printf '%s\\n' 1..${lines.length} ${lines.map((line) => `'${line}'`).join(' ')} >"$DF_REPORT"`;
const RED = `${tap('ok 1 - a', 'not ok 2 - b', 'ok 3 - c # SKIP')}; exit 1`;
const junit = (name, inner) =>
  `echo '<testsuite><testcase name="${name}">${inner}</testcase></testsuite>' >"$DF_REPORT/${name}.xml"`;

test.each([
  ['a green report', tap('ok 1'), [], true, [1, 1, 0, 0]],
  ['a red report', RED, [], false, [3, 1, 1, 1]],
  ['a known failure', RED, ['b'], true, [3, 1, 1, 1]],
  [
    'a known failure, and a runner that was killed',
    RED.replace('exit 1', () => 'kill -9 $$'),
    ['b'],
    false,
    [3, 1, 1, 1],
  ],
  ['a red report with exit 0', tap('not ok 1'), [], false, [1, 0, 1, 0]],
  ['a green report with exit 1', `${tap('ok 1')}; exit 1`, [], false, [1, 1, 0, 0]],
  ['no report', ': "$DF_REPORT"', [], false, [0, 0, 0, 0]],
  ['a folder of reports', `mkdir "$DF_REPORT"; ${junit('a', '')}; ${junit('b', '<skipped/>')}`, [], true, [2, 1, 0, 1]],
  ['a failure early in a pipeline', 'false | cat', [], false, [0, 0, 0, 0]],
  ['a failure on an earlier line', 'false\ntrue', [], false, [0, 0, 0, 0]],
])('%s', async (_name, run, known_failures, ok, [total, passed, failed, skipped]) => {
  const report = await makeProject({ line: { verify: [{ run }], known_failures } }).json('check');
  expect(report).toMatchObject({ ok, exitCode: ok ? 0 : 1, tests: { total, passed, failed, skipped } });
});

test('it judges HEAD, not the working tree', async () => {
  const project = makeProject();
  project.write('broken', '');
  expect((await project.json('check')).ok).toBe(true);
});

test('failing ids can be pasted into known_failures, and an entry that excuses a passing test is named', async () => {
  const verify = `echo '<testsuite><testcase name="a"/><testcase name="b #2"><failure/></testcase></testsuite>' >"$DF_REPORT"`;
  const { stdout } = await makeProject({ line: { verify, known_failures: ['a'] } }).df('check');
  expect(parse(/^known_failures:\n.*/m.exec(stdout)[0])).toEqual({ known_failures: ['b #2'] });
  expect(stdout).toContain('"a" in known_failures matches 1 passing test');
});
