import { describe, expect, test } from 'vitest';
import { parseBriefing } from '../../harness/artifacts/briefing.ts';
import { cleanGoal, headlineOf } from '../../harness/artifacts/goal.ts';
import { parseReview } from '../../harness/artifacts/review.ts';
import { taskListProblems } from '../../harness/artifacts/task-graph.ts';
import { goalAsTasks, parseTasks } from '../../harness/artifacts/tasks.ts';
import { parseTestReport } from '../../harness/artifacts/test-report.ts';

const review = (text, origin) => parseReview(text, ['CLEARED', 'VETOED', 'ISSUES'], origin);
const cleared = (body) => `---\nverdict: CLEARED\n---\n${body}\n`;
const finding = (lines) => `---\nverdict: VETOED\nfindings:\n  - severity: high\n    ${lines}\n---\n`;

describe("a finding's words", () => {
  test.each([
    ['claim: mul #2', { claim: 'mul #2' }],
    ['claim: #12 is back', { claim: '#12 is back' }],
    ['claim: A # starts a comment   # so I am told', { claim: 'A # starts a comment' }],
    ['claim: &str is copied', { claim: '&str is copied' }],
    ['claim: `f` throws: TypeError\n      on null', { claim: '`f` throws: TypeError on null' }],
    ['claim: "x" is lost', { claim: '"x" is lost' }],
    ['claim: "a: b" # quoted', { claim: 'a: b' }],
    ['claim: |\n      fix: a #1\n      b', { claim: 'fix: a #1\nb' }],
    ["claim: a\n    repro: ! grep 'a # b' f   # exits 1", { repro: "! grep 'a # b' f" }],
    ['claim: a\n    repro: [ -f x ]', { repro: '[ -f x ]' }],
    ['claim: a\n    file: a.ts # optional', { file: 'a.ts' }],
  ])('%j', (lines, expected) => expect(review(finding(lines)).findings).toMatchObject([expected]));

  test('never take in a key that is indented too far', () => {
    expect(() => review(finding('claim: a\n      repro: b'))).toThrow(/not valid YAML/);
  });
});

describe('a fence', () => {
  test.each([
    ['```yaml\n---\nverdict: CLEARED\n---\n```\n\nWhy.\n', 'Why.'],
    ['```yaml\n---\nverdict: CLEARED\n---\n```\nWhy.\n```\na\n```\n', 'Why.\n```\na\n```'],
    ['My review:\n~~~md\n---\nverdict: CLEARED\n---\nWhy.\n```\na\n```\n~~~\nDone!', 'Why.\n```\na\n```'],
  ])('in %j keeps the reasoning', (text, body) => expect(review(text).body).toBe(body));

  test('may stand inside the front matter that an inbox asks for', () => {
    expect(parseTasks('---\nrequest: r\n---\nThe plan:\n```md\n- [ ] T1 A\n```\n')).toMatchObject([{ line: 6 }]);
  });

  test('takes no word from a goal', () => {
    const goal = 'Add this to the README:\n```markdown\n# Use\n```';
    expect(cleanGoal(goal)).toBe(goal);
    expect(headlineOf('---\nowner: me\n---\n\n# Cafe\u0301\n')).toBe('Café');
    expect(headlineOf('<!-- Thanks for\nreporting! -->\n\n# Crash')).toBe('Crash');
  });
});

test.each([
  'Previous verdict: VETOED',
  'Verdict: issues are minor',
  '> Verdict: VETOED',
  '## Previous round\n\nVerdict: VETOED (F1)\n\n## Now\n\nVerdict: CLEARED',
])('%j is no second verdict', (body) => {
  expect(review(cleared(body)).verdict).toBe('CLEARED');
});

