import { expect, test } from 'vitest';
import { BUILD, briefing, HIGH, inTurn, makeProject, review } from '../support/project.ts';

const HOTFIX = ['--workflow', 'piv-hotfix'];

test('a small goal is built by the Forge and the Crucible alone', async () => {
  const crucible = inTurn(review('VETOED', [HIGH]), review('CLEARED'));
  const project = makeProject({ agents: { crucible }, line: { personas: { forge: 'forge', crucible: 'crucible' } } });
  const run = await project.json('run', 'Fix the typo\n\nIt is in the heading.', ...HOTFIX);
  expect(run).toMatchObject({ exitCode: 0, tasks: [{ id: 'T1', title: 'Fix the typo', state: 'done' }] });
  expect(project.calls()).toEqual(['forge T1 1', 'crucible T1 1', 'forge T1 2', 'crucible T1 2']);
  expect(project.seen('crucible-T1-1', 'task.md')).toContain('It is in the heading.');
});

test('a large change is refused before the suite runs on it, and piv-standard is named', async () => {
  const project = makeProject({ agents: { forge: `seq 200 >big.txt\n${BUILD}` }, line: { budget: { attempts: 1 } } });
  const run = await project.json('run', 'Goal', ...HOTFIX);
  expect(run).toMatchObject({ exitCode: 3, state: 'parked', reason: expect.stringContaining('piv-standard') });
  expect(project.suiteRuns()).toBe(1);
});

test('a task that needs an audit is refused with nothing spent', async () => {
  const project = makeProject();
  expect(await project.json('run', 'Goal [audit]', ...HOTFIX)).toMatchObject({
    exitCode: 1,
    reason: expect.stringContaining('piv-standard'),
  });
  expect(project.calls()).toEqual([]);
});

test('blocked ends it', async () => {
  const project = makeProject({ agents: { forge: briefing('blocked', 'No way.') } });
  expect(await project.json('run', 'Goal', ...HOTFIX)).toMatchObject({ exitCode: 1, tasks: [{ state: 'blocked' }] });
});
