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

test('after kill -9, resume ends an unconfined agent’s strays first', async () => {
  const project = makeProject({ line: { sandbox: 'none' } });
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

test('a command that is known to bill a key does not start on a spent budget', async () => {
  const user = makeUser();
  const answer = async (agent) => (await user.run('echo ran >"$DF_OUT"', { ...agent, options: { usdLeft: 0 } })).answer;
  expect(await answer({ billing: 'key' })).toBeUndefined();
  expect(await answer({ price: { input: 1, output: 1 } })).toBeUndefined();
  expect(await answer({ billing: 'key', price: { input: 0, output: 0 } })).toBe('ran');
  expect(await answer({})).toBe('ran');
});

const NOTICE = 'echo Claude AI usage limit reached\\|1900000000';

test.each([
  [NOTICE, 'limit', undefined],
  [`${NOTICE} >"$DF_OUT"`, 'limit', undefined],
  [`exec >"$DF_OUT"; ${NOTICE} >&2`, 'limit', ''],
  [`exec >"$DF_OUT"; echo Working; ${NOTICE}`, 'limit', expect.stringContaining('Working')],
  ['echo Not logged in >"$DF_OUT"', 'setup', undefined],
  ['no-such-cli >"$DF_OUT"', 'setup', ''],
  ['no-such-cli >"$DF_OUT" 2>&1', 'setup', undefined],
  [`${NOTICE}; echo Done >"$DF_OUT"`, undefined, 'Done'],
  ['echo Done >"$DF_OUT"; no-such-cli', undefined, 'Done'],
  [`echo Rate limited. >"$DF_OUT"; echo '{"outputTokens": 3}' >"$DF_USAGE"`, undefined, 'Rate limited.'],
])('`%s` has the trouble %s', async (run, kind, left) => {
  const { trouble, answer } = await makeUser().run(run);
  expect([trouble?.kind, answer]).toEqual([kind, left]);
});

test('one that keeps printing after its answer is stopped, once its files have settled', async () => {
  const edits = 'for i in 1 2 3 4 5 6 7; do echo $i >file; sleep 0.2; done';
  const script = `echo early >"$DF_OUT"; ${edits}; echo late >"$DF_OUT"; while sleep 0.1; do echo waiting; done`;
  expect(await makeUser().run(script, { idle: 1000 })).toMatchObject({
    answer: 'late',
    account: expect.stringContaining('did not exit after answering'),
  });
});
