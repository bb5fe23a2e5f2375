import { expect, test } from 'vitest';
import { atPoints, killedAt, PATIENCE_MS, processesOf, wholeCycle } from './support.ts';

const outcomeOf = (project) => ({
  tree: project.git('rev-parse', 'main^{tree}'),
  commits: project.git('rev-list', '--count', 'main'),
  calls: project.calls(),
  charged: project.entries().filter(({ type, trouble }) => type === 'step.spent' && !trouble).length,
  delivered: project.entries().filter(({ type }) => type === 'run.delivered').length,
  plan: project.read('.factory/runs/1-goal/TASKS.md'),
  changes: project.git('status', '--porcelain', '--untracked-files=no'),
  refs: project.git('for-each-ref', '--format=%(refname)'),
  processes: processesOf(project),
});

async function surviving(point, expected) {
  const project = wholeCycle();
  expect((await killedAt(project, point, 'run', 'Goal')).signal, point).toBe('SIGKILL');
  const { state } = await project.json('status');
  // Until its first record is whole and signed there is no run, and nothing has been spent.
  if (/ 1$/.test(point)) return expect([state, project.calls()], point).toEqual([null, []]);
  const hasEnded = project.entries().some(({ to, frame }) => frame === '/' && to === '$done');
  expect(state, point).toBe(hasEnded ? 'done' : 'interrupted');
  expect(await project.json('resume'), point).toMatchObject({ exitCode: 0, state: 'done' });
  expect(outcomeOf(project), point).toEqual(expected);
  expect((await project.json('verify')).problems, point).toEqual([]);
}

test(
  'killed at any append of a cycle with a veto, an audit and a landing, one resume ends on the same tree',
  async () => {
    const whole = wholeCycle();
    await whole.df('run', 'Goal');
    const expected = outcomeOf(whole);
    expect(expected).toMatchObject({ commits: '2', delivered: 1, processes: [] });
    expect(expected.calls).toEqual([
      'architect 1',
      'forge T1 1',
      'crucible T1 1',
      'forge T1 2',
      'crucible T1 2',
      'skeptic T1 1',
      'auditor T1 1',
    ]);

    const entries = whole.entries();
    const all = entries.flatMap(({ seq }) => ['before', 'during', 'after'].map((moment) => `${moment} ${seq}`));
    const last = (type) => entries.findLast((entry) => entry.type === type).seq;
    const hardest = [`before ${last('step.spent')}`, `after ${last('code.landed')}`, `during ${last('run.delivered')}`];
    await atPoints({ all, hardest, count: 3 }, (point) => surviving(point, expected));
  },
  PATIENCE_MS,
);
