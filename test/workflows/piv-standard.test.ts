import { describe, expect, test } from 'vitest';
import { BUILD, briefing, HIGH, inTurn, MEDIUM, makeProject, plan, review } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';

const FLAGGED = plan('- [ ] T1 Add a file [audit]\n  - accept: it is there');
const TWO = plan('- [ ] T1 First\n  - accept: a\n- [ ] T2 Second\n  - accept: b\n  - needs: T1');

describe('on a dark line', () => {
  test('a goal lands on its own branch, and the operator’s checkout is untouched', async () => {
    const project = makeProject({ branch: 'develop', agents: { architect: TWO } });
    project.write('app.txt', 'uncommitted\n');
    const [head, dirt] = [project.git('rev-parse', 'HEAD'), project.git('status', '--porcelain', '-uall')];

    const run = await project.json('run', 'Add two files');
    expect(run).toMatchObject({
      exitCode: 0,
      state: 'done',
      step: null,
      branch: 'factory/1-add-two-files',
      reason: null,
    });
    expect(run.tasks).toMatchObject([
      { id: 'T1', state: 'done' },
      { id: 'T2', state: 'done' },
    ]);
    expect(project.git('log', '--format=%s', `develop..${run.branch}`)).toBe('Second\nFirst');
    expect(project.git('show', `${run.branch}:app.txt`)).toBe('one\ntwo\nthree');
    expect(project.git('log', '-1', '--format=%(trailers)', run.branch)).toContain(
      `skeptic.satisfied by skeptic (${hasSandbox ? 'bubblewrap' : 'unconfined'})`,
    );
    expect(project.read(`${run.artifacts}/TASKS.md`)).toMatch(/\[x\] T1.*\[x\] T2/s);
    expect([project.git('rev-parse', 'HEAD'), project.git('status', '--porcelain', '-uall')]).toEqual([head, dirt]);
    expect(project.exists(project.state('workspaces', run.run))).toBe(false);
    expect(project.git('for-each-ref', 'refs/dark-factory')).toBe('');
    // Once on the base, and twice for each task. The second task's base is the first one's result.
    expect(project.suiteRuns()).toBe(5);
    expect(await project.json('verify')).toMatchObject({ ok: true, commits: 2 });
  });

  test('each persona gets what its step reads, and the Skeptic nobody’s words', async () => {
    const forge = `${BUILD}${briefing('done', 'FORGE-WORDS')}git add -A; git commit -qm FORGE-WORDS`;
    const crucible = review('CLEARED', [{ severity: 'low', claim: 'CRUCIBLE-WORDS' }]);
    const skeptic = `git log >"$SCRATCH/history"\n${review('SATISFIED')}`;
    const project = makeProject({ agents: { architect: FLAGGED, forge, crucible, skeptic } });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect(project.seen('forge-T1-1')).toEqual(['checks.md', 'goal.md', 'task.md']);
    expect(project.seen('skeptic-T1-1')).toEqual(['diff.patch', 'evidence.md', 'task.md']);
    expect(project.seen('skeptic-T1-1', 'prompt') + project.read(`${project.home}/history`)).not.toMatch(/-WORDS/);
    expect(project.seen('auditor-T1-1', 'prompt')).toMatch(/FORGE-WORDS.*CRUCIBLE-WORDS/s);
  });

  test.each([
    ['crucible', 'VETOED', HIGH, 'CLEARED', 'verdict.md'],
    ['crucible', 'CONDITIONAL', MEDIUM, 'CLEARED', 'verdict.md'],
    ['skeptic', 'ISSUES', HIGH, 'SATISFIED', 'challenge.md'],
    ['auditor', 'REJECTED', HIGH, 'APPROVED', 'audit.md'],
  ])('the %s’s %s goes back to the Forge with its findings', async (persona, bad, finding, good, file) => {
    const project = makeProject({
      agents: { architect: FLAGGED, [persona]: inTurn(review(bad, [finding]), review(good)) },
    });
    const run = await project.json('run', 'Goal');
    expect(run.state).toBe('done');
    expect(project.seen('forge-T1-2', file)).toMatch(new RegExp(`id: F1.*${finding.claim}`, 's'));
    expect(project.seen(`${persona}-T1-2`, file)).toContain('id: F1');
    expect(project.git('show', `${run.branch}:T1.txt`)).toBe('T1 2');
  });

  test('CONDITIONAL sends a task back only once', async () => {
    const project = makeProject({ agents: { crucible: review('CONDITIONAL', [MEDIUM]) } });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect(project.calls().filter((call) => call.startsWith('forge'))).toHaveLength(2);
  });

  test('the Crucible’s rerun counts, whatever its verdict', async () => {
    const verify = [{ run: 'echo >>"$SCRATCH/suites"; test "$(wc -l <"$SCRATCH/suites")" -ne 3' }];
    const project = makeProject({ line: { verify } });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect(project.calls().slice(1, 4)).toEqual(['forge T1 1', 'crucible T1 1', 'forge T1 2']);
    expect(project.seen('forge-T1-2', 'evidence.md')).toMatch(/FAILED.*flaky/s);
    expect(project.seen('auditor-T1-1', 'evidence.md')).toContain('Earlier in this task, these are flaky');
  });

  test('a malformed review is the reviewer’s to retry, not the Forge’s', async () => {
    const project = makeProject({
      agents: { crucible: inTurn('echo Looks good >"$DF_OUT"', review('VETOED'), review('CLEARED')) },
    });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect(project.calls().slice(1, -1)).toEqual(['forge T1 1', 'crucible T1 1', 'crucible T1 2', 'crucible T1 3']);
    expect(project.seen('crucible-T1-2', 'refusal.md')).toMatch(/malformed.*Looks good/s);
  });

  test('a blocked task stops with its reason, and holds up only what needs it', async () => {
    const architect = plan(
      '- [ ] T1 A\n  - accept: a\n- [ ] T2 B\n  - accept: b\n  - needs: T1\n- [ ] T3 C\n  - accept: c',
    );
    const forge = `if [ "$DF_TASK" = T1 ]; then\n${briefing('blocked', 'There is no API key.')}else\n${BUILD}fi`;
    const project = makeProject({ agents: { architect, forge } });
    const run = await project.json('run', 'Goal');
    expect(run).toMatchObject({
      exitCode: 1,
      state: 'failed',
      reason: 'T1 blocked: There is no API key.\nT2 did not start: it needs T1',
    });
    expect(run.tasks.map(({ state }) => state)).toEqual(['blocked', 'pending', 'done']);
    expect(project.calls()).not.toContain('forge T1 2');
    expect(await project.json('deliver')).toMatchObject({ exitCode: 1, error: expect.stringContaining(run.branch) });
  });

  test('[skip-skeptic] takes the short line, unless the task needs an audit too', async () => {
    const architect = plan(
      '- [ ] T1 A [skip-skeptic]\n  - accept: a\n- [ ] T2 B [skip-skeptic] [escalate]\n  - accept: b',
    );
    const project = makeProject({ agents: { architect } });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect(project.calls().slice(1).join()).toBe(
      'forge T1 1,crucible T1 1,forge T2 1,crucible T2 1,skeptic T2 1,auditor T2 1',
    );
  });
});