// A run that stored one of these must still open, so only what is handed in is refused.
describe.each([
  [review, `My verdict is VETOED:\n\`\`\`\n${cleared('Why.')}\`\`\``, /Line 1: a second verdict, VETOED/],
  [
    review,
    '```\n---\nverdict: CLEARED\n---\n```\nOr:\n```\n---\nverdict: VETOED\n---\n```',
    /Line 9: a second verdict/,
  ],
  [review, `${finding('claim: a')}- severity: blocker`, /Line 7: a finding stands below/],
  [review, finding(`claim: a${'\n  - { severity: low, claim: b }'.repeat(200)}`), /201 findings, and the limit is 200/],
  [review, finding(`claim: ${'a'.repeat(300_000)}`), /characters of front matter, and the limit is 262144/],
  [review, cleared('## Previous round\n\nF1 stands.\n\nVerdict: VETOED'), /a second verdict, VETOED/],
  [parseTasks, '- [ ] T1 A\n- [ ] T2 B\n  - **Depends on:** t1', /Line 3: .*Write "needs: T1"/],
  [parseTasks, '- [ ] A\n- [ ] B\n- [ ] C\n  - needs T1 and T2', /Line 4: .*Write "needs: T1, T2"/],
  [parseTasks, '- [ ] A\n  - flags: audit', /Line 2: .*Put \[audit\] after/],
  [parseTasks, '- [ ] A\n  - Audit: yes', /Line 2: .*Put \[audit\] after/],
  [parseTasks, '- [ ] A\n  - [escalate]', /Line 2: .*Put \[audit\] after/],
  [parseTasks, '- [ ] 乙【audit】', /Line 1: .*Put \[audit\] after/],
  [review, cleared('**Verdict:** Rejected'), /a second verdict, REJECTED/],
  [parseBriefing, '---\nstatus: done\n---\n**Status:** Blocked', /Line 4: a second status, blocked/],
  [parseTasks, '- [ ] A\n\n<details>\n- [ ] B\n</details>', /Line 4: .*part of the HTML above/],
  [parseTasks, '- [ ] A\n\n```\nexample\n\n- [ ] B', /Line 6: .*code block on line 3 never closes/],
  [parseTasks, '- [ ] A\n\n<!-- later\n- [ ] B', /Line 4: .*comment on line 3 never closes/],
  [parseTasks, '- [ ] A\n\n## Next\n\n\t- [ ] B', /Line 5: .*indented so far/],
  [parseTasks, '- [ ] A\n- [ ] B\n  -', /Line 2: .*makes it a heading/],
  [parseTasks, '- [ ] A\n- [х] B', /Line 2: .*no plain checkbox/],
  [parseTasks, '- [ ] A\n'.repeat(2001), /2001 tasks, and the limit is 2000/],
  [parseTasks, `- [ ] ${'a'.repeat(10_000)}`, /Line 1: it has 10006 characters, and the limit is 10000/],
  [parseTasks, `- [ ] A\n\n${'> '.repeat(33)}b`, /Line 3: it has 33 levels of nesting/],
])('doubt %#', (parse, text, message) => {
  test(`${message}`, () => {
    expect(() => parse(text)).toThrow(message);
    expect(() => parse(text, 'stored')).not.toThrow();
  });
});

test.each([
  [parseTasks, `- [ ] A${'\n  b'.repeat(2001)}`, /2001 lines with no new task/],
  [parseTasks, '\n'.repeat(20_000), /20001 lines, and the limit is 20000/],
  [parseTasks, `- [ ] A${`\n  - check: ${'a'.repeat(9000)}`.repeat(4)}`, /36000 characters of checks/],
  [goalAsTasks, 'a\n'.repeat(20_001), /20001 lines, and the limit is 20000/],
  [review, `---\na: ${'['.repeat(40)}${']'.repeat(40)}\n---`, /nested more than 32 levels/],
  [review, `---\na: ${'['.repeat(20_000)}${']'.repeat(20_000)}\n---`, /nested more than 32 levels/],
])('a limit is named (%#)', (parse, text, message) => expect(() => parse(text)).toThrow(message));

test.each([
  '- [ ] T1 A\n  - dependencies: lodash\n  - requires: Node 20\n  - audit: no\n  - audit the logs',
  '- [ ] T1 A [audit]\n  - audit: yes\n  - depends on: T2\n  - needs: T2\n- [ ] T2 B',
  '<think>\n- [ ] T1 Draft\n</think>\n\n- [ ] T1 A',
])('%j loses no need, flag or task, and is taken', (text) => expect(parseTasks(text)[0].title).toBe('A'));

test('ids that differ only in case are one id, and a full-width colon ends a key', () => {
  expect(taskListProblems(parseTasks('- [ ] T1 A\n- [ ] t1 B'))).toEqual([
    expect.stringContaining('already used on line 1'),
  ]);
  expect(parseTasks('- [ ] T1 A\n- [ ] T2 B\n- [ ] T3 C\n  - needs：T1、T2')[2].needs).toEqual(['T1', 'T2']);
});

test.each([
  ['<testsuite><testcase name="a"/>'.repeat(150) + '</testsuite>'.repeat(150), /nested/],
  [
    `${Array.from({ length: 150 }, (_, at) => `${'    '.repeat(150 - at)}ok 1\n`).join('')}ok 1\n1..1\n`,
    /nested more than 100/,
  ],
  [`<testsuite>${'<testcase/>'.repeat(500_001)}</testsuite>`, /more than 500000 tests/],
  [`1..1\n${'ok\n'.repeat(500_001)}`, /more than 500000 tests/],
  [Buffer.from('\uFEFF1..1\nok 1\n', 'utf16le').toString(), /not UTF-8/],
  [`1..1\nok 1\n  ---\n  a: ${'['.repeat(20_000)}\n  ...\n`, /YAML at line 3 is nested/],
  ['1..2\nok 1\nNOT OK 2\n', /planned 2 tests but holds 1/],
])('a report is no proof (%#)', (text, message) => expect(parseTestReport(text).problems.join()).toMatch(message));
