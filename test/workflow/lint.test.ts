import { describe, expect, test } from 'vitest';
import { drawMermaid, drawText } from '../../harness/workflow/draw.ts';
import { lintWorkflow } from '../../harness/workflow/lint.ts';
import { suggest } from '../../harness/workflow/nearest.ts';
import { makeProject } from '../support/project.ts';
import { Executor, FILES, flowOf, workflow } from './executor.ts';
import { expectProblem } from './marked.ts';

const MORE = {
  'gates/odd.sh': '# outcomes: constructor toString\n',
  'workflows/child.yaml': `name: child
steps:
  ask: { gate: pick, next: { yes: good, no: bad } }
  good: { persona: forge, writes: praise, gate: ok, next: $done }
  bad: { persona: forge, writes: blame, gate: odd, next: { constructor: $failed, toString: $failed } }
`,
};
const lint = (text, more = {}) => lintWorkflow({ ...FILES, ...MORE, ...more, 'workflows/w.yaml': text }, 'w').problems;
const END = 'gate: ok, next: $done';
const BUILD = 'persona: forge, edits: src, gate: ok';

describe('a fault in a step is shown at ‸', () => {
  test.each([
    ['Unknown key "gates". Did you mean "gate"?', 'a: { ‸gates: ok, next: $done }'],
    ['Unknown key "quality_gate". Did you mean "gate"?', `a: { ‸quality_gate: ok, ${END} }`],
    ['Unknown key "require". Did you mean "requires"?', `a: { next: $done, steps: { b: { ‸require: x.y, ${END} } } }`],
    ['There is no gate "pik" (gates/pik.sh). Did you mean "pick"?', 'a: { gate: [ok, ‸pik], next: $done }'],
    [
      'There is no persona "Froge" (personas/Froge/protocol.md). Did you mean "forge"?',
      `a: { persona: ‸Froge, writes: x, ${END} }`,
    ],
    ['There is no action "merg" (workflows/actions/merg.sh). Did you mean "merge"?', `a: { run: ‸merg, ${END} }`],
    ['There is no workflow "lnad" (workflows/lnad.yaml). Did you mean "land"?', 'a: { call: ‸lnad, next: $done }'],
    ['There is no step "done". Did you mean "$done"?', 'a: { gate: ok, next: ‸done }'],
    [
      'There is no step "constructor". Choose from: a, $done, $failed.',
      'a: { gate: pick, next: { yes: $done, no: ‸constructor } }',
    ],
    ['never has the outcome "noo". Did you mean "no"?', 'a: { gate: pick, next: { yes: $done, ‸noo: $done } }'],
    [
      'never has the outcome "rejected". Did you mean "reject"?',
      'a: { approve: Go?, next: { approve: $done, ‸rejected: a } }',
    ],
    ['Declare it in the last gate: "# outcomes: yes".', 'a: { gate: [pick, ok], next: { ‸yes: $done } }'],
    [
      'does not handle the outcome "no". Give "next" a map with "no: STEP".',
      'a: { gate: pick, ‸next: { yes: $done } }',
    ],
    ['does not handle the outcomes "yes", "no"', 'a: { gate: pick, ‸next: $done }'],
    ['does not handle the outcome "constructor"', 'a: { gate: odd, ‸next: { toString: $done } }'],
    ['does not handle the outcome "approve"', 'a: { approve: Go?, ‸next: { reject: $failed } }'],
    ['does not handle the outcome "landed"', 'a: { call: land, ‸next: { conflict: $failed } }'],
    [
      '"yes" ends w/a both well and badly',
      'a: { next: { ‸yes: $done }, steps: { b: { gate: pick, next: { yes: $done, no: c } }, c: { gate: pick, next: { yes: $failed, no: $failed } } } }',
    ],
    ['Step "b" is unreachable', `a: { ${END} }`, `‸b: { ${END} }`],
    [
      'Step "b" can never reach $done or $failed',
      'a: { gate: pick, next: { yes: $done, no: b } }',
      '‸b: { gate: ok, next: b }',
    ],
    ['cannot call in a circle: w → w.', 'a: { call: ‸w, next: $done }'],

    ['"next" is required.', '‸a: { gate: ok }'],
    ['"a" is empty', '‸a:'],
    ['"persona" is empty', `a: { ‸persona: , ${END} }`],
    ['"a" must be a map, but is "ok".', 'a: ‸ok'],
    ['"1" must be a name', `‸1: { ${END} }`],
    ['"__proto__" cannot be a key.', `a: { ${END} }`, `‸__proto__: { ${END} }`],
    ['This key is given twice.', `a: { ${END} }`, `‸a: { ${END} }`],
    ['(no file ending)', 'a: { gate: ‸ok.sh, next: $done }'],
    ['"next" must be a step, or a map from outcome to step.', 'a: { gate: ok, next: ‸[$done] }'],
    ['"approve" must be the question to ask', 'a: { approve: ‸false, next: $done }'],
    ...['0', '1.5', 'many', '[1]'].map((max) => [
      '"max" must be a whole number, 1 or more.',
      `a: { max: ‸${max}, ${END} }`,
    ]),
    ...['90', '0s', '1h30'].map((time) => [
      '"timeout" must be a time above zero with its unit',
      `a: { timeout: ‸${time}, ${END} }`,
    ]),
    ['"x" must be text, but is a list.', `a: { with: { x: ‸[1] }, ${END} }`],
    ['must name receipts as STEP.OUTCOME.', `a: { requires: ‸a, ${END} }`],
    ['starts with * as an alias. Put it in quotes.', `a: { persona: forge, edits: ‸**, ${END} }`],
    ['drops a leading ! as a tag', `a: { persona: forge, edits: [src, ‸!src/keys ], ${END} }`],
    ['takes paths from the top of the repository', `a: { persona: forge, edits: [src, ‸"!/src/keys"], ${END} }`],

    ['has no gate', '‸a: { next: $done }'],
    ['has both "persona" and "run"', `a: { persona: forge, ‸run: merge, writes: x, ${END} }`],
    ['leaves nothing for its gates to judge', `a: { ‸persona: forge, ${END} }`],
    ['has no worker, so "writes" would do nothing', `a: { ‸writes: x, ${END} }`],
    ['has no "each" for "limit" to cap', `a: { ‸limit: 2, ${END} }`],
    ['cannot use "writes" with "call"', 'a: { call: land, ‸writes: notes, next: $done }'],
    ['needs "writes: briefing"', 'a: { persona: forge, edits: x, gate: ‸hotfix-size, next: $done }'],
    ['needs "steps" or "call"', 'a: { ‸each: goal, next: $done }'],
    ['cannot go through "diff"', 'a: { ‸each: diff, call: land, next: $done }'],
    ['cannot write "evidence"', `a: { persona: forge, ‸writes: evidence, ${END} }`],
    ['so it must read it too', 'a: { approve: Go?, ‸writes: goal, next: $done }'],

    ['the input "gaol": nothing supplies it. Did you mean "goal"?', `a: { reads: [diff, ‸gaol], ${END} }`],
    ['the input "verdict": nothing supplies it.', `a: { feedback: ‸verdict, ${END} }`],
    ['It exists only inside an "each" step.', 'a: { call: ‸hotfix-task, next: $done }'],
    ['the input "tasks": nothing supplies it.', 'a: { each: ‸tasks, call: land, next: $done }'],
    [
      'the input "x" on the path a → c.',
      'a: { gate: pick, next: { yes: b, no: c } }',
      'b: { persona: forge, writes: x, gate: ok, next: c }',
      `c: { reads: ‸x, ${END} }`,
    ],
    [
      'the input "x" on the path a → b.',
      `a: { each: goal, next: b, steps: { c: { persona: forge, writes: x, ${END} } } }`,
      `b: { reads: ‸x, ${END} }`,
    ],
    ['the input "rejection" on the path a → b.', 'a: { approve: Go?, next: b }', `b: { reads: ‸rejection, ${END} }`],
    [
      'the input "praise" on the path a → b.',
      'a: { call: child, next: { done: $done, toString: b } }',
      `b: { reads: ‸praise, ${END} }`,
    ],
    [
      'the input "blame" on the path a → b.',
      'a: { call: child, next: { done: $done, failed: b } }',
      `b: { reads: ‸blame, ${END} }`,
    ],

    [
      'issues the receipt "a.yess". Did you mean "a.yes"?',
      'a: { gate: pick, next: { yes: b, no: $failed } }',
      `b: { requires: ‸a.yess, ${END} }`,
    ],
    [
      'the path a → c arrives without it.',
      'a: { gate: pick, next: { yes: b, no: c } }',
      'b: { gate: ok, next: c }',
      `c: { requires: [‸b.passed], ${END} }`,
    ],
    [
      'the path a → b arrives without it.',
      'a: { gate: pick, next: { yes: b, no: b } }',
      `b: { requires: ‸a.yes, ${END} }`,
    ],
    [
      'b → c arrives without it: "b" can change the code.',
      'a: { gate: ok, next: b }',
      `b: { ${BUILD}, next: c }`,
      `c: { requires: ‸a.passed, ${END} }`,
    ],
    [
      'b → c arrives without it: "b" can change the code.',
      'a: { gate: ok, next: b }',
      `b: { next: c, steps: { d: { ${BUILD}, next: $done } } }`,
      `c: { requires: ‸a.passed, ${END} }`,
    ],
    [
      'c → b arrives without it: "c" can change the code.',
      'a: { gate: ok, next: b }',
      'b: { requires: ‸a.passed, gate: pick, next: { yes: $done, no: c } }',
      `c: { ${BUILD}, next: b }`,
    ],
    [
      'b → c arrives without it: "b" can change "goal".',
      'a: { reads: goal, gate: ok, next: b }',
      'b: { persona: forge, writes: goal, gate: ok, next: c }',
      `c: { requires: ‸a.passed, ${END} }`,
    ],
    [
      '"b" has an inner step that is also named "a".',
      'a: { gate: ok, next: b }',
      `b: { next: c, steps: { a: { ${END} } } }`,
      `c: { requires: ‸a.passed, ${END} }`,
    ],
  ])('%s (%#)', (message, ...steps) => {
    expectProblem(lint, workflow(...steps), message);
  });
});

