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

test('a copied folder never hides what the candidate did to its tracked files', async () => {
  const line = {
    copy: ['config'],
    verify: ['grep good config/app.conf && test -f config/local'],
    budget: { attempts: 1 },
  };
  const project = makeProject({
    line,
    files: { 'config/app.conf': 'good' },
    agents: { forge: `echo bad >config/app.conf\n${BUILD}` },
  });
  project.write('config/local', '');
  expect((await project.json('check')).ok).toBe(true);
  expect(await project.json('run', 'Goal')).toMatchObject({ state: 'parked', step: 'forge' });
});

test('new files land even beside what was copied or set up', async () => {
  const line = { copy: ['config/local.env'], setup: 'mkdir data; touch data/cache.db' };
  const forge = `touch config/new.json data/seed.csv\n${BUILD}`;
  const project = makeProject({ line, files: { '.gitignore': '*.db\n' }, agents: { forge } });
  project.write('config/local.env', '');
  const run = await project.json('run', 'Goal');
  expect(project.git('diff', '--name-only', 'main', run.branch)).toBe('T1.txt\nconfig/new.json\ndata/seed.csv');
});

test('a read-only folder left by the tests, or core.autocrlf, does not spoil a checkout', async () => {
  const project = makeProject({
    line: { verify: ['sh suite.sh >"$DF_REPORT"', 'mkdir left; touch left/f; chmod 555 left'] },
  });
  project.git('config', 'core.autocrlf', 'true');
  expect((await project.json('check')).ok).toBe(true);
  expect((await project.json('check')).ok).toBe(true);
});
