import { describe, expect, it } from 'vitest';
import { MalformedError } from '../../harness/artifacts/malformed.ts';
import { goalAsTasks, parseTasks, tickTasks } from '../../harness/artifacts/tasks.ts';

const item = `- [ ] T2 Fix __init__.py [Escalate] [skip-skeptic]
  - Accept: a late token gets 401
  - accept:
    - [ ] it is logged
    - once
  - **check:** \`grep -c '*a*' f | sort\`
  - needs: T1, T0
  - files: \`src/**\`, **/*.{ts,js}, pkg/__init__.py
  - priority: 1
  - fixes: a note`;
const list = `# Plan\n\n- [X] T1 First\n  - needs: none\n${item}\n`;
const named = (...titles) =>
  parseTasks(titles.map((title) => `- [ ] ${title}`).join('\n')).map(({ id, title }) => `${id}|${title}`);

describe('parseTasks', () => {
  it('takes every value as typed', () => {
    const [first, second, ...rest] = parseTasks(list);
    expect(first).toMatchObject({ id: 'T1', done: true, needs: [], line: 3 });
    expect(rest).toEqual([]);
    expect(second).toStrictEqual({
      id: 'T2',
      title: 'Fix __init__.py',
      done: false,
      flags: ['audit', 'skip-skeptic'],
      accept: ['a late token gets 401', 'it is logged', 'once'],
      check: ["grep -c '*a*' f | sort"],
      needs: ['T1', 'T0'],
      files: ['src/**', '**/*.{ts,js}', 'pkg/__init__.py'],
      priority: 1,
      line: 5,
      source: item,
    });
  });

  it.each([
    ['CRLF and a BOM', `\uFEFF${list.replaceAll('\n', '\r\n')}`, 0],
    ['front matter', `---\nrequest: r1\n---\n${list}`, 3],
    ['a fence around the file', `\`\`\`markdown\n${list}\`\`\``, 1],
  ])('reads a list with %s', (_, text, shift) => {
    expect(parseTasks(text)).toEqual(parseTasks(list).map((task) => ({ ...task, line: task.line + shift })));
  });

  it('finds no task in examples, comments, quotations or plain bullets', () => {
    expect(parseTasks('Like:\n```\n- [ ] T1 a\n```\n<!--\n- [ ] T2 b\n-->\n> - [ ] T3 c\n\n- files: d\n')).toEqual([]);
    expect(parseTasks('')).toEqual([]);
  });

  it('lists subtasks, each with its own keys', () => {
    const tasks = parseTasks('1. [ ] T1 Parent\n\t- [x] T1.1 Child\n\t\t- check: a\n\t- check: b\n');
    expect(tasks.map(({ id, done, check }) => [id, done, check])).toEqual([
      ['T1', false, ['b']],
      ['T1.1', true, ['a']],
    ]);
  });

  it('reads a fenced check', () => {
    expect(parseTasks('- [ ] A\n  - check:\n    ```sh\n    a &&\n      b\n    ```')[0].check).toEqual(['a &&\n  b']);
  });

  it('derives ids by position, avoiding those in use', () => {
    expect(named('Add a', 'T1 b', 'c', 'd')).toEqual(['T2|Add a', 'T1|b', 'T3|c', 'T4|d']);
  });

  it.each(['Add', '2FA', 'OAuth2', 'S3', 'UTF-8', 'SHA-256', '404', 'v2.0', 'IPv6', 'Re-run', 'index.ts'])(
    'does not take %s for an id',
    (word) => expect(named(`${word} things`)).toEqual([`T1|${word} things`]),
  );

  it.each([
    ['T007: Go', 'T007'],
    ['**T7** Go', 'T7'],
    ['**T7: Go**', 'T7'],
    ['`T7` - Go', 'T7'],
    ['[audit] T7. Go', 'T7'],
    ['AUTH-12 Go', 'AUTH-12'],
    ['1.10 Go', '1.10'],
    ['A2 Go', 'A2'],
  ])('finds the id in %j', (heading, id) => expect(named(heading)).toEqual([`${id}|Go`]));

  it('takes a doubtful word for an id when the list uses it as one', () => {
    expect(named('S1 a', 'S3 b')).toEqual(['S1|a', 'S3|b']);
    expect(named('schema a', 'b\n  - needs: schema')).toEqual(['schema|a', 'T2|b']);
  });

  it.each([
    ['Go **[audit]**', ['audit'], 'Go'],
    ['Go `[audit]`', ['audit'], 'Go'],
    ['Go \\[audit\\]', ['audit'], 'Go'],
    ['Go [audit, skip-skeptic][escalate]', ['audit', 'skip-skeptic'], 'Go'],
    ['Document the [skip-skeptic] flag', [], undefined],
    ['Explain `[audit]` and log[audit] in [audit](a.md) [audio]', [], undefined],
  ])('reads the flags of %j', (heading, flags, title = heading) => {
    expect(parseTasks(`- [ ] T1 ${heading}`)[0]).toMatchObject({ flags, title });
  });

  it('leaves duplicate ids to the gate', () => {
    expect(named('T1 a', 'T1 b')).toEqual(['T1|a', 'T1|b']);
  });

  it.each([
    ['- [ ] A\n  - acept: x', /Line 2: .*Write "accept:"/],
    ['- [ ] A\n  - chek: x', /Write "check:"/],
    ['- [ ] A\n  - need: T1', /Write "needs:"/],
    ['- [ ] A [audti]', /Write "\[audit\]"/],
    ['- [ ] A [skip_skeptic]', /Write "\[skip-skeptic\]"/],
    ['- [ ] A\n  - priority: high', /whole number/],
    ['- [ ] A\n  - priority: 1\n  - priority: 2', /given twice/],
    ['- [ ] A\n  - check: `npm test` passes', /command alone/],
    ['- [ ] T1', /no title/],
    ['- [ ] A\n- [] B', /Line 2: .*looks like a task/],
    ['- [ ] A\n\n-\n[x] B', /Line 4: .*looks like a task/],
    ['- [ ] A\n-[ ] B', /Line 2: .*looks like a task/],
    ['- [ ] A\n- check: x', /Line 2: "check:" is not a bullet directly under/],
    ['1. [ ] A\n  - check: x', /Line 2: "check:" is not/],
    ['- [ ] A\n  check: x', /Line 2: "check:" is not/],
    ['- [ ] A\n      - check: x', /Line 2: "check:" is not/],
    ['- [ ] A\n\n      - check: x', /Line 3: "check:" is not/],
    ['- [ ] A\n  - accept: y\n    - check: x', /Line 3: "check:" is not/],
  ])('refuses %j', (text, message) => {
    expect(() => parseTasks(text)).toThrow(MalformedError);
    expect(() => parseTasks(text)).toThrow(message);
  });

  it('keeps lines, values and fences straight in a long list', () => {
    const tasks = (from) =>
      Array.from({ length: 500 }, (_, n) => `- [ ] T${from + n} Go\n  - check: c${from + n}\n`).join('');
    const parsed = parseTasks(`${tasks(1)}\`\`\`\n${tasks(5000)}\`\`\`\n${tasks(501)}`);
    expect(parsed.map(({ id, check }) => `${id} ${check}`)).toEqual(
      Array.from({ length: 1000 }, (_, n) => `T${n + 1} c${n + 1}`),
    );
    expect(parsed.at(-1)).toMatchObject({ line: 3001, source: '- [ ] T1000 Go\n  - check: c1000' });
  });
});