describe('a fault in the file is shown at ‸', () => {
  const levels = [...'abcdefghi'];
  const bomb = levels.map((name, at) => `${name}: &${name} [${Array(9).fill(at ? `*${levels[at - 1]}` : 'x')}]`);

  test.each([
    ['The file must be a map, but is a list.', '‸- a\n'],
    ['"steps" is required.', '‸name: w\n'],
    ['"steps" is empty', 'name: w\n‸steps:\n'],
    ['"steps" needs at least one step.', 'name: w\nsteps: ‸{}\n'],
    ['"steps" must be a map, but is a list.', 'name: w\nsteps:\n  ‸- gate: ok\n'],
    ['"name" must match the file\'s name, "w".', `name: ‸v\nsteps: { a: { ${END} } }\n`],
    ['This line is indented with a tab', 'name: w\nsteps:\n‸\ta: 1\n'],
    ['This line has a no-break space', '"name"‸:\u00a0w\nsteps: {}\n'],
    ['A second document starts here', 'name: w\n‸---\nname: v\n'],
    ['The alias *s is inside what it stands for.', 'name: w\nsteps: &s { a: { steps: ‸*s, next: $done } }\n'],
    ['Its aliases cannot be expanded', bomb.with(5, bomb[5].replace('*', '‸*')).join('\n')],
  ])('%s', (message, text) => {
    expectProblem(lint, text, message);
  });

  test('an empty file lacks its keys, and a misspelt key is named before the one it leaves missing', () => {
    const messages = (text) => lint(text).map(({ message }) => message);
    expect(messages('')).toEqual(['"name" is required.', '"steps" is required.']);
    expect(messages('name: w\nstep: {}')).toEqual([
      'Unknown key "step". Did you mean "steps"?',
      '"steps" is required.',
    ]);
  });

  test('a fault in a called workflow is shown in that file', () => {
    const other = { 'workflows/v.yaml': 'name: v\nsteps:\n  b: { call: w, next: $done }\n' };
    expect(lint(workflow('a: { call: v, next: $done }'), other)).toEqual([
      { file: 'workflows/v.yaml', line: 3, column: 14, message: 'Workflows cannot call in a circle: w → v → w.' },
    ]);
  });
});

