import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseBriefing } from '../../harness/artifacts/briefing.ts';
import { parseTasks } from '../../harness/artifacts/tasks.ts';
import { calls, makeFolder, satisfied, says, startModel, submits } from '../skeptic/support.ts';
import { eventually, makeProject } from '../support/project.ts';
import { isAlive } from '../system/support.ts';
import { agentAt, callDriver } from './model-server-support.ts';

const DONE = ['submit_briefing', { status: 'done', summary: 'Did it.' }];
const resultsOf = ({ requests }) =>
  requests[1].messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
const pidIn = (folder) => existsSync(join(folder, 'pid')) && Number(readFileSync(join(folder, 'pid'), 'utf8'));

test('a model server plays every persona of a line', async () => {
  const model = await startModel([
    calls([
      'submit_tasks',
      { tasks: [{ id: 'T1', title: 'Greet', accept: 'hello.txt greets', check: 'test -f hello.txt' }] },
    ]),
    calls(['write_file', { path: 'hello.txt', content: 'Hello\n' }], ['shell', { command: 'sh suite.sh' }]),
    calls(DONE),
    submits({ ...satisfied, verdict: 'CLEARED' }),
    (_, body) =>
      submits({ ...satisfied, verdict: JSON.stringify(body.tools).includes('APPROVED') ? 'APPROVED' : 'SATISFIED' }),
  ]);
  const personas = ['architect', 'forge', 'crucible', 'skeptic', 'auditor'];
  const project = makeProject({ agents: Object.fromEntries(personas.map((name) => [name, agentAt(model)])) });
  const run = await project.json('run', 'Goal');
  expect(run.state).toBe('done');
  expect(project.git('show', `${run.branch}:hello.txt`)).toBe('Hello');
  const toolsAt = (index) => model.requests[index].tools.map((tool) => tool.function.name).slice(3, -1);
  expect([0, 1, 3, 4].map(toolsAt)).toEqual([['shell'], ['write_file', 'edit_file', 'shell'], ['shell'], []]);
  expect(JSON.stringify(model.requests)).not.toContain('Write it to the file');
});

test('edits exactly what was named, and nothing outside the workspace', async () => {
  const folder = makeFolder({ 'work/a.txt': 'one\r\ntwo é\r\ntwo\r\n' });
  const workspace = join(folder, 'work');
  symlinkSync('../escaped', join(workspace, 'dangling'));
  symlinkSync('..', join(workspace, 'up'));
  const edit = (old_text) => ['edit_file', { path: 'a.txt', old_text, new_text: '$& ü\n2' }];
  const write = (path) => ['write_file', { path, content: 'new' }];
  const outside = ['../escaped', 'dangling', 'up/escaped', '.git/config'];
  const model = await startModel([
    calls(edit('two'), edit('three'), edit('one\ntwo é'), write('deep/er/b.txt'), ...outside.map(write)),
    calls(DONE),
  ]);
  await callDriver(agentAt(model), { workspace });
  const words = ['occurs 2 times', 'is not in', 'Edited', 'Wrote', ...outside.map(() => 'Error')];
  expect(resultsOf(model)).toEqual(words.map((word) => expect.stringContaining(word)));
  expect(readFileSync(join(workspace, 'a.txt'), 'utf8')).toBe('$& ü\r\n2\r\ntwo\r\n');
  expect(readFileSync(join(workspace, 'deep/er/b.txt'), 'utf8')).toBe('new');
  expect(existsSync(join(folder, 'escaped'))).toBe(false);
});

test('the shell has no key and no input, and a slow command ends with its children', async () => {
  vi.stubEnv('MY_KEY', 'sk-dummy');
  onTestFinished(() => vi.unstubAllEnvs());
  const shell = (command) => ['shell', { command }];
  const model = await startModel([
    calls(shell('env; cat; exit 3'), shell('sleep 60 & echo $! >pid; echo begun; wait')),
    calls(DONE),
  ]);
  const env = { PATH: process.env.PATH, MY_KEY: 'sk-dummy', KEPT: 'yes' };
  const { call } = await callDriver(agentAt(model, { key_env: 'MY_KEY', shell_timeout: 1500 }), { env });
  expect(resultsOf(model)).toEqual([
    expect.stringMatching(/exited 3.*KEPT=yes/s),
    expect.stringMatching(/stopped after.*begun/s),
  ]);
  expect(JSON.stringify(model.requests)).not.toContain('sk-dummy');
  expect(model.keys.at(-1)).toBe('Bearer sk-dummy');
  await eventually(() => !isAlive(pidIn(call.workspace)));
});

test('aborting the call ends a command that ignores SIGTERM', async () => {
  const workspace = makeFolder({});
  const model = await startModel([calls(['shell', { command: 'trap "" TERM; sleep 60 & echo $! >pid; wait' }])]);
  const abort = new AbortController();
  const called = callDriver(agentAt(model), { workspace, signal: abort.signal });
  const pid = await eventually(() => pidIn(workspace));
  abort.abort(new Error('Out of time'));
  await expect(called).rejects.toThrow('Out of time');
  await eventually(() => !isAlive(pid));
});

test('an answer given along with a failed edit is not taken', async () => {
  const blocked = { status: 'blocked', summary: 'The repro is wrong.', dispute: ['F2'] };
  const model = await startModel([
    calls(['edit_file', { path: 'missing', old_text: 'a', new_text: 'b' }], DONE),
    calls(['submit_briefing', blocked]),
  ]);
  expect(parseBriefing((await callDriver(agentAt(model))).answer)).toMatchObject({
    status: 'blocked',
    dispute: ['F2'],
  });
});

test('a plan with a fault is sent back with the reason', async () => {
  const plan = (needs) => {
    const second = { id: 'T2', title: 'Two', accept: 'b', needs, flags: ['audit'] };
    return calls(['submit_tasks', { tasks: [{ id: 'T1', title: 'One', accept: 'a\nand more' }, second] }]);
  };
  const model = await startModel([plan(['T7']), plan(['T1'])]);
  const { answer } = await callDriver(agentAt(model), { writes: 'tasks', edits: false });
  expect(model.requests[1].messages.at(-1).content).toMatch(/not a valid answer.*T7/s);
  expect(parseTasks(answer)).toMatchObject([{ accept: ['a and more'] }, { needs: ['T1'], flags: ['audit'] }]);
});

test.each(['briefing', 'notes', undefined])('saying "done" is no answer where the step writes %s', async (writes) => {
  const { trouble, answer } = await callDriver(agentAt(await startModel([says('All done!')])), { writes });
  expect([trouble.kind, answer]).toEqual(['unfit', undefined]);
});