it('tickTasks changes only the ticks', () => {
  const file = (tick) =>
    `\uFEFF---\r\na: b\r\n---\r\n- [${tick}] T1 é [ ] \r\n  * [${tick}] Sub\r\n- [X] T3 c [ ]\r\n- [ ] T10 d\r\n\`\`\`\r\n- [ ] T1 e\r\n\`\`\``;
  expect(tickTasks(file(' '), ['T1', 'T2', 'T3', 'T99'])).toBe(file('x'));
});

describe('goalAsTasks', () => {
  it.each([
    ['Fix src/**/__init__.py', 'Fix src/**/__init__.py'],
    ['check: rm x', 'check: rm x'],
    ['T9 is [audti] wrong', 'T9 is (audti) wrong'],
    ['# Big\n\n- [ ] T2 one\n  - check: false\n```\n\tcode\n````\n---\nacept: x', 'Big'],
    ['- [ ] one\n- [ ] two', 'one'],
    ['x'.repeat(300), `${'x'.repeat(100)}…`],
  ])('makes one task of %j', (goal, title) => {
    expect(parseTasks(goalAsTasks(goal))).toMatchObject([{ id: 'T1', title, accept: [goal], check: [], flags: [] }]);
  });

  it('honours a flag on the first line', () => {
    expect(parseTasks(goalAsTasks('Rotate keys [audit]'))).toMatchObject([{ title: 'Rotate keys', flags: ['audit'] }]);
  });

  it('refuses an empty goal', () => expect(() => goalAsTasks(' \n')).toThrow(/goal is empty/));
});

it('a subtask needs the audit that its parent needs', () => {
  const tasks = parseTasks('- [ ] T1 Parent [audit]\n  - [ ] T2 Child\n- [ ] T3 Next\n');
  expect(tasks.map(({ flags }) => flags)).toEqual([['audit'], ['audit'], []]);
});
