import { expect, test } from 'vitest';
import { BUILD, eventually, inTurn, makeProject, review } from '../support/project.ts';
import { isRunning } from '../system/support.ts';

const HANG = `(exec -a "$SCRATCH/sleeper" bash -c 'touch "$SCRATCH/asleep"; sleep 300; :') & wait`;
const HANG_ONCE = `if [ ! -f "$SCRATCH/asleep" ]; then echo half >half.txt; ${HANG}; fi\n${BUILD}`;

const sleeperOf = (project) => eventually(() => project.exists(`${project.home}/asleep`) && `${project.home}/sleeper`);
const ended = (name) => eventually(() => !isRunning(name));

function withWorkflow(steps, gates, options) {
  const project = makeProject(options);
  project.write('.factory/workflows/mine.yaml', `name: mine\nsteps:\n${steps}\n`);
  for (const [name, script] of Object.entries(gates)) project.write(`.factory/gates/${name}.sh`, script);
  return { project, run: (...args) => project.json('run', 'Goal', '--workflow', 'mine', ...args) };
}

test.each([
  ['exit 0', { exitCode: 0, state: 'done' }],
  ['echo Not yet; exit 1', { exitCode: 1, state: 'failed', reason: expect.stringContaining('Not yet') }],
  ['exit 7', { exitCode: 3, state: 'parked', reason: expect.stringContaining('is broken: it exited 7') }],
  ['kill -9 $$', { exitCode: 3, state: 'parked', reason: expect.stringContaining('SIGKILL') }],
])('the smallest workflow, with a gate that does: %s', async (script, result) => {
  expect(await withWorkflow('  only: { gate: ok, next: $done }', { ok: script }).run()).toMatchObject(result);
});

test('each gate starts on a clean checkout', async () => {
  const gates = {
    dirty: 'echo x >app.txt; touch stray; git commit -qam x',
    clean: 'test -z "$(git status --porcelain)" && grep -q one app.txt',
  };
  const { run } = withWorkflow(
    '  a: { gate: [dirty, clean, dirty], next: b }\n  b: { gate: clean, next: $done }',
    gates,
  );
  expect((await run()).state).toBe('done');
});

test('a broken gate blames nobody: once it is mended and repinned, the same work is judged', async () => {
  const step =
    '  make: { persona: forge, edits: ["*.txt"], writes: briefing, gate: mine, next: land }\n  land: { call: land, next: $done }';
  const { project, run } = withWorkflow(
    step,
    { mine: 'exit 2' },
    { agents: { forge: BUILD.replace('$DF_TASK.txt', 'new.txt') } },
  );
  expect((await run()).state).toBe('parked');
  project.write('.factory/gates/mine.sh', 'test -f new.txt');
  expect((await project.json('resume')).state).toBe('parked');
  const resumed = await project.json('resume', '--repin');
  expect(project.filesOn(resumed.branch)).toContain('new.txt');
  expect(project.calls()).toEqual(['forge 1']);
  expect((await project.json('verify')).ok).toBe(true);
});

test('edits are enforced whatever the gates check, and unlanded work is said to be so', async () => {
  const forge = inTurn('mkdir docs; touch docs/a.md code.js', 'rm code.js');
  const { project, run } = withWorkflow(
    '  make: { persona: forge, edits: docs, gate: ok, next: $done }',
    { ok: '' },
    { agents: { forge } },
  );
  expect(await run()).toMatchObject({ state: 'done', reason: expect.stringContaining('not on the branch') });
  expect(project.seen('forge--2', 'refusal.md')).toContain('may not change code.js.');
  expect((await project.json('diff')).files).toEqual([{ path: 'docs/a.md', lines: 0 }]);
});

test('a run step’s script has effects, and its artifact reaches later steps', async () => {
  const steps =
    '  count: { run: count, writes: tally, gate: seven, next: again }\n  again: { gate: read, reads: tally, next: $done }';
  const { project, run } = withWorkflow(steps, {
    seven: 'grep -q 7 "$DF_ARTIFACT"',
    read: 'grep -q 7 "$DF_INPUTS/tally.md"',
  });
  project.write('.factory/workflows/actions/count.sh', 'echo $((DF_ATTEMPT + 5)) >"$DF_OUT"');
  expect((await run()).state).toBe('done');
  expect(project.entries().filter(({ type }) => type === 'step.refused')).toHaveLength(1);
});

test.each([
  ['test -f T1.txt', { state: 'done' }],
  ['test -f T2.txt', { state: 'failed', reason: expect.stringContaining('whole') }],
])('a gate after a child workflow judges all that landed: %s', async (whole, result) => {
  const { project, run } = withWorkflow(
    '  build: { each: tasks, call: hotfix-task, gate: whole, next: $done }\ninputs: [goal, tasks]',
    { whole },
  );
  expect(await run()).toMatchObject(result);
  expect((await project.json('verify')).ok).toBe(true);
});

test('repin stales only the receipts that rested on what changed', async () => {
  const project = makeProject({ line: { autonomy: 'supervised' } });
  await project.df('run', 'Goal');
  await project.df('approve');
  project.configure({ verify: [...project.settings.verify, { run: 'true' }], autonomy: 'dark' });
  expect((await project.json('resume', '--repin')).step).toBe('operator');
  expect((await project.json('approve')).state).toBe('done');
  expect(project.calls().slice(4)).toEqual(['crucible T1 2']);
  expect((await project.json('verify')).ok).toBe(true);
});

