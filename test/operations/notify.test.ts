import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, eventually } from '../support/project.ts';
import { kill, makeWatched, quick } from '../support/watching.ts';

const RECORD = 'cat >>"$SCRATCH/told"';
const ASKS =
  'name: asks\nsteps:\n  ask: { approve: Go on?, next: { approve: last, reject: $failed } }\n  last: { gate: ok, reads: [goal], next: $done }\n';

function setUp(notify = RECORD) {
  const project = makeWatched({ line: notify ? { notify } : {} });
  project.write('.factory/workflows/asks.yaml', ASKS);
  const path = join(project.home, 'told');
  const told = () => (existsSync(path) ? project.read(path).split('\n').slice(0, -1).map(JSON.parse) : []);
  return { project, told, stops: () => told().map(({ run, state }) => `${Number.parseInt(run, 10)} ${state}`) };
}

test('is called once for each stop, under every verb, with the run on stdin', async () => {
  const { project, told, stops } = setUp();
  project.env.MY_API_TOKEN = 'Zq8vN3xK7mW2pL9tR4yB6cD1';
  await project.df('run', '$(touch owned) `touch owned`', '--workflow', 'asks');
  await project.df('resume');
  await project.df('pause');
  await project.df('resume');
  await project.df('approve');
  await project.df('resume');
  await project.df('run', 'Another', '--workflow', 'asks');
  await project.df('abort', '--why', `It leaked ${project.env.MY_API_TOKEN}`);
  expect(stops()).toEqual(['1 waiting', '1 parked', '1 done', '2 waiting', '2 aborted']);
  expect(told()[0]).toMatchObject({
    step: 'ask',
    branch: expect.stringContaining('factory/1-'),
    reason: 'Go on?',
    tasks: [],
  });
  expect(JSON.stringify(told())).not.toContain(project.env.MY_API_TOKEN);
  expect(project.exists('.factory/owned')).toBe(false);
});

test('is called while a command waits, and may itself answer', async () => {
  const answer = `[ "$DF_STATE" != waiting ] || node '${CLI}' approve "$DF_RUN" --line "$DF_LINE"`;
  const { project, stops } = setUp(`${RECORD}; ${answer}`);
  expect((await project.json('run', 'Waits', '--workflow', 'asks', '--wait')).state).toBe('done');
  await project.df('run', 'Leaves', '--workflow', 'asks');
  expect(stops()).toEqual(['1 waiting', '1 done', '2 waiting', '2 done']);
});

test('is not lost to a crash, repeated by a restart, or called for runs from before it was set', async () => {
  const { project, stops } = setUp('');
  await project.df('run', 'Before', '--workflow', 'quick');
  project.configure({ notify: `if [ -e "$SCRATCH/pid" ]; then kill -9 "$(cat "$SCRATCH/pid")"; else ${RECORD}; fi` });
  const running = project.df('run', 'Killed', '--workflow', 'quick');
  const pid = project.write(join(project.home, 'pid'), String(running.pid));
  expect((await running).signal).toBe('SIGKILL');
  rmSync(pid);
  for (const number of [3, 4]) {
    project.drop('inbox/goal.md', quick('Watched'));
    const watching = await project.watch();
    await eventually(() => stops().includes(`${number} done`));
    await kill(watching, 'SIGTERM');
  }
  expect(stops()).toEqual(['2 done', '3 done', '4 done']);
});

test('that fails or hangs is reported and harms no run, and a new one applies at once and stales nothing', async () => {
  const { project, stops } = setUp('echo No such hook >&2; exit 9');
  const failed = await project.json('run', 'Goal', '--workflow', 'asks');
  expect(failed).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('`notify` exited 9. No such hook') });

  project.configure({ notify: `${RECORD}; [ "$DF_STATE" != parked ] || sleep 600` });
  const pausing = project.df('pause');
  await eventually(() => stops().length > 0);
  await project.df('resume', '--repin');
  expect(project.entries().find(({ type }) => type === 'run.repinned').changed).toEqual(['line.yaml']);
  expect((await project.json('approve')).state).toBe('done');
  expect((await kill({ child: pausing }, 'SIGINT')).exitCode).toBe(0);
  expect(stops()).toEqual(['1 parked', '1 done']);
});