describe('on a supervised line', () => {
  const line = { autonomy: 'supervised' };

  test('the operator edits the plan, is refused a bad edit, and decides after the Skeptic', async () => {
    const project = makeProject({ line });
    const asked = await project.json('run', 'Goal');
    expect(asked).toMatchObject({
      exitCode: 3,
      state: 'waiting',
      step: 'plan',
      tasks: [{ id: 'T1', state: 'pending' }],
    });
    const { draft } = asked.waiting[0];
    expect((await project.json('audit')).exitCode).toBe(2);

    project.write(draft, '- [ ] T9 Mine\n  - needs: T8\n');
    expect(await project.json('approve')).toMatchObject({ step: 'plan', reason: expect.stringContaining('needs T8') });
    project.write(draft, project.read(draft).replace('needs: T8', 'accept: mine'));
    expect(await project.json('approve')).toMatchObject({
      exitCode: 3,
      step: 'operator',
      tasks: [{ id: 'T9', state: 'waiting' }],
    });
    expect((await project.df('next')).stdout).toMatch(/\+T9 1.*dark-factory audit 1/s);
    expect((await project.json('diff')).files).toEqual([{ path: 'T9.txt', lines: 1 }]);

    expect(await project.json('approve')).toMatchObject({ exitCode: 0, state: 'done' });
    expect(project.calls().join()).not.toContain('auditor');
    expect((await project.json('verify')).ok).toBe(true);
  });

  test('a rejection’s reason reaches the Architect or the Forge, and an audit can be asked for', async () => {
    const project = makeProject({ line });
    await project.df('run', 'Goal');
    expect((await project.json('reject')).exitCode).toBe(2);
    await project.df('reject', '--why', 'Smaller tasks');
    expect(project.seen('architect--2', 'rejection.md')).toBe('Smaller tasks\n');
    await project.df('approve');
    expect(project.seen('forge-T1-1')).not.toContain('rejection.md');
    await project.df('reject', '--why', 'Name it $(better)');
    expect(project.seen('forge-T1-2', 'rejection.md')).toBe('Name it $(better)\n');
    expect((await project.json('audit')).state).toBe('done');
    expect(project.calls().at(-1)).toBe('auditor T1 1');
  });

  test('the operator is told of an Auditor’s rejection, and overruling it is on the record', async () => {
    const project = makeProject({ line, agents: { auditor: review('REJECTED', [HIGH]) } });
    await project.df('run', 'Goal');
    await project.df('approve');
    expect(await project.json('audit')).toMatchObject({
      step: 'operator',
      reason: expect.stringContaining('REJECTED'),
    });
    expect(project.seen('crucible-T1-2', 'audit.md')).toContain(HIGH.claim);
    expect((await project.df('next')).stdout).toContain(HIGH.claim);
    const { branch } = await project.json('approve');
    expect(project.git('log', '-1', branch)).toMatch(/auditor.rejected by auditor \(\w+\), now stale/);
  });

  test('approval does not land a flagged task: the Auditor is asked all the same', async () => {
    const project = makeProject({ line, agents: { architect: FLAGGED, auditor: { use: 'inbox' } } });
    await project.df('run', 'Goal');
    await project.df('approve');
    const run = await project.json('approve');
    expect(run).toMatchObject({
      state: 'waiting',
      step: 'auditor',
      stderr: expect.stringContaining('cannot land without'),
    });
    expect(project.filesOn(run.branch)).not.toContain('T1.txt');
  });
});

test('a manual line asks after every agent’s step', async () => {
  const project = makeProject({ line: { autonomy: 'manual' } });
  const stops = [await project.json('run', 'Goal')];
  while (stops.at(-1).state === 'waiting') {
    stops.push(await project.json(...(stops.length === 3 ? ['reject', '--why', 'Again'] : ['approve'])));
  }
  expect(stops.map(({ step }) => step)).toEqual([
    ...['architect:passed', 'plan', 'forge:submitted', 'forge:submitted'],
    ...['crucible:cleared', 'skeptic:satisfied', 'operator', null],
  ]);
  expect(project.seen('forge-T1-2', 'rejection.md')).toBe('Again\n');
});
