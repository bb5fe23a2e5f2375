import { expect, test } from 'vitest';
import { HIGH, makeProject, review } from '../support/project.ts';

function onFeature(auditor) {
  const project = makeProject({ agents: { auditor } });
  project.git('switch', '--quiet', '-c', 'feature');
  project.commit({ 'new.txt': 'fresh\n' }, 'Add something new');
  project.git('switch', '--quiet', 'main');
  project.commit({ 'later.txt': 'later\n' });
  return project;
}

test('the range goes straight to the Auditor, who sees only its change', async () => {
  const project = onFeature(`test -f new.txt && ${review('APPROVED')}`);
  expect(await project.json('run', '--workflow', 'audit-only', '--range', 'main..feature')).toMatchObject({
    exitCode: 0,
    reason: null,
  });
  expect(project.calls()).toEqual(['auditor 1']);
  expect(project.seen('auditor--1', 'range.md')).toContain('Add something new');
  expect(project.seen('auditor--1', 'diff.patch')).not.toContain('later');
  expect((await project.json('diff')).files).toEqual([{ path: 'new.txt', lines: 1 }]);
  expect((await project.json('deliver')).error).toContain('nothing to deliver');
});

test('a rejection fails the run with its findings', async () => {
  const run = await onFeature(review('REJECTED', [HIGH])).json('run', 'main..feature', '--workflow', 'audit-only');
  expect(run).toMatchObject({ exitCode: 1, state: 'failed', reason: 'auditor rejected: F1 (high) It is wrong' });
});

test.each([
  ['main..nowhere', '"nowhere" is not a commit'],
  ['main..main', 'holds no commits'],
  ['--all..main', 'is not a commit'],
])('the range %s is refused', async (range, message) => {
  const run = await makeProject().json('run', '--workflow', 'audit-only', `--range=${range}`);
  expect(run).toMatchObject({ exitCode: 2, error: expect.stringContaining(message) });
});
