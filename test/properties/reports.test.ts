import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { parseTestReport } from '../../harness/artifacts/test-report.ts';
import { asTyped, dressed, dressing, spelling } from './dressing.ts';
import { damaged, holds, junk, listOf, oneOf, words } from './support.ts';

const cases = listOf(
  fc.record({
    name: fc.oneof(words, oneOf('a < b & "c"', 'ok', 'not ok 2')),
    status: oneOf('passed', 'failed', 'skipped'),
  }),
  6,
  1,
);
const escaped = (text) => text.replace(/[<&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function junit(all, spell = asTyped) {
  const [suite, test, name] = ['testsuite', 'testcase', 'name'].map(spell);
  const inner = { passed: '', failed: `<${spell('failure')}/>`, skipped: `<${spell('skipped')}/>` };
  const lines = all.map((one) => `  <${test} ${name}="${escaped(one.name)}">${inner[one.status]}</${test}>\n`);
  return `<?xml version="1.0"?>\n<${suite}>\n${lines.join('')}</${suite}>\n`;
}

function tap(all, spell = asTyped) {
  const lines = all.map(
    ({ name, status }, at) =>
      `${spell(status === 'failed' ? 'not ok' : 'ok')} ${at + 1} - ${name}${status === 'skipped' ? ` # ${spell('skip')}` : ''}\n`,
  );
  return `TAP version 13\n${lines.join('')}1..${all.length}\n`;
}

const noise = junk(
  '<testsuite>',
  '</testsuite>',
  '<testcase name="a"/>',
  '<failure/>',
  '<![CDATA[',
  '<!--',
  '&#0;',
  '&x;',
  '<',
  '>',
  '\nok ',
  '\nnot ok ',
  '\n    ',
  '1..2',
  '# Subtest: a',
  ' {',
  '\n  ---\n',
  'Bail out!',
);
const passes = ({ cases: read, problems }) => problems.length === 0 && read.every(({ status }) => status !== 'failed');

describe.each([
  ['xml', junit],
  ['tap', tap],
])('a report in %s', (language, write) => {
  holds('gives its cases, however it is dressed', [cases, spelling, dressing()], (all, spell, forms) => {
    const report = parseTestReport(dressed(write(all, spell), forms, language));
    expect(report.cases.map(({ name, status }) => ({ name, status }))).toEqual(all);
    expect(new Set(report.cases.map(({ id }) => id)).size).toBe(all.length);
    expect(report.problems.length > 0).toBe(all.every(({ status }) => status === 'skipped'));
  });

  holds('never passes when it is cut short', [cases, fc.nat()], (all, place) => {
    const text = write(all.map((one) => ({ ...one, status: 'passed' }))).trimEnd();
    expect(passes(parseTestReport(text.slice(0, place % text.length)))).toBe(false);
  });

  holds(
    'never throws, and passes only with a test that passed',
    [
      fc.oneof(
        noise,
        damaged(
          cases.map((all) => write(all)),
          noise,
        ),
      ),
    ],
    (text) => {
      const report = parseTestReport(text);
      if (passes(report)) expect(report.cases.map(({ status }) => status)).toContain('passed');
    },
    200,
  );
});
