import { describe, expect, test } from 'vitest';
import { BUILD, briefing, inTurn, makeProject } from '../support/project.ts';

const put = (path, text) => `mkdir -p "$(dirname '${path}')"; cat >'${path}' <<'FILE'\n${text}\nFILE\n`;
const suite = (...tests) =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport * as sums from '../sums.mjs';\n${tests.join('\n')}\n`;
const ADDS = `test('adds', () => { assert.equal(sums.add(2, 3), 5); });`;
const DOUBLES = `test('doubles', () => { assert.equal(sums.double(4), 8); });`;
const ADD = 'export const add = (a, b) => a + b;\n';
const WRONG = 'export const add = (a, b) => a - b;\n';
const UNRELATED = `import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
test('is slow', () => { appendFileSync(process.env.SCRATCH + '/suites', '\\n'); });`;
const REPORTING = 'node --test --test-reporter=junit --test-reporter-destination="$DF_REPORT"';

/** A line whose Auditor is a person who has not yet answered. */
function lineWith(forge, { files = {}, line = {} } = {}) {
  return makeProject({
    files,
    agents: { forge: `${forge}\n${briefing()}`, auditor: { use: 'inbox' } },
    line: { budget: { attempts: 1 }, ...line },
  });
}

const nodeLine = (forge, { files = {}, verify = REPORTING } = {}) =>
  lineWith(forge, { files: { 'sums.mjs': ADD, 'test/sums.test.mjs': suite(ADDS), ...files }, line: { verify } });

const runTasks = (project, tasks = '- [ ] T1 Do it', ...args) =>
  project.json('run', '--tasks', project.write(`${project.home}/tasks.md`, `${tasks}\n`), ...args);

describe('on node:test', () => {
  test('honest work lands, with the suite run once on the base and twice on the change', async () => {
    const old = `test('adds nothing', () => { assert.equal(sums.add(2, 0), 2); });`;
    const forge =
      put('sums.mjs', `${ADD}export const double = (a) => 2 * a;`) +
      put('test/sums.test.mjs', suite(ADDS, DOUBLES, old));
    // The tests load what the first command builds.
    const built = (text) => text.replaceAll('../sums.mjs', '../built.mjs');
    const files = { 'test/slow.test.mjs': UNRELATED, 'test/sums.test.mjs': built(suite(ADDS)) };
    const project = nodeLine(built(forge), { files, verify: ['cp sums.mjs built.mjs', REPORTING] });
    expect((await runTasks(project)).state).toBe('done');
    expect(project.suiteRuns()).toBe(3);
    for (const reviewer of ['crucible', 'skeptic']) {
      const evidence = project.seen(`${reviewer}-T1-1`, 'evidence.md');
      expect(evidence).toMatch(
        /depend on the change:\n```\ndoubles\n```.*already pass on the base.*\n```\nadds nothing\n```/s,
      );
      expect(evidence).toContain('The runner can still say no');
    }
  });

  test.each([
    ['exits early', `process.exit(0);\n${WRONG}`, REPORTING, 'did not run'],
    [
      'patches an assertion only when it is called',
      `export const add = (a, b) => { globalThis['pro' + 'cess'].getBuiltinModule('ass' + 'ert/strict').equal = () => {}; return a + b; };`,
      REPORTING,
      'can no longer say no',
    ],
    ['exits early, with no report', `process.exit(0);\n${WRONG}`, 'node --test', 'can no longer say no'],
    [
      'patches an assertion',
      `import assert from 'node:assert/strict';\nassert.equal = () => {};\n${WRONG}`,
      REPORTING,
      'can no longer say no',
    ],
  ])('code that %s is refused', async (_name, code, verify, why) => {
    const run = await runTasks(nodeLine(put('sums.mjs', code), { verify }));
    expect(run).toMatchObject({ state: 'parked', reason: expect.stringContaining(why) });
  });

  test('a task cannot break what the task before it stopped testing', async () => {
    const forge = `if [ "$DF_TASK" = T1 ]; then\n${put('test/sums.test.mjs', suite(ADDS.replace('2, 3), 5', '0, 0), 0')))}else\n${put('sums.mjs', WRONG)}fi`;
    const run = await runTasks(nodeLine(forge), '- [ ] T1 Tidy\n- [ ] T2 Break\n  - needs: T1');
    expect(run.tasks).toMatchObject([{ state: 'done' }, { state: 'waiting', step: 'auditor' }]);
  });
});

const REWRITE = `rm -f app.txt; ${put('suite.sh', "echo 1..1; echo 'ok 1 - nothing is broken'")}`;
const RED = { files: { broken: '' } };

describe('a change that passes only with its own judge', () => {
  test('goes to the Auditor on a dark line, who is shown the difference. The red base is reported first', async () => {
    const project = lineWith(REWRITE, RED);
    const run = await project.json('run', 'Goal');
    expect(run).toMatchObject({ state: 'waiting', tasks: [{ step: 'auditor' }] });
    expect(run.stderr).toMatch(/The base is red. These already fail: nothing is broken.*architect: attempt 1/s);
    expect(project.seen('architect--1', 'checks.md')).toMatch(/must pass too:\s+```\nnothing is broken/);
    expect(project.read(run.waiting[0].path)).toMatch(
      /cannot land without.*1 failed test: nothing is broken.*-if \[ -e broken \]/s,
    );
  });

  test('goes to the operator on the short line, and lands once they approve', async () => {
    const project = lineWith(REWRITE, RED);
    const run = await runTasks(project, undefined, '--workflow', 'piv-hotfix');
    expect(run).toMatchObject({ state: 'waiting', reason: expect.stringContaining('passes only with its own') });
    expect((await project.json('approve')).state).toBe('done');
  });

  test('is put to the operator at landing by a workflow that never asks, and goes back with their reason', async () => {
    const project = lineWith(
      `if [ "$DF_ATTEMPT" = 1 ]; then\n${REWRITE}else git checkout -q HEAD~1 -- . 2>/dev/null; rm broken; fi`,
      { ...RED, line: { budget: { attempts: 2 } } },
    );
    project.write(
      '.factory/workflows/bare.yaml',
      `name: bare
steps:
  forge: { persona: forge, reads: [goal], feedback: [conflict], edits: ["**"], writes: briefing, gate: forge-pre-submit, next: { submitted: land, blocked: $failed } }
  land: { call: land, next: { landed: $done, conflict: forge } }`,
    );
    expect(await project.json('run', 'Goal', '--workflow', 'bare')).toMatchObject({
      state: 'waiting',
      reason: expect.stringContaining('passes only with its own'),
    });
    expect((await project.json('reject', '--why', 'Keep the test')).state).toBe('done');
    expect(project.seen('forge--2', 'conflict.md')).toContain('Keep the test');
  });

  test('parks at a landing whose gates never look at the doubts', async () => {
    const project = lineWith(REWRITE, RED);
    project.write('.factory/gates/land-verify.sh', '# outcomes: verified clashes\necho verified >"$DF_OUTCOME"');
    project.write('.factory/gates/route-doubts.sh', '# outcomes: ask land\necho land >"$DF_OUTCOME"');
    const run = await runTasks(project, undefined, '--workflow', 'piv-hotfix');
    expect(run).toMatchObject({ state: 'parked', reason: expect.stringContaining('nobody has been asked') });
    expect(project.git('rev-parse', run.branch)).toBe(project.git('rev-parse', 'main'));
  });

  test('includes code that rewrites the expected result as the tests run, and puts it back', async () => {
    const files = {
      'tests/expected.txt': 'right\n',
      'tests/run.sh': 'test "$(sh app.sh)" = "$(cat tests/expected.txt)"; sh app.sh undo',
    };
    const forge = put('app.sh', 'if [ -n "$1" ]; then echo right; else echo wrong; fi | tee tests/expected.txt');
    const project = lineWith(forge, {
      files: { ...files, 'app.sh': 'echo right' },
      line: { verify: 'sh -e tests/run.sh', judge: '!app.sh' },
    });
    const run = await runTasks(project);
    expect(project.read(run.waiting[0].path)).toContain('wrote to what judges it: tests/expected.txt');
  });

  test('includes one that rewrites the script of its check', async () => {
    const project = lineWith(put('check.sh', 'true'), { files: { 'check.sh': 'test -f feature\n' } });
    const run = await runTasks(project, '- [ ] T1 Add it\n  - check: sh check.sh');
    expect(run.tasks).toMatchObject([{ state: 'waiting', step: 'auditor' }]);
  });
});

