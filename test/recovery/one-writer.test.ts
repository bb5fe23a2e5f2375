import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { readMail } from '../../harness/engine/mail.ts';
import { tryLock } from '../../harness/system/lock.ts';
import { BUILD, eventually, makeProject, plan } from '../support/project.ts';
import { isExhaustive, killedAt, PATIENCE_MS } from './support.ts';

const HELD = `until [ -f "$SCRATCH/go" ]; do sleep 0.05; done\n${BUILD}`;
const letGo = (project) => project.write(`${project.home}/go`, '');

test(
  "of processes that race to resume a dead owner's run, exactly one wins",
  async () => {
    const [rounds, racers] = isExhaustive ? [200, 20] : [2, 6];
    const project = makeProject({ agents: { forge: 'sleep 600' } });
    await killedAt(project, 'after step.listed', 'run', 'Goal');
    const resumptions = () => project.entries().filter(({ type }) => type === 'run.resumed').length;
    for (let round = 1; round <= rounds; round++) {
      const running = new Set(Array.from({ length: racers }, () => project.df('resume')));
      const refusals = [];
      for (const racer of running) racer.then((result) => running.delete(racer) && refusals.push(result));
      await eventually(() => running.size <= 1 && project.calls().length > round);
      const [winner] = running;
      const refused = { exitCode: 1, stderr: expect.stringMatching(`process ${winner.pid} on .*kill ${winner.pid}`) };
      expect(refusals).toMatchObject(Array(racers - 1).fill(refused));
      expect([resumptions(), project.calls().length]).toEqual([round, round + 1]);
      winner.kill('SIGKILL');
      await winner;
    }
    expect((await project.json('verify')).problems).toEqual([]);
  },
  PATIENCE_MS,
);

async function stoppedAtTheForge() {
  const project = makeProject({ agents: { forge: HELD } });
  const holder = project.df('run', 'Goal');
  await eventually(() => project.calls().length === 2);
  holder.kill('SIGSTOP');
  onTestFinished(() => void holder.kill('SIGCONT'));
  return { project, holder, lock: project.state('runs', '1', 'lock') };
}

test('a holder that is stopped keeps its run, is named with the remedy, and carries on when woken', async () => {
  const { project, holder } = await stoppedAtTheForge();
  // Past the time at which its heartbeat is stale.
  if (isExhaustive) await sleep(25_000);
  const remedy = new RegExp(`process ${holder.pid}\\b.*suspended.*kill -CONT ${holder.pid}`);
  expect(await project.json('status')).toMatchObject({ state: 'running', reason: expect.stringMatching(remedy) });
  expect((await project.json('resume')).error).toMatch(remedy);
  expect((await project.json('pause')).error).toMatch(remedy);
  holder.kill('SIGCONT');
  await eventually(async () => (await project.json('status')).state === 'parked');
  letGo(project);
  await holder;
  expect((await project.json('resume')).state).toBe('done');
  expect(project.calls()).toHaveLength(4);
});

test('a holder on another machine, stopped past the stale time, wakes to find itself fenced out', async () => {
  const { project, holder, lock } = await stoppedAtTheForge();
  fs.writeFileSync(`${lock}/1`, JSON.stringify({ pid: holder.pid, host: 'another', boot: 'another' }));
  expect((await project.json('resume')).error).toContain('another machine');
  fs.utimesSync(`${lock}/heartbeat`, new Date(0), new Date(0));
  const taker = project.df('resume');
  await eventually(() => project.calls().length === 3);
  letGo(project);
  holder.kill('SIGCONT');
  expect(await holder).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('took this run over') });
  expect((await taker).exitCode).toBe(0);
  expect(project.calls().slice(3)).toEqual(['crucible T1 1', 'skeptic T1 1']);
  expect((await project.json('verify')).problems).toEqual([]);
});

test('override from a second terminal reaches a run that waits for an inbox', async () => {
  const architect = plan('- [ ] T1 Add a file [audit]\n  - accept: it is there');
  const project = makeProject({ agents: { architect, auditor: { use: 'inbox' } } });
  const running = project.df('run', 'Goal', '--wait');
  await eventually(async () => (await project.json('status')).state === 'waiting');
  expect((await project.json('override', '--why', 'Seen', '--outcome', 'fine')).error).toContain('not "fine"');
  expect(await project.json('override', '--why', 'I read it', '--wait')).toMatchObject({ exitCode: 0, state: 'done' });
  expect((await running).exitCode).toBe(0);
  expect(project.git('log', '-1', 'factory/1-goal')).toContain('Factory-Override: auditor: I read it');
  expect((await project.json('verify')).problems).toEqual([]);
});

test('of an approval and a rejection that race, the one that is not taken says so', async () => {
  const project = makeProject({ line: { autonomy: 'supervised' } });
  await project.df('run', 'Goal');
  // While the run is held, both find the question open.
  const release = await tryLock(project.state('runs/1/lock'), () => undefined);
  const mail = () => JSON.stringify(readMail(project.state('runs/1')));
  const approving = project.df('approve');
  await eventually(() => mail().includes('approve'));
  const rejecting = project.df('reject', '--why', 'No');
  await eventually(() => mail().includes('reject'));
  release();
  expect(await approving).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Your approve was not taken') });
  expect([0, 3]).toContain((await rejecting).exitCode);
});