describe('lint accepts', () => {
  test.each([
    ['the smallest workflow', `only: { ${END} }`],
    ['lists and maps left empty', 'a:', '  reads:', '  with:', '  gate: ok', '  next: $done'],
    ['anchors and merge keys', 'a: &a { gate: ok, next: b }', 'b: { <<: *a, next: $done }'],
    ['feedback from a later step', 'a: { feedback: x, gate: ok, next: b }', `b: { persona: forge, writes: x, ${END} }`],
    [
      'the reason for a rejection',
      'a: { approve: Go?, next: { approve: $done, reject: b } }',
      `b: { reads: rejection, ${END} }`,
    ],
    [
      'what each ending of a call wrote',
      'a: { call: child, next: { done: b, toString: c } }',
      `b: { reads: praise, ${END} }`,
      `c: { reads: blame, ${END} }`,
    ],
    [
      'a receipt earned again after each edit',
      `a: { ${BUILD}, next: b }`,
      'b: { gate: pick, next: { yes: c, no: a } }',
      'c: { requires: b.yes, gate: pick, next: { yes: $done, no: a } }',
    ],
    [
      'a plain line of five personas',
      'plan: { persona: architect, reads: [goal], writes: tasks, gate: architect-pre-handoff, next: build }',
      'build:',
      '  each: tasks',
      '  next: $done',
      '  steps:',
      '    make: { persona: forge, reads: [task], feedback: [verdict, challenge, audit], edits: ["**"], writes: briefing, gate: forge-pre-submit, next: { submitted: test, blocked: $failed } }',
      '    test: { persona: crucible, reads: [task, briefing], writes: verdict, gate: [crucible-pre-verdict, crucible-pre-skeptic], next: { cleared: doubt, conditional: make, vetoed: make } }',
      '    doubt: { persona: skeptic, reads: [task], writes: challenge, gate: auditor-pre-request, next: { satisfied: ask, issues: make } }',
      '    ask: { approve: Audit it?, next: { audit: audit, approve: land, reject: make } }',
      '    audit: { persona: auditor, reads: [task, briefing, verdict, challenge], writes: audit, gate: auditor-verdict, next: { approved: land, rejected: make } }',
      '    land: { call: land, lock: trunk, requires: [test.cleared, doubt.satisfied], next: { landed: $done, conflict: make } }',
    ],
  ])('%s', (_, ...steps) => {
    expect(lint(workflow(...steps))).toEqual([]);
  });

  test('values as they were typed', () => {
    const flow = flowOf(
      workflow(`a: { with: { version: 1.10, mode: 0755, on: true }, max: "2", timeout: 1.5m, ${END} }`),
    );
    expect(flow.steps.get('a')).toMatchObject({
      with: { version: '1.10', mode: '0755', on: 'true' },
      max: 2,
      timeout: 90_000,
    });
  });

  test('names that JavaScript objects have, and such a workflow runs', () => {
    const steps = ['constructor: { gate: ok, next: valueOf }', 'valueOf: { gate: ok, next: length }'];
    const run = new Executor(flowOf(workflow(...steps, `length: { requires: constructor.passed, ${END} }`)));
    run.run();
    expect(run.passes()).toEqual(['constructor.passed', 'valueOf.passed', 'length.passed']);
  });
});

