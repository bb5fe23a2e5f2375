import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const LIST =
  '\uFEFF# Plan\r\n\r\n- [x] T1 Old\r\n- [ ] T2 Late\r\n  - needs: T1\r\n- [ ] T3 Urgent\r\n  - priority: 1\r\n- [ ] T4 Last\r\n  - needs: T2\r\n';
const forged = (project) => project.calls().filter((call) => /^(architect|forge)/.test(call));

test('a committed list is built by priority and needs, and ticked on the branch byte for byte', async () => {
  const project = makeProject({ files: { 'TASKS.md': LIST } });
  expect((await project.json('run', '--tasks', 'TASKS.md')).state).toBe('done');
  expect(forged(project)).toEqual(['forge T3 1', 'forge T2 1', 'forge T4 1']);
  expect(project.read('TASKS.md')).toBe(LIST);
  await project.df('deliver');
  expect(project.read('TASKS.md')).toBe(LIST.replaceAll('[ ]', '[x]'));
});

test('--task builds one task, and an untracked list is ticked at delivery', async () => {
  const project = makeProject();
  project.write('TASKS.md', LIST);
  expect((await project.json('run', '--task', 'T4')).error).toContain('needs T2');
  expect((await project.json('run', '--task', 'T2')).run).toBe('1-late');
  expect(forged(project)).toEqual(['forge T2 1']);
  await project.df('deliver');
  expect(project.read('TASKS.md')).toBe(LIST.replace('[ ] T2', '[x] T2'));
});

test('a goal stays text, from the command line or a file', async () => {
  const project = makeProject();
  const goal = '$(touch pwned) `touch pwned` "導出" ../..\n\nMore.';
  project.write('goal.md', goal);
  expect((await project.json('run', '--file', 'goal.md')).state).toBe('done');
  expect(project.seen('architect--1', 'goal.md')).toBe(`${goal}\n`);
  expect(project.exists('pwned')).toBe(false);
});

test('--dry-run starts nothing', async () => {
  const project = makeProject();
  expect(await project.json('run', 'Goal', '--dry-run')).toMatchObject({
    exitCode: 0,
    workflow: 'piv-standard',
    personas: { forge: 'forge' },
  });
  expect(await project.json('status')).toMatchObject({ exitCode: 0, run: null });
  expect(project.git('branch', '--list', 'factory/*')).toBe('');
});

test.each([
  [[], {}, 'Say what to build'],
  [['Goal', '--workflow', 'piv-standrad'], {}, 'Did you mean "piv-standard"?'],
  [['Goal', '--workflow', 'hotfix-task'], {}, 'only another workflow can call it'],
  [['Goal', '--jobs', 'many'], {}, 'whole number'],
  [['--file', 'nowhere.md'], {}, 'does not exist'],
  [['--tasks', 'app.txt'], {}, 'no tasks'],
  [['Goal'], { base: 'trunk' }, 'no such local branch'],
  [['Goal'], { verfiy: [] }, 'Did you mean "verify"?'],
  [['Goal'], { personas: { architect: 'architect' } }, 'needs an agent to play "forge"'],
  [['Goal'], { repo: '.' }, 'Set `repo: ..`'],
])('run %j with %j is refused before anything is spent', async (args, line, message) => {
  const project = makeProject({ line });
  expect(await project.json('run', ...args)).toMatchObject({ exitCode: 2, error: expect.stringContaining(message) });
  expect(project.calls()).toEqual([]);
});
