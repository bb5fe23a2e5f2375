import { expect, test } from 'vitest';
import { BUILD, briefing, eventually, makeProject, plan } from '../support/project.ts';

const architect = plan('- [ ] T1 First\n  - accept: a\n- [ ] T2 Second\n  - accept: b');
// T2 starts beside T1, and finishes only once T1 has landed.
const AFTER_T1 = `while [ "$DF_TASK" = T2 ] && [ ! -e "$SCRATCH/landed" ]; do sleep 0.05; done\n`;

async function runBoth(project) {
  const running = project.json('run', 'Goal', '--jobs', '2');
  await eventually(() => project.git('branch', '--no-merged', 'main'));
  project.write(`${project.home}/landed`, '');
  return running;
}

test('a clean merge keeps the reviews, and is verified again', async () => {
  const project = makeProject({ agents: { architect, forge: AFTER_T1 + BUILD } });
  const run = await runBoth(project);
  expect(project.filesOn(run.branch)).toEqual(expect.arrayContaining(['T1.txt', 'T2.txt']));
  expect(project.calls().filter((call) => call.includes('T2'))).toEqual([
    'forge T2 1',
    'crucible T2 1',
    'skeptic T2 1',
  ]);
  const verified = project.entries().findLast(({ type }) => type === 'step.verified');
  expect(verified.verification.tree).toBe(project.git('rev-parse', `${run.branch}^{tree}`));
  expect((await project.json('verify')).ok).toBe(true);
});

test('a conflict goes back to the Forge and through review again, and no marker lands', async () => {
  const forge = `${AFTER_T1}case $DF_ATTEMPT in 1) echo $DF_TASK >app.txt ;; 2) ;; *) echo both >app.txt ;; esac\n${briefing()}`;
  const project = makeProject({ agents: { architect, forge } });
  const run = await runBoth(project);
  expect(project.seen('forge-T2-2', 'conflict.md')).toContain('app.txt');
  expect(project.seen('forge-T2-3', 'refusal.md')).toContain('Conflict markers');
  expect(project.seen('crucible-T2-2', 'diff.patch')).toContain('-T1\n+both');
  expect(project.git('show', `${run.branch}:app.txt`)).toBe('both');
  expect((await project.json('verify')).ok).toBe(true);
});

test('two changes that pass alone and fail together do not both land', async () => {
  const forge = `${AFTER_T1}if [ $DF_ATTEMPT = 1 ]; then\n${BUILD}else\n${briefing('blocked', 'They clash.')}fi`;
  const project = makeProject({ agents: { architect, forge }, line: { verify: ['test ! -f T1.txt -o ! -f T2.txt'] } });
  const run = await runBoth(project);
  expect(run.tasks.map(({ state }) => state)).toEqual(['done', 'blocked']);
  expect(project.seen('forge-T2-2', 'evidence.md')).toContain('FAILED');
  expect(project.filesOn(run.branch)).not.toContain('T2.txt');
});

test('a branch that the operator has checked out is not moved under them', async () => {
  const project = makeProject({ line: { autonomy: 'supervised' } });
  const { branch } = await project.json('run', 'Goal');
  await project.df('approve');
  project.git('switch', '--quiet', branch);
  expect(await project.json('approve')).toMatchObject({
    state: 'parked',
    reason: expect.stringContaining('git switch main'),
  });
  project.git('switch', '--quiet', 'main');
  expect((await project.json('resume')).state).toBe('done');
  expect(project.filesOn(branch)).toContain('T1.txt');
});