test('attempts are capped across restarts, until the operator raises the cap', async () => {
  const project = makeProject({ agents: { forge: inTurn(':', ':', BUILD) }, line: { budget: { attempts: 2 } } });
  expect((await project.json('run', 'Goal')).next).toContainEqual(
    expect.objectContaining({ command: 'resume 1 --attempts 4' }),
  );
  expect((await project.json('resume')).state).toBe('parked');
  expect(project.calls()).toHaveLength(3);
  expect((await project.json('resume', '--attempts', '4')).state).toBe('done');
});

test('a timeout ends the whole process tree and parks', async () => {
  const step = '  make: { persona: forge, edits: ["**"], gate: ok, timeout: 2s, next: $done }';
  const { project, run } = withWorkflow(step, { ok: '' }, { agents: { forge: HANG } });
  expect(await run()).toMatchObject({ state: 'parked', reason: expect.stringContaining('time ran out') });
  await ended(await sleeperOf(project));
});

test.each(['SIGINT', 'SIGKILL'])(
  'after %s, resume repeats no finished step and keeps the half-done work',
  async (signal) => {
    const project = makeProject({ agents: { forge: HANG_ONCE } });
    const running = project.df('run', 'Goal');
    const sleeper = await sleeperOf(project);
    expect(await project.json('status')).toMatchObject({ exitCode: 0, state: 'running', step: 'forge' });
    expect(await project.json('resume')).toMatchObject({
      exitCode: 1,
      error: expect.stringContaining(`process ${running.pid}`),
    });
    running.kill(signal);
    const { stdout } = await running;
    if (signal === 'SIGINT') expect(stdout).toContain('dark-factory resume 1');
    expect((await project.json('status')).state).toBe('interrupted');

    const run = await project.json('resume');
    await ended(sleeper);
    expect(project.calls().slice(0, 3)).toEqual(['architect 1', 'forge T1 1', 'forge T1 1']);
    expect(project.filesOn(run.branch)).toContain('half.txt');
  },
);

test('abort reaches a live run and ends its agent', async () => {
  const project = makeProject({ agents: { forge: HANG } });
  const running = project.df('run', 'Goal');
  const sleeper = await sleeperOf(project);
  expect(await project.json('abort', '--why', 'Wrong goal')).toMatchObject({
    exitCode: 0,
    state: 'aborted',
    reason: 'Wrong goal',
  });
  expect((await running).exitCode).toBe(1);
  await ended(sleeper);
  expect(await project.json('resume')).toMatchObject({ exitCode: 1, state: 'aborted' });
});

test('pause lets the present work finish, and nothing is done twice', async () => {
  const project = makeProject({ agents: { forge: `until [ -f "$SCRATCH/go" ]; do sleep 0.05; done\n${BUILD}` } });
  const running = project.df('run', 'Goal');
  await eventually(() => project.calls().length === 2);
  expect((await project.json('pause')).state).toBe('parked');
  project.write(`${project.home}/go`, '');
  expect((await running).exitCode).toBe(3);
  expect((await project.json('resume')).state).toBe('done');
  expect(project.calls()).toEqual(['architect 1', 'forge T1 1', 'crucible T1 1', 'skeptic T1 1']);
});

test('approve from a second terminal reaches a run that waits', async () => {
  const project = makeProject({ line: { autonomy: 'supervised' } });
  const running = project.df('run', 'Goal', '--wait');
  for (const step of ['plan', 'operator']) {
    await eventually(async () => (await project.json('status')).waiting?.[0]?.step === step);
    await project.df('approve');
  }
  expect((await running).exitCode).toBe(0);
});

test('runs started at once each get their own number, inputs and branch', async () => {
  const project = makeProject({ agents: { forge: `cp "$DF_INPUTS/goal.md" goal.txt\n${BUILD}` } });
  const runs = await Promise.all(['Red', 'Green', 'Blue'].map((goal) => project.json('run', goal)));
  expect(runs.map(({ branch }) => project.git('show', `${branch}:goal.txt`))).toEqual(['Red', 'Green', 'Blue']);
  expect((await project.json('status', '--all')).runs.map(({ run }) => run[0])).toEqual(['3', '2', '1']);
});

test('a killed run’s agent is ended before another run uses its checkout', async () => {
  const project = makeProject({
    agents: { crucible: `test -f "$SCRATCH/asleep" || { ${HANG}; }\n${review('CLEARED')}` },
  });
  const first = project.df('run', 'First');
  const sleeper = await sleeperOf(project);
  first.kill('SIGKILL');
  await first;
  expect((await project.json('run', 'Second')).state).toBe('done');
  expect(isRunning(sleeper)).toBe(false);
});

test('a pause can be taken back while the present work is still going', async () => {
  const project = makeProject({ agents: { forge: `until [ -f "$SCRATCH/go" ]; do sleep 0.05; done\n${BUILD}` } });
  const running = project.df('run', 'Goal');
  await eventually(() => project.calls().length === 2);
  await project.df('pause');
  expect((await project.json('resume')).state).toBe('running');
  project.write(`${project.home}/go`, '');
  expect((await running).exitCode).toBe(0);
});

test('one task out of attempts does not swallow the decision on another', async () => {
  const forge = `test $DF_TASK = T1 || { ${BUILD}}`;
  const files = { 'TASKS.md': '- [ ] T1 A\n- [ ] T2 B\n' };
  const project = makeProject({ agents: { forge }, files, line: { autonomy: 'supervised', budget: { attempts: 1 } } });
  expect((await project.json('run', '--tasks', 'TASKS.md', '--jobs', '2')).state).toBe('parked');
  expect((await project.json('approve')).tasks).toMatchObject([{ state: 'parked' }, { state: 'done' }]);
});
