import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runProcess } from '../../harness/system/process.ts';
import { endOrphans, killGroup, noteGroup } from '../../harness/system/process-group.ts';
import { startOf } from '../../harness/system/process-identity.ts';
import { eventually } from '../support/project.ts';
import { isAlive, scratch } from './support.ts';

function setUp() {
  const cwd = scratch();
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const usual = { cwd, env: { PATH: process.env.PATH }, log: join(cwd, 'log'), signal: stop.signal };
  const pidFile = join(cwd, 'pid');
  return {
    ...{ cwd, stop },
    run: (script, more = {}) => runProcess({ ...usual, command: ['bash', '--norc', '-c', script], ...more }),
    /** The pid that the script wrote to the file "pid". */
    pid: () => eventually(() => fs.existsSync(pidFile) && Number(fs.readFileSync(pidFile, 'utf8'))),
  };
}

const ended = (pid) => eventually(() => !isAlive(pid));

describe('runProcess', () => {
  test.each([
    ['echo out; echo err >&2', { exitCode: 0, how: 'exited 0', output: 'out\nerr' }],
    ['printf "\\033[31mred\\033[0m"; exit 3', { exitCode: 3, how: 'exited 3', output: 'red' }],
    ['kill -KILL $$', { exitCode: undefined, how: 'was ended by SIGKILL', output: '' }],
    [
      'cat; echo "stdin is closed, and HOME is [$HOME]"',
      { exitCode: 0, how: 'exited 0', output: 'stdin is closed, and HOME is []' },
    ],
  ])('%s', async (script, ending) => {
    expect(await setUp().run(script)).toEqual(ending);
  });

  test.each([
    ['a missing program', { command: ['./no-such-program'] }, 'ENOENT'],
    ['a missing program that has a channel', { command: ['./no-such-program'], serve() {} }, 'ENOENT'],
    ['a file that is not a program', { command: ['./log'] }, 'EACCES'],
    ['a missing folder', { cwd: join(import.meta.dirname, 'no-such-folder') }, 'ENOENT'],
    ['too long a command', { command: ['bash', '-c', ':'.repeat(3_000_000)] }, 'E2BIG'],
  ])('%s could not start', async (_, request, code) => {
    expect(await setUp().run('', request)).toEqual({
      exitCode: undefined,
      how: `could not start (${code})`,
      output: '',
    });
  });

  test('feeds a large input, and keeps the end of a large output', async () => {
    const { run, cwd } = setUp();
    const input = join(cwd, 'input');
    fs.writeFileSync(input, `${'line\n'.repeat(400_000)}last`);
    const { output } = await run('cat', { input });
    expect(output).toMatch(/^\[\d+ earlier bytes left out\]\n[line\n]+last$/);
    expect(output.length).toBeLessThan(17_000);
    expect((await run('true', { input })).exitCode).toBe(0);
  });

  test('serves descriptor 3', async () => {
    const serve = (channel) => channel.on('data', (data) => channel.write(`got ${data}`));
    expect((await setUp().run('echo it >&3; read -r reply <&3; echo "$reply"', { serve })).output).toBe('got it');
  });

  test('ends a grandchild that holds the output open', async () => {
    const { run, pid } = setUp();
    expect((await run(`(trap '' TERM HUP; sleep 600 & echo $! >pid); echo done`)).output).toBe('done');
    expect(await ended(await pid())).toBe(true);
  });

  test('does not wait for a child that left its group with the output and the channel', async () => {
    const { run, pid } = setUp();
    const running = run('set -m; sleep 600 & echo $! >pid', { serve: (channel) => channel.resume() });
    const stray = await pid();
    onTestFinished(() => killGroup(stray, 'SIGKILL'));
    expect((await running).exitCode).toBe(0);
  });

  test.each([
    ['obeys', ''],
    ['ignores', `trap '' TERM;`],
  ])('an abort ends a tree that %s SIGTERM, and throws its reason', async (_, trap) => {
    const { run, pid, stop } = setUp();
    const running = run(`${trap} (sleep 600 & echo $! >pid; wait) & wait`);
    const grandchild = await pid();
    stop.abort(new Error('Time is up'));
    await expect(running).rejects.toThrow('Time is up');
    expect(await ended(grandchild)).toBe(true);
  });

  test('starts nothing once aborted', async () => {
    const { run, stop, cwd } = setUp();
    stop.abort(new Error('Too late'));
    await expect(run('touch ran')).rejects.toThrow('Too late');
    expect(fs.readdirSync(cwd)).toEqual([]);
  });
});

describe('endOrphans', () => {
  test('ends a noted group, grandchildren too', async () => {
    const { run, pid, cwd } = setUp();
    const groups = join(cwd, 'groups');
    await run('true', { groups });
    const running = run('sleep 600 & echo $! >pid; wait', { groups });
    const grandchild = await pid();
    endOrphans(groups);
    expect(fs.existsSync(groups)).toBe(false);
    expect((await running).how).toBe('was ended by SIGKILL');
    expect(await ended(grandchild)).toBe(true);
  });

  test('spares a later process that has a noted pid', async () => {
    const groups = join(scratch(), 'groups');
    const bystander = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    noteGroup(groups, bystander.pid);
    fs.writeFileSync(groups, `${fs.readFileSync(groups, 'utf8').trim()}0\n${bystander.pid}`);
    endOrphans(groups);
    bystander.kill('SIGTERM');
    expect(await once(bystander, 'exit')).toEqual([null, 'SIGTERM']);
    expect(startOf(bystander.pid)).toBeUndefined();
  });
});