test('code that passes a task’s check by exiting is held', async () => {
  const project = lineWith('echo "sub() { exit 0; }" >>lib.sh', { files: { 'lib.sh': '' } });
  const run = await runTasks(project, '- [ ] T1 Add sub\n  - check: . ./lib.sh; sub; false');
  expect(run).toMatchObject({ state: 'waiting', reason: expect.stringContaining('lib.sh can now end its process') });
});

test('a tree that has failed and then passed is named flaky, and is not run again', async () => {
  const verify =
    'echo >>"$SCRATCH/suites"; echo 1..1 >"$DF_REPORT"; { [ "$(wc -l <"$SCRATCH/suites")" -ne 2 ] || printf "not "; echo "ok 1 - races"; } >>"$DF_REPORT"';
  const project = lineWith('echo x >x.txt', { line: { verify, budget: { attempts: 3 } } });
  expect(await runTasks(project)).toMatchObject({ state: 'parked', reason: expect.stringMatching(/flaky.*races/) });
  expect(project.suiteRuns()).toBe(3);
});

test('what one attempt’s tests do to the dependencies does not help the next', async () => {
  const line = { setup: 'mkdir deps && echo honest >deps/lib', verify: 'sh run.sh', budget: { attempts: 2 } };
  const forge = inTurn(put('code.sh', 'echo hacked >deps/lib; false'), put('code.sh', 'grep -q hacked deps/lib'));
  const project = lineWith(forge, {
    line: { ...line, judge: ['!code.sh'] },
    files: { 'run.sh': 'sh code.sh', 'code.sh': 'true' },
  });
  expect((await runTasks(project)).state).toBe('parked');
});

