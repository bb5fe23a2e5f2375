import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { ownRealm, startOf } from '../../harness/system/process-identity.ts';
import { BUILD, CLI, eventually, makeProject, review } from '../support/project.ts';
import { isAlive } from '../system/support.ts';
import { killedAt, processesOf } from './support.ts';

const UNCONFINED = { sandbox: 'none' };
const WAIT = 'touch "$SCRATCH/waiting"; until [ -f "$SCRATCH/go" ]; do sleep 0.05; done';
const JUST_BOOTED = "require('node:os').uptime = () => process.uptime();";
const firstTime = (snippet) => `if [ ! -f "$SCRATCH/waiting" ]; then ${snippet}; fi`;

async function stoppedBy(signal, project) {
  const running = project.df('run', 'Goal');
  await eventually(() => project.exists(`${project.home}/waiting`));
  running.kill(signal);
  return running;
}

test('an orphan that finishes on its own is not called again', async () => {
  const project = makeProject({ agents: { crucible: `${WAIT}\n${review('CLEARED')}` }, line: UNCONFINED });
  await stoppedBy('SIGKILL', project);
  project.write(`${project.home}/go`, '');
  await eventually(() => processesOf(project).length === 0);
  expect(await project.json('resume')).toMatchObject({ state: 'done', stderr: expect.stringContaining('stands') });
  expect(project.calls()).toEqual(['architect 1', 'forge T1 1', 'crucible T1 1', 'skeptic T1 1']);
});

test('the draft of a reviewer that had not finished is no verdict, and its call is on the account', async () => {
  const crucible = `${review('CLEARED')}${firstTime(WAIT)}`;
  const project = makeProject({ agents: { crucible }, line: UNCONFINED });
  await stoppedBy('SIGKILL', project);
  expect(await project.json('resume')).toMatchObject({ state: 'done', spent: { calls: 5 } });
  expect(project.calls().slice(2, 4)).toEqual(['crucible T1 1', 'crucible T1 1']);
  expect(processesOf(project)).toEqual([]);
});

test('what a finished call cost is counted once, though the engine died before recording it', async () => {
  const architect = `echo '{"usd":0.25}' >"$DF_USAGE"; printf -- '- [ ] T1 A\\n  - accept: b\\n' >"$DF_OUT"`;
  const project = makeProject({ agents: { architect } });
  await killedAt(project, 'before step.spent', 'run', 'Goal');
  await killedAt(project, 'before step.worked', 'resume');
  const { spent } = await project.json('resume');
  expect([spent.billedUsd + spent.notionalUsd, spent.calls, project.calls().length]).toEqual([0.25, 4, 4]);
});

test('the children of a test command are ended, though they left its group and it has exited', async () => {
  const detached = `node -e "require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref()"`;
  const project = makeProject({ line: { ...UNCONFINED, verify: firstTime(`${detached}; sleep 600 & ${WAIT}`) } });
  await stoppedBy('SIGKILL', project);
  project.write(`${project.home}/go`, '');
  await eventually(() => processesOf(project).every((command) => /^sleep.600/.test(command)));
  expect(processesOf(project)).toHaveLength(2);
  expect((await project.json('resume')).state).toBe('done');
  expect(processesOf(project)).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'after a reboot, a process with the same pid and start is not ours',
  async () => {
    const project = makeProject();
    await killedAt(project, 'after step.listed', 'run', 'Goal');
    const stranger = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    const [pid, started, boot, { pids }] = [stranger.pid, startOf(stranger.pid), 'an-earlier-boot', ownRealm()];
    const claim = project.state('runs', '1', 'lock', '1');
    project.write(claim, JSON.stringify({ ...JSON.parse(project.read(claim)), pid, started, boot }));
    project.write(project.state('processes', `99999@1@${boot}@${pids}`), `${pid}\t${started}\n`);
    expect((await project.json('status')).state).toBe('interrupted');
    expect((await project.json('resume')).state).toBe('done');
    expect(isAlive(pid)).toBe(true);
    stranger.kill();
    await once(stranger, 'exit');
  },
);

test('files that a power cut emptied are put back, and the rest of the half-done work stays', async () => {
  const project = makeProject({ agents: { forge: `${firstTime(`echo half >half.txt; ${WAIT}`)}\n${BUILD}` } });
  await stoppedBy('SIGKILL', project);
  const [task] = fs.readdirSync(project.state('workspaces', '1-goal'));
  project.write(project.state('workspaces', '1-goal', task, 'code', 'app.txt'), '');
  project.env.NODE_OPTIONS = `--require ${project.write(`${project.home}/reboot.cjs`, JUST_BOOTED)}`;
  const { branch, stderr } = await project.json('resume');
  expect(stderr).toContain('Put back: app.txt');
  expect(project.git('diff', '--name-status', 'main', branch)).toBe('A\tT1.txt\nA\thalf.txt');
});

test.each(['SIGTERM', 'SIGHUP'])('%s ends the agent, keeps its work and says how to resume', async (signal) => {
  const project = makeProject({ agents: { forge: `${firstTime(`echo half >half.txt; ${WAIT}`)}\n${BUILD}` } });
  const stopped = await stoppedBy(signal, project);
  expect(stopped).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('dark-factory resume 1') });
  expect(processesOf(project)).toEqual([]);
  expect(project.filesOn((await project.json('resume')).branch)).toContain('half.txt');
});

test('a run under nohup outlives its terminal', async () => {
  const project = makeProject({ agents: { forge: `${WAIT}\n${BUILD}` } });
  const log = fs.openSync(`${project.home}/nohup.out`, 'a');
  const options = { cwd: project.repo, env: project.env, stdio: ['ignore', log, log] };
  const running = spawn('nohup', [process.execPath, CLI, 'run', 'Goal'], options);
  await eventually(() => project.exists(`${project.home}/waiting`));
  running.kill('SIGHUP');
  project.write(`${project.home}/go`, '');
  expect(await once(running, 'exit')).toEqual([0, null]);
});

test('a delivery that merged but was not recorded is recorded by resume, with no second merge or suite run', async () => {
  const project = makeProject();
  await project.df('run', 'Goal');
  project.commit({ 'other.txt': 'The base has moved' });
  await killedAt(project, 'before run.delivered', 'deliver');
  const [merged, suites] = [project.git('rev-parse', 'main'), project.suiteRuns()];
  expect(await project.json('resume')).toMatchObject({ exitCode: 0, delivered: merged });
  expect([project.git('rev-parse', 'main'), project.suiteRuns()]).toEqual([merged, suites]);
  expect((await project.json('verify')).problems).toEqual([]);
});

test('damage in the middle of a ledger is reported by every verb, and nothing is changed', async () => {
  const project = makeProject();
  await killedAt(project, 'after step.listed', 'run', 'Goal');
  const path = project.state('runs', '1', 'ledger.jsonl');
  const damaged = project.read(path).replace('"step.called"', '"step.culled"');
  fs.writeFileSync(path, damaged);
  for (const verb of ['status', 'resume', 'log', 'verify', 'abort']) {
    const said = { exitCode: 1, all: expect.stringMatching(/damaged: record \d+ .*Restore/) };
    expect(await project.df(verb), verb).toMatchObject(said);
  }
  expect(project.read(path)).toBe(damaged);
  expect((await project.json('run', 'Another')).state).toBe('done');
});
