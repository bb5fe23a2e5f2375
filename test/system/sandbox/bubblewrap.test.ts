import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runProcess } from '../../../harness/system/process.ts';
import { confine, SandboxError } from '../../../harness/system/sandbox/launch.ts';
import { fixFor, testSandbox } from '../../../harness/system/sandbox/self-test.ts';
import { eventually } from '../../support/project.ts';
import { hasSandbox } from '../../support/sandbox.ts';
import { isRunning, scratch } from '../support.ts';

function setUp() {
  const cwd = fs.realpathSync(scratch());
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const secret = join(cwd, 'a/b/secret');
  fs.mkdirSync(secret, { recursive: true });
  fs.writeFileSync(join(secret, 'key'), 'made-up');
  const confinement = { hidden: [secret], readable: [], writable: [cwd], sockets: [], network: true };
  const usual = { cwd, env: { PATH: process.env.PATH }, log: join(cwd, 'log'), signal: stop.signal, confinement };
  const run = (script, more = {}) => runProcess({ ...usual, command: ['bash', '--norc', '-c', script], ...more });
  return { cwd, stop, confinement, run, made: (name) => eventually(() => fs.existsSync(join(cwd, name))) };
}

describe.skipIf(!hasSandbox)('under bubblewrap', () => {
  test('the self-test passes', async () => {
    expect(await testSandbox()).toBeUndefined();
  });

  test.each([
    ['echo out; echo err >&2; exit 3', { exitCode: 3, how: 'exited 3', output: 'out\nerr' }],
    ['kill -KILL $$', { exitCode: undefined, how: 'was ended by SIGKILL', output: '' }],
    ['echo "bwrap: forged"; exit 1', { exitCode: 1, how: 'exited 1', output: 'bwrap: forged' }],
    [
      'find /proc/$$/fd -type l ! -lname /dev/null -printf "%f "; grep CapEff /proc/self/status',
      { output: expect.stringMatching(/^1 2 CapEff:\t0+$/) },
    ],
  ])('%s', async (script, ending) => {
    expect(await setUp().run(script)).toMatchObject(ending);
  });

  test('a missing program could not start, and a failure of the sandbox is no ending at all', async () => {
    const { run, confinement } = setUp();
    expect((await run('', { command: ['no-such-program'] })).how).toBe('could not start (ENOENT)');
    const hidden = confinement.hidden[0];
    fs.mkdirSync(join(hidden, 'inner'));
    await expect(run('exit 1', { cwd: join(hidden, 'inner') })).rejects.toThrow(SandboxError);
  });

  test('stdin and descriptor 3 reach the command', async () => {
    const { run, cwd } = setUp();
    fs.writeFileSync(join(cwd, 'in'), 'given\n');
    const serve = (channel) => channel.once('data', (text) => channel.write(`${text}`.toUpperCase()));
    const ending = await run('cat >&3; read -r answer <&3; echo $answer', { input: join(cwd, 'in'), serve });
    expect(ending.output).toBe('GIVEN');
  });

  test('SIGTERM reaches the command, which has time to tidy up', async () => {
    const { run, stop, cwd, made } = setUp();
    const running = run("trap 'sleep 0.1; touch tidied; exit' TERM; touch ready; sleep 30 & wait");
    await made('ready');
    stop.abort(new Error('stopped'));
    await expect(running).rejects.toThrow('stopped');
    expect(fs.existsSync(join(cwd, 'tidied'))).toBe(true);
  });

  test('nothing outlives the command, or a killed engine', async () => {
    const { run, cwd, confinement, made } = setUp();
    const stray = `setsid bash -c 'exec -a "$0" sleep 60' "${cwd}/stray" &`;
    await run(`${stray} until grep -qs ^${cwd}/stray /proc/*/cmdline; do sleep 0.01; done`);
    expect(isRunning(`${cwd}/stray`)).toBe(false);

    const confined = confine(['bash', '-c', `${stray} touch ready; wait`], cwd, confinement);
    const engine = spawn('bash', ['-c', 'setsid "$@" 4>/dev/null & wait', 'engine', ...confined], { stdio: 'ignore' });
    await made('ready');
    await eventually(() => isRunning(`${cwd}/stray`));
    engine.kill('SIGKILL');
    await once(engine, 'exit');
    await eventually(() => !isRunning(`${cwd}/stray`));
  });

  test('the kernel’s settings cannot be written, even by root', async () => {
    const { output } = await setUp().run(
      'cat /proc/sys/kernel/ostype; find /proc/sys/kernel/*_pattern /proc/sys/vm -writable',
    );
    expect(output).toBe('Linux');
  });

  test('a secret in a folder that the sandbox cannot enter does not keep it from starting', async () => {
    const { run, cwd } = setUp();
    if (process.getuid() === 0) fs.chownSync(join(cwd, 'a'), 4242, 4242);
    fs.chmodSync(join(cwd, 'a'), 0o700);
    expect((await run('cat a/b/secret/key 2>/dev/null; echo started')).output).toBe('started');
  });

  test('a hidden folder in a writable one stays hidden and in place', async () => {
    const { run, cwd } = setUp();
    const { output } = await run(`ln -s a/b/secret link; cat link/key /proc/*/root/${cwd}/a/b/secret/key
      mv a moved; mv a/b a/moved; touch a/b/secret/new; umount a/b/secret
      unshare -Urm sh -c 'umount -l a/b/secret; mkdir bare; mount --bind a bare; cat a/b/secret/key bare/b/secret/key'
      touch a/b/beside && echo wrote beside`);
    expect(output).not.toContain('made-up');
    expect(output).toContain('wrote beside');
    expect(fs.readdirSync(join(cwd, 'a/b/secret'))).toEqual(['key']);
  });
});

test.each([
  [{ 'kernel.apparmor_restrict_unprivileged_userns': '1' }, /^AppArmor.*unprivileged_userns=0/],
  [{ 'user.max_user_namespaces': '0' }, /sysctl -w user.max_user_namespaces=/],
  [{}, /container.*seccomp=unconfined/],
])('the fix follows from the settings %j', (settings, fix) => {
  expect(fixFor('bwrap: setting up uid map: Permission denied', (name) => settings[name])).toMatch(fix);
});
