import { expect, test } from 'vitest';
import { expectEnding, LIB, makeGateProject } from './support.ts';

test('--range and --task choose what is judged, and no run is left behind', async () => {
  const project = makeGateProject();
  project.commit({ 'a.txt': '' });
  project.commit({ 'b.txt': '' });
  project.commit({ 'c.txt': '' });
  const result = await project.script(`${LIB}\necho "$DF_TASK" $(rows change.files | cut -c 1) *.txt\n`, {
    tasks: '- [ ] T1 One\n- [ ] T2 Two\n',
    args: ['--range', 'HEAD~3..HEAD~1', '--task', 'T2'],
  });
  expectEnding(result, 'passed', 'T2 a b a.txt app.txt b.txt');
  expect(result.output).not.toContain('c.txt');
  expect(project.git('branch', '--list', 'factory/*')).toBe('');
});

test.each([
  ['route-task.sh', 0, 'the outcome "standard"'],
  ['land-on-branch', 1, 'land-on-branch refused'],
  ['route-tasks', 2, 'route-task'],
  ['auditor-verdict', 2, '--artifact FILE'],
  ['route-task --task T1', 2, '--tasks FILE'],
])('gate %s exits %i', async (words, exitCode, text) => {
  const result = await makeGateProject().df('gate', ...words.split(' '));
  expect(result).toMatchObject({ exitCode, all: expect.stringContaining(text) });
});
