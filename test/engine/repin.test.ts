import { describe, expect, test } from 'vitest';
import { makeProject, plan, review } from '../support/project.ts';

const architect = plan('- [ ] T1 Add a file [audit]\n  - accept: it is there');

async function atTheOperator() {
  const project = makeProject({ agents: { architect }, line: { autonomy: 'supervised' } });
  await project.df('run', 'Goal');
  return { project, run: await project.json('approve') };
}

test('a stricter gate on the Forge judges its work again', async () => {
  const { project, run } = await atTheOperator();
  project.write('.factory/gates/forge-pre-submit.sh', '# outcomes: submitted blocked\nexit 1');
  await project.df('resume', '--repin');
  expect(await project.json('approve')).toMatchObject({ state: 'parked', step: 'forge' });
  expect(project.filesOn(run.branch)).not.toContain('T1.txt');
});

test('a required input that was never written parks the run, rather than being made up', async () => {
  const project = makeProject();
  const define = (...steps) =>
    project.write('.factory/workflows/mine.yaml', `name: mine\nsteps:\n  ${steps.join('\n  ')}\n`);
  project.write('.factory/gates/ok.sh', '');
  define('ask: { approve: Go on?, next: last }', 'last: { gate: ok, next: $done }');
  await project.df('run', 'Goal', '--workflow', 'mine');
  define(
    'first: { persona: forge, writes: notes, gate: ok, next: ask }',
    'ask: { approve: Go on?, next: last }',
    'last: { gate: ok, reads: notes, next: $done }',
  );
  await project.df('resume', '--repin');
  expect(await project.json('approve')).toMatchObject({ state: 'parked', reason: expect.stringContaining('"notes"') });
});

describe('at the very last step of a landing', () => {
  async function parkedAtCommit() {
    const { project, run } = await atTheOperator();
    project.git('switch', '--quiet', run.branch);
    expect(await project.json('audit')).toMatchObject({ state: 'parked', step: 'commit' });
    project.git('switch', '--quiet', 'main');
    return project;
  }

  test('a new Auditor is asked afresh', async () => {
    const project = await parkedAtCommit();
    const auditor = { ...project.play('auditor', review('APPROVED')), family: 'other' };
    project.configure({ agents: { ...project.settings.agents, auditor } });
    expect((await project.json('resume', '--repin')).state).toBe('done');
    expect(project.calls().slice(-2)).toEqual(['auditor T1 1', 'auditor T1 2']);
    expect((await project.json('verify')).ok).toBe(true);
  });

  test('a new gate on the merge is run', async () => {
    const project = await parkedAtCommit();
    project.write('.factory/gates/land-verify.sh', '# outcomes: verified clashes\nexit 1');
    expect(await project.json('resume', '--repin')).toMatchObject({ state: 'parked', step: 'merge' });
  });

  test('a late edit does not land, and is not thrown away', async () => {
    const project = await parkedAtCommit();
    const late = project.write(`${(await project.json('diff')).workspace}/late.txt`, 'mine');
    const run = await project.json('resume');
    expect(project.filesOn(run.branch)).not.toContain('late.txt');
    expect(project.read(late)).toBe('mine');
  });
});
