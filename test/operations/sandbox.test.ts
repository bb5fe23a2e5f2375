import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, makeProject } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';

/** A project that asks for the sandbox, on a machine whose bwrap is this script. */
function withBwrap(script, line = { sandbox: 'required' }) {
  const project = makeProject({ line });
  chmodSync(project.write(join(project.home, 'bin/bwrap'), `#!/bin/sh\n${script}`), 0o755);
  project.env.PATH = `${join(project.home, 'bin')}:${project.env.PATH}`;
  return project;
}

test('with no working sandbox, work is refused with the fix, until the line opts out', async () => {
  const project = withBwrap('echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  for (const words of [['run', 'Goal'], ['check'], ['watch'], ['gate', 'land-verify']]) {
    expect(await project.df(...words)).toMatchObject({
      exitCode: 2,
      all: expect.stringMatching(/no working sandbox.*uid map.*sysctl.*`sandbox: none`/s),
    });
  }
  expect(project.git('branch', '--list', 'factory/*')).toBe('');
  const { checks } = await project.json('doctor', '--offline');
  expect(checks).toContainEqual(expect.objectContaining({ name: 'sandbox', status: 'fail' }));
  project.configure({ sandbox: 'none', autonomy: 'manual' });
  expect((await project.df('run', 'Goal')).all).toContain('run unconfined');
});

test('with no working sandbox, init still says what it set up and what to do next', async () => {
  expect(await withBwrap('exit 1').df('init', '--force', '--yes', '--verify', 'true')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/Set up for.*no working sandbox.*Next:.*check/s),
  });
});

test('lint reports an opening that a run would refuse', async () => {
  const { ok, problems } = await makeProject({ line: { sandbox: { writable: '.' } } }).json('lint');
  expect(ok).toBe(false);
  expect(problems[0].text).toMatch(/line\.yaml:\d+.*"sandbox.writable".*inboxes/);
});

test('a sandbox that confines nothing fails the self-test', async () => {
  const project = withBwrap('until [ "$1" = -- ]; do shift; done; shift; exec "$@"');
  expect((await project.df('check')).all).toContain('let a forbidden read through');
});

test.skipIf(!hasSandbox)('a sandbox that breaks during a run parks it, and is not taken for a red test', async () => {
  const script = `case "$*" in *suite.sh*) [ -e "$SCRATCH/mended" ] || { echo "bwrap: No space left" >&2; exit 1; }; esac
PATH=/usr/bin:/bin exec bwrap "$@"`;
  const project = withBwrap(script, {});
  project.configure({ sandbox: { writable: project.home, sockets: '/made-up.sock' } });
  expect(await project.json('run', 'Goal')).toMatchObject({
    state: 'parked',
    reason: expect.stringMatching(/sandbox.*could not start.*No space left/),
  });
  project.write(join(project.home, 'mended'), '');
  expect((await project.json('resume')).state).toBe('done');
  expect(project.calls()).not.toContain('forge T1 2');
  const receipts = project.entries().flatMap(({ receipt }) => receipt ?? []);
  expect(receipts[0]).toMatchObject({ confinement: 'bubblewrap', sockets: ['/made-up.sock'] });
});

test.skipIf(!hasSandbox)('a descriptor that the operator’s shell left open does not reach a command', async () => {
  const { repo, env } = makeProject({ line: { verify: 'test ! -d /dev/fd/40' } });
  const words = ['-c', 'exec "$@" 40<.git', 'shell', process.execPath, CLI, 'check'];
  expect((await execa('bash', words, { cwd: repo, env, extendEnv: false, stdin: 'ignore' })).stdout).toContain(
    'passed',
  );
});