test.each([
  ['build', ['Build', 'guild'], 'Did you mean "Build"?'],
  ['openai', ['inbox', 'openai-compatible'], 'Did you mean "openai-compatible"?'],
  ['T9', ['T1', 'T10'], 'Did you mean "T1"?'],
  ['b', ['a', 'a'], 'Choose from: a.'],
  ['a', [], 'There are none.'],
])('for %s among %j: %s', (name, known, hint) => {
  expect(suggest(name, known)).toBe(hint);
});

describe('drawings', () => {
  const flow = flowOf(
    workflow(
      'ask: { approve: "Go\\non?", next: end }',
      'end: { requires: ask.approve, next: $done, steps: { try-it: { gate: [pick, ok], next: $done } } }',
    ),
  );

  test('in text', () => {
    expect(drawText(flow).split('\n')).toEqual([
      'ask  (approve: Go on?)',
      '  approve → end',
      '  reject → $failed',
      'end  (requires: ask.approve)',
      '  │ try-it  (gates: pick, ok)',
      '  │   passed → $done',
      '  done → $done',
      '  failed → $failed',
    ]);
  });

  test('in Mermaid, with ids that no step name can break and failure apart from success', () => {
    expect(drawMermaid(flow).split('\n')).toEqual([
      'stateDiagram-v2',
      '  state "ask" as s_0',
      '  state "end" as s_1 {',
      '    state "try-it" as s_1_0',
      '    [*] --> s_1_0',
      '    s_1_0 --> [*]',
      '  }',
      '  state "$failed" as s_2',
      '  [*] --> s_0',
      '  s_0 --> s_1: approve',
      '  s_0 --> s_2: reject',
      '  s_1 --> [*]: done',
      '  s_1 --> s_2: failed',
    ]);
  });
});

test('the program lints and draws files saved with a BOM and CRLF, and points at them on disk', async () => {
  const { write, df } = makeProject();
  const save = (path, text) => write(`.factory/${path}`, `\ufeff${text.replaceAll('\n', '\r\n')}`);
  save('gates/pick.sh', '# outcomes: yes no\n');
  save('workflows/w.yaml', workflow('a: { gate: pick, next: { yes: $done, no: $failed } }'));
  const faulty = save('workflows/v.yml', 'nome: v\nsteps:\n  a: { gate: pick, nxt: $done }\n');
  const [linted, drawn] = await Promise.all([df('lint'), df('graph', 'w')]);
  expect(linted.exitCode).toBe(2);
  expect(linted.stdout.split('\n').slice(0, 2)).toEqual([
    `${faulty}:1:1: Unknown key "nome". Did you mean "name"?`,
    `${faulty}:3:20: Unknown key "nxt". Did you mean "next"?`,
  ]);
  expect(drawn.stdout).toBe('a  (gates: pick)\n  yes → $done\n  no → $failed');
});
