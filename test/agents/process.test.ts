import { expect, test } from 'vitest';
import { startOf } from '../../harness/system/process-identity.ts';
import { eventually, makeProject } from '../support/project.ts';
import { makeUser } from './support.ts';

/** Starts a child in a session of its own, as agents' shell tools do, and notes its pid. */
const stray = (file, options = '') =>
  `node -e 'const child = child_process.spawn("/bin/sleep", ["300"], { detached: true, stdio: "inherit", ${options} }); child.unref(); fs.writeFileSync(process.argv[1], String(child.pid)); if (${Boolean(options)}) setInterval(() => {}, 1000)' "${file}"`;
const hasEnded = (pid) => eventually(() => startOf(Number(pid)) === undefined);

test('a child in a session of its own ends with the agent', async () => {
  const user = makeUser();
  await user.run(stray('$USERS/pid'));
  expect(await hasEnded(user.read('pid'))).toBe(true);
});

test('a silent agent is stopped at `idle`, with a child that has an empty environment, and that costs an attempt', async () => {
  const user = makeUser();
  const { account, trouble } = await user.run(`cat; ${stray('$USERS/pid', 'env: {}')}`, { idle: 1500 });
  expect([account, trouble]).toEqual([expect.stringContaining('no sign of life'), undefined]);
  expect(await hasEnded(user.read('pid'))).toBe(true);
});

test('one that prints nothing but changes files is alive, and its answer outlasts its hang', async () => {
  const script = 'for i in 1 2 3 4 5 6 7 8; do echo $i >file; sleep 0.2; done; echo done >"$DF_OUT"; sleep 300';
  expect(await makeUser().run(script, { idle: 1000 })).toMatchObject({
    answer: 'done',
    account: expect.stringContaining('stopped'),
  });
});

test('after kill -9, resume ends the agent’s strays first', async () => {
  const project = makeProject();
  const pidFile = `${project.home}/pid`;
  project.play('forge', `[ -e "$SCRATCH/pid" ] && exit 127\n${stray('$SCRATCH/pid')}; sleep 300`);
  const running = project.df('run', 'Goal');
  const pid = await eventually(() => project.exists(pidFile) && project.read(pidFile));
  running.kill('SIGKILL');
  await running;
  await project.df('resume');
  expect(await hasEnded(pid)).toBe(true);
});

test('a command is told its model and budget, and what it reports is billed', async () => {
  const user = makeUser();
  const script = `echo $DF_MODEL $DF_BUDGET_USD >"$DF_OUT"; echo '{"inputTokens": 7, "usd": 0.5}' >"$DF_USAGE"`;
  expect(await user.run(script, { model: 'm' })).toMatchObject({
    answer: 'm 5',
    usage: { inputTokens: 7, usd: 0.5, billed: true },
  });
  expect(await user.run(`echo '{"usd": -1}' >"$DF_USAGE"`)).toMatchObject({
    usage: undefined,
    notices: [expect.stringContaining('not counted')],
  });
});

test('a command’s closing notice is a trouble only when it left no answer', async () => {
  const user = makeUser();
  const notice = 'echo Claude AI usage limit reached\\|1900000000';
  expect((await user.run(notice)).trouble).toMatchObject({ kind: 'limit', resetAt: 1_900_000_000_000 });
  expect((await user.run(`${notice} | tee "$DF_OUT"`)).trouble).toBeUndefined();
});
