import { expect, test } from 'vitest';
import { briefing, makeProject } from '../support/project.ts';

async function finished(options) {
  const project = makeProject(options);
  const { branch } = await project.json('run', 'Goal');
  return { project, tip: project.git('rev-parse', branch) };
}
const editsApp = { agents: { forge: `echo theirs >app.txt\n${briefing()}` } };

test('the base moves forward, its checkout with it, and other uncommitted work stays', async () => {
  const { project, tip } = await finished();
  project.write('app.txt', 'mine\n');
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0, delivered: tip });
  expect([project.read('T1.txt'), project.read('app.txt')]).toEqual(['T1 1\n', 'mine\n']);
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0, delivered: tip });
  expect((await project.json('verify')).ok).toBe(true);
});

test('uncommitted work in the way is never overwritten', async () => {
  const { project } = await finished(editsApp);
  project.write('app.txt', 'mine\n');
  expect(await project.json('deliver')).toMatchObject({ exitCode: 1, error: expect.stringContaining('app.txt') });
  expect(project.read('app.txt')).toBe('mine\n');
});

test('a base that is not checked out moves alone', async () => {
  const { project, tip } = await finished();
  project.git('switch', '--quiet', '-c', 'other');
  await project.df('deliver');
  expect([project.git('rev-parse', 'main'), project.exists('T1.txt')]).toEqual([tip, false]);
});

test.each([
  [{ 'other.txt': '' }, { exitCode: 0 }, 'theirs\n'],
  [{ broken: '' }, { exitCode: 1, error: expect.stringContaining('nothing is broken') }, 'one\ntwo\nthree\n'],
  [
    { 'app.txt': 'ours\n' },
    { exitCode: 1, error: expect.stringContaining('conflicts with the run in app.txt') },
    'ours\n',
  ],
])('a base that moved by %o is merged only if the result is green', async (changes, result, app) => {
  const { project } = await finished(editsApp);
  project.commit(changes);
  expect(await project.json('deliver')).toMatchObject(result);
  expect(project.read('app.txt')).toBe(app);
});

test('deliver: auto merges without being asked', async () => {
  const { project, tip } = await finished({ line: { deliver: 'auto' } });
  expect(project.git('rev-parse', 'main')).toBe(tip);
});

test('history that the operator removed is not brought back', async () => {
  const project = makeProject();
  project.commit({ secret: 'oops' });
  await project.df('run', 'Goal');
  project.git('reset', '--quiet', '--hard', 'HEAD~1');
  expect(await project.json('deliver')).toMatchObject({
    exitCode: 1,
    error: expect.stringContaining('git cherry-pick'),
  });
  expect(project.exists('secret')).toBe(false);
});

test('a base that is being rebased is left alone, and a delivery that was undone can be made again', async () => {
  const { project, tip } = await finished();
  project.commit();
  expect(() => project.git('rebase', '--exec', 'false', 'HEAD~1')).toThrow();
  expect((await project.json('deliver')).error).toContain('middle of a rebase');
  project.git('rebase', '--abort');
  for (let round = 0; round < 2; round++) {
    project.git('reset', '--quiet', '--hard', 'HEAD~1');
    await project.df('deliver');
    expect(project.git('rev-parse', 'main')).toBe(tip);
  }
});
