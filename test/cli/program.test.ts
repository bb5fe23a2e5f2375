import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROOF_VERBS } from '../../harness/cli/verbs/proof.ts';
import { RUN_VERBS } from '../../harness/cli/verbs/runs.ts';
import { SETUP_VERBS } from '../../harness/cli/verbs/setup.ts';
import { SKEPTIC_VERBS } from '../../harness/cli/verbs/skeptic.ts';
import { TOOL_VERBS } from '../../harness/cli/verbs/tools.ts';
import { briefing, makeProject, ROOT } from '../support/project.ts';

const VERBS = [...SETUP_VERBS, ...RUN_VERBS, ...PROOF_VERBS, ...TOOL_VERBS];
const nameOf = ({ usage }) => usage.split(' ')[0];

test('every verb has help with an example of its own', async () => {
  const project = makeProject();
  for (const name of [...VERBS.map(nameOf), 'skeptic', ...SKEPTIC_VERBS.map((verb) => `skeptic ${nameOf(verb)}`)]) {
    expect(await project.df(...name.split(' '), '--help')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`Example:\n  dark-factory ${name}`),
    });
  }
});

test('bad usage exits 2, and suggests the nearest name', async () => {
  const project = makeProject();
  expect(await project.df('staus')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('status') });
  expect(await project.json('run', 'Two', 'words')).toMatchObject({ exitCode: 2, ok: false });
  expect(await project.df('log', '7')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no run "7"') });
});

test('an agent’s control characters never reach the operator’s terminal or log', async () => {
  const project = makeProject({
    agents: {
      architect: `printf -- '- [ ] T1 A \\033]0;title\\007 b\\n  - accept: c\\n' >"$DF_OUT"`,
      forge: briefing('blocked', 'No.'),
    },
  });
  const output = [await project.df('run', 'Goal'), await project.df('log'), await project.df('status')]
    .map(({ all }) => all)
    .join();
  expect(output).toContain('T1 blocked');
  expect(output).not.toContain('\x1b');
});

test('an ejected built-in is the line’s to change', async () => {
  const project = makeProject();
  const { path } = await project.json('eject', 'route-audit');
  project.write(path, project.read(path).replace('outcome land', 'outcome audit'));
  expect((await project.json('eject', 'route-audit')).exitCode).toBe(1);
  expect((await project.json('eject', 'piv-hotfx')).error).toContain('"piv-hotfix"');
  await project.df('run', 'Goal');
  expect(project.calls()).toContain('auditor T1 1');
});

test('tasks reads a list', async () => {
  const project = makeProject({ files: { 'TASKS.md': '- [x] T1 A\n- [ ] T2 B\n  - needs: T1\n' } });
  expect((await project.json('tasks', 'TASKS.md')).tasks).toMatchObject([
    { id: 'T1', title: 'A', done: true, needs: [] },
    { id: 'T2', title: 'B', done: false, needs: ['T1'] },
  ]);
});

test.each(readdirSync(`${ROOT}/assembly-lines`))('the shipped line %s lints clean', async (name) => {
  expect(await makeProject().json('lint', '--line', `${ROOT}/assembly-lines/${name}`)).toMatchObject({
    ok: true,
    problems: [],
  });
});