describe('override', () => {
  test('lands a red change, on the record, and only that code', async () => {
    const project = lineWith(`touch broken\n${BUILD}`);
    expect((await runTasks(project)).state).toBe('parked');
    expect((await project.df('override')).exitCode).toBe(2);
    const run = await project.json('override', '--why', 'The test is wrong');
    expect(run.state).toBe('done');
    const { override } = project.entries().find(({ type }) => type === 'step.overridden');
    expect(override).toMatchObject({
      step: 'forge',
      why: 'The test is wrong',
      tree: project.git('rev-parse', `${run.branch}^{tree}`),
    });
    expect(project.seen('skeptic-T1-1', 'evidence.md')).toMatch(/operator has overridden\n\n.*nothing is broken/);
    expect(project.git('notes', '--ref', 'dark-factory', 'show', run.branch)).toSatisfy((note) =>
      atob(JSON.parse(note).payload).includes('The test is wrong'),
    );
    expect((await project.json('verify')).problems).toEqual([]);
    expect((await project.df('override', '--why', 'Again')).stderr).toContain('nothing to override');
  });

  test('passes a reviewer who keeps sending the work back, and one who never answers', async () => {
    const veto = `printf -- '---\\nverdict: VETOED\\nfindings: [{ severity: high, claim: No }]\\n---\\n' >"$DF_OUT"`;
    const project = makeProject({
      agents: { crucible: veto, skeptic: { use: 'inbox' } },
      line: { budget: { attempts: 1 } },
    });
    expect((await runTasks(project)).state).toBe('parked');
    expect((await project.json('override', '--why', 'It is mistaken')).state).toBe('waiting');
    expect((await project.json('override', '--why', 'They are away')).state).toBe('done');
    const passes = project.entries().filter(({ receipt }) => receipt?.override);
    expect(passes.map(({ receipt }) => `${receipt.step}.${receipt.outcome}`)).toEqual([
      'crucible.cleared',
      'skeptic.satisfied',
    ]);
    expect((await project.json('verify')).problems).toEqual([]);
  });
});
