import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { countTests, parseTestReport } from '../../harness/artifacts/test-report.ts';

const ok = '<testcase name="a"/>';

function resultsOf(text) {
  const { cases, problems } = parseTestReport(text);
  expect(problems).toEqual([]);
  return cases.map(({ id, status }) => `${status} ${id}`);
}

describe('JUnit XML', () => {
  it('reads statuses, messages and ids', () => {
    const { cases, problems } = parseTestReport(`\uFEFF<?xml version="1.0"?>
      <testsuites name="run"><testsuite name="outer-20250101120000" errors="1"><testsuite name="inner">
        <testcase name="007"/>
        <testcase classname="pkg.A" name="a &lt; &#233;"><failure/></testcase>
        <testcase classname="pkg.A" name="b"><skipped/><error><![CDATA[<!ENTITY x>]]></error></testcase>
        <testcase classname="pkg.A" name="c"><skipped message="later"/></testcase>
        <testcase classname="pkg.A" name="d" status="notrun"/>
      </testsuite></testsuite></testsuites>`);
    expect(problems).toEqual([]);
    expect(cases).toStrictEqual([
      { id: 'outer > inner > 007', name: '007', status: 'passed' },
      { id: 'pkg.A > a < é', name: 'a < é', status: 'failed' },
      { id: 'pkg.A > b', name: 'b', status: 'failed', message: '<!ENTITY x>' },
      { id: 'pkg.A > c', name: 'c', status: 'skipped', message: 'later' },
      { id: 'pkg.A > d', name: 'd', status: 'skipped' },
    ]);
    expect(countTests(cases)).toEqual({ total: 5, passed: 1, failed: 2, skipped: 2 });
  });

  it('tells namesakes apart by suite, then by number', () => {
    const same = '<testcase classname="C" name="n"/>';
    expect(
      resultsOf(
        `<testsuites><testsuite name="x">${same}</testsuite><testsuite name="y">${same}${same}</testsuite></testsuites>`,
      ),
    ).toEqual(['passed x > C > n', 'passed y > C > n', 'passed y > C > n #2']);
  });
});

describe('TAP', () => {
  it.each([
    ['CRLF', '1..2\r\nok 1 - a\r\nnot ok 2\r\n', ['passed a', 'failed test 2']],
    ['trailing spaces', '1..1 \nok 1 - p { \n    1..1 \n    ok 1 - c \n} \n', ['passed p > c']],
    ['a banner', '> npm test\n\nok 1 a\nnot ok 2 b # TODO\n1..2', ['passed a', 'skipped b']],
    ['a failure under an ok parent', '1..1\nok 1 - p {\n    1..1\n    not ok 1 - c\n}\n', ['failed p > c']],
    [
      'a parent failing alone',
      '# Subtest: p\n    ok 1 - c\n    1..1\nnot ok 1 - p\n1..1',
      ['passed p > c', 'failed p'],
    ],
    ['a line separator in a name', 'ok 1 a\u2028b\nnot ok 2 c\n1..2', ['passed a b', 'failed c']],
  ])('reads %s', (_, text, expected) => expect(resultsOf(text)).toEqual(expected));
});

it.each([
  [' \n', /empty/],
  ['3 tests passed', /neither JUnit XML nor TAP/],
  ['<html></html>', /root <html>/],
  [`<testsuite>${ok}`, /cut off/],
  [`<testsuite>${ok}<testcase na`, /cut off/],
  [`<!DOCTYPE t [<!ENTITY e "x">]><testsuite>${ok}</testsuite>`, /DOCTYPE/],
  [`${'<testsuite>'.repeat(5000)}${'</testsuite>'.repeat(5000)}`, /could not be read/],
  ['<testsuites tests="5"/>', /no tests/],
  ['<testsuite><testcase name="a"><skipped/></testcase></testsuite>', /Every test \(1\) was skipped/],
  [`<testsuite name="s">${ok}<error message="no db"/></testsuite>`, /"s" failed outside any test: no db/],
  [`<testsuites failures="1"><testsuite failures="1">${ok}</testsuite></testsuites>`, /counts 1 failed/],
  [`<testsuites>${ok}<!-- fail 1 --></testsuites>`, /summary counts a failure/],
  ['1..0 # SKIP all', /no tests/],
  ['1..2\nok 1\nBail out! no db', /bailed out \(no db\)/],
  ['1..3\nok 1\nnot ok 2', /planned 3 tests but holds 2/],
  ['ok 1\nok 2', /no plan/],
  ['1..2\nok 1\nok 1', /appears multiple times/],
  ['# Subtest: p\n    1..2\n    ok 1\nok 1 - p\n1..1', /subtest "p" planned 2/],
  ['ok 1\n1..1\nnot ok 1 - second run\n1..1', /outside the plan/],
])('distrusts report %#', (text, problem) => {
  expect(parseTestReport(text).problems).toEqual([expect.stringMatching(problem)]);
});

it.each(['tap', 'junit'])('reads a real %s report from node --test', (reporter) => {
  const cwd = mkdtempSync(join(tmpdir(), 'report-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'broken.test.mjs'), "import './missing.mjs';");
  writeFileSync(
    join(cwd, 'nested.test.mjs'),
    `import { describe, it } from 'node:test';
    const fail = () => { throw new Error('no'); };
    describe('outer', () => {
      describe('inner', () => { it('says "hi"', () => {}); it('fails', fail); });
      describe('later', () => { it.skip('skip'); it('todo', { todo: true }, fail); });
    });`,
  );
  const { stdout } = spawnSync(process.execPath, ['--test', `--test-reporter=${reporter}`], { cwd, encoding: 'utf8' });
  expect(resultsOf(stdout)).toEqual([
    'failed broken.test.mjs',
    'passed outer > inner > says "hi"',
    'failed outer > inner > fails',
    'skipped outer > later > skip',
    'skipped outer > later > todo',
  ]);
});
