import { expect, test } from 'vitest';
import { BUILD, makeProject } from '../support/project.ts';

const setup = 'echo >>"$SCRATCH/setups"; mkdir deps; cp package.json deps/installed; echo rewritten >app.txt';
const setups = (project) => project.read(`${project.home}/setups`).length;

test('setup is rerun only when its inputs change', async () => {
  const verify = ['cmp package.json deps/installed', 'test ! -e junk && touch junk', 'grep -q one app.txt'];
  const project = makeProject({ line: { setup, verify, setup_inputs: ['tools/*'] }, files: { 'package.json': '1' } });
  for (const [changes, count] of [
    [{}, 1],
    [{ 'code.js': '' }, 1],
    [{ 'package.json': '2' }, 2],
    [{ 'tools/a': '' }, 3],
  ]) {
    project.commit(changes);
    expect([(await project.json('check')).ok, setups(project)]).toEqual([true, count]);
  }
});

test('what setup and copy leave in a workspace never lands, ignored or not', async () => {
  const line = { setup, copy: ['.env.test'], verify: ['grep -q secret .env.test'] };
  const project = makeProject({
    line,
    files: { 'package.json': '1' },
    agents: { forge: `test -f deps/installed || exit\n${BUILD}` },
  });
  expect((await project.json('run', 'Goal')).error).toContain('.env.test');
  project.write('.env.test', 'secret');
  const run = await project.json('run', 'Goal');
  expect(project.git('diff', '--name-only', 'main', run.branch)).toBe('T1.txt');
});

test('a file that a later attempt ignores leaves the snapshot', async () => {
  const forge = `if [ $DF_ATTEMPT = 1 ]; then touch junk broken; else rm broken; echo junk >.gitignore; fi\n${BUILD}`;
  const project = makeProject({ agents: { forge } });
  const run = await project.json('run', 'Goal');
  expect(project.git('diff', '--name-only', 'main', run.branch)).toBe('.gitignore\nT1.txt');
});

test('a setup that fails on unchanged code parks before any agent is called', async () => {
  const project = makeProject({ line: { setup: 'echo no registry; exit 4' } });
  expect(await project.json('run', 'Goal')).toMatchObject({
    state: 'parked',
    reason: expect.stringMatching(/exited 4.*no registry/s),
  });
  expect(project.calls()).toEqual([]);
  project.configure({ setup: 'true' });
  expect((await project.json('resume', '--repin')).state).toBe('done');
});

test('a setup that the Forge breaks is the Forge’s to mend', async () => {
  const forge = `if [ $DF_ATTEMPT = 1 ]; then echo bad >package.json; else echo good 2 >package.json; fi\n${BUILD}`;
  const project = makeProject({
    line: { setup: 'grep good package.json' },
    files: { 'package.json': 'good' },
    agents: { forge },
  });
  expect((await project.json('run', 'Goal')).state).toBe('done');
  expect(project.seen('forge-T1-2', 'refusal.md')).toContain('setup `grep good package.json` exited 1');
});
