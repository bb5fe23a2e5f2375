import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { lineAt } from '../../harness/engine/line/folders.ts';
import { readRun } from '../../harness/engine/runs.ts';
import { outlookOf } from '../../harness/operations/watch/outlook.ts';
import { shellWord } from '../../harness/system/text.ts';
import { fold } from '../../harness/workflow/fold.ts';
import { CLI } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';
import { atPoints, MISHAP, PATIENCE_MS, wholeCycle } from './support.ts';

/** A shell in which the project's state folder is a small file system of its own. */
function onSmallDisk(project) {
  const disk = `${project.home}/.local`;
  const mount = ['--unshare-user-try', '--dev-bind', '/', '/', '--size', String(16 << 20), '--tmpfs', disk];
  const shell = execa('bwrap', [...mount, 'bash'], { cwd: project.repo, env: project.env, extendEnv: false });
  const lines = createInterface(shell.stdout)[Symbol.asyncIterator]();
  async function close() {
    shell.stdin.end();
    await shell;
  }
  onTestFinished(close);
  async function sh(line) {
    shell.stdin.write(`${line} </dev/null >"$HOME/stdout" 2>"$HOME/stderr"; echo $?\n`);
    return Number((await lines.next()).value);
  }
  async function json(words, point) {
    const mishap = point ? [`AT=${point}`, `FILL=${disk}/filler`] : [];
    const program = ['env', ...mishap, process.execPath, ...(point ? ['--require', MISHAP] : []), CLI];
    const exitCode = await sh(`${program.map(shellWord).join(' ')} ${words} --json`);
    return { ...JSON.parse(project.read(`${project.home}/stdout`)), exitCode };
  }
  return { json, close, fill: () => sh(`{ cat /dev/zero >>${disk}/filler; }`), free: () => sh(`rm ${disk}/filler`) };
}

async function surviving(point, expected) {
  const project = wholeCycle();
  const { json, free, close } = onSmallDisk(project);
  const full = { exitCode: 3, state: 'parked', reason: expect.stringMatching(/disk.* is full.*resume/) };
  expect(await json('run Goal', point), point).toMatchObject(full);
  expect((await json('verify')).problems, point).toEqual([]);
  expect((await json('resume')).exitCode, point).toBe(3);
  expect((await json('status')).state, point).toBe('parked');

  await free();
  expect(await json('resume'), point).toMatchObject({ exitCode: 0, state: 'done' });
  // A call that had no room to answer in is made again, as the same attempt.
  expect([...new Set(project.calls())], point).toEqual(expected.calls);
  expect(project.calls().length, point).toBeLessThanOrEqual(expected.calls.length + expected.isCalling(point));
  expect(project.git('show', 'main:T1.txt'), point).toBe('T1 2');
  expect((await json('verify')).problems, point).toEqual([]);
  await close();
}

test.skipIf(!hasSandbox)(
  'a disk that fills at any append parks the run with a sound ledger, and costs no attempt',
  async () => {
    const whole = wholeCycle({ deliver: 'manual' });
    await whole.df('run', 'Goal');
    const entries = whole.entries();
    const isCalling = (point) => Number(entries[point.split(' ')[1] - 1].type === 'step.called');
    const all = entries.slice(1, -1).flatMap(({ seq }) => [`before ${seq}`, `after ${seq}`]);
    const second = (type) => entries.filter((entry) => entry.type === type)[1].seq;
    const hardest = [`after ${second('step.called')}`, `before ${second('step.spent')}`, 'before 6'];
    await atPoints({ all, hardest, count: 1 }, (point) => surviving(point, { calls: whole.calls(), isCalling }));
  },
  PATIENCE_MS,
);

test.skipIf(!hasSandbox)('on a disk with no byte left, no run starts, and clean still frees room', async () => {
  const { json, fill } = onSmallDisk(wholeCycle());
  await json('run Goal');
  // This one clears away the small things, which would make room for the next by luck.
  await json('resume');
  await fill();
  expect(await json('run Another')).toMatchObject({
    exitCode: 1,
    error: expect.stringContaining('No run was started'),
  });
  const { exitCode, kinds } = await json('clean');
  expect([exitCode, kinds.find(({ kind }) => kind === 'checkouts').freed > 0]).toEqual([0, true]);
});

test("watch's wait for room doubles with each try, however many tasks the disk stopped", async () => {
  const project = wholeCycle({ autonomy: 'supervised' });
  await project.df('run', 'Goal');
  const record = readRun(lineAt(`${project.repo}/.factory`), project.state('runs/1'));
  function waitAfter(...events) {
    const at = new Date(0).toISOString();
    const entries = [...record.entries, ...events].map((event, index) => ({ ...event, at, seq: index + 1 }));
    return outlookOf({ ...record, entries, state: fold(entries) }).dueAt;
  }
  const full = { type: 'run.parked', cause: 'disk', reason: 'Full' };
  expect(waitAfter(full, full, full)).toBe(5000);
  expect(waitAfter(full, full, { type: 'run.resumed' }, full)).toBe(10_000);
});
