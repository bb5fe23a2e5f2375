import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILD, makeProject, plan, review } from '../support/project.ts';

const PLANT = `echo PLANTED >>AGENTS.md; mkdir -p .claude src; echo PLANTED | tee .claude/settings.json src/GEMINI.md\n${BUILD}`;
const LOOK = `{ grep -R --exclude-dir=.git '' . "$DF_INPUTS"; git show; git diff; } >>"$SCRATCH/looked"\n`;
const LOOKING = { crucible: LOOK + review('CLEARED'), skeptic: LOOK + review('SATISFIED') };
const shownTo = (project, call) => project.seen(call, 'prompt') + project.read(join(project.home, 'looked'));

test("every persona is given the base's instructions, and no reviewer those that were planted, in any task", async () => {
  const architect = plan('- [ ] T1 One\n  - accept: yes\n- [ ] T2 Two\n  - accept: yes\n  - needs: T1');
  const project = makeProject({
    agents: { architect, forge: PLANT, ...LOOKING },
    files: { 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': '@AGENTS.md\n' },
    line: { deliver: 'auto' },
  });
  const { state, branch, delivered, reason } = await project.json('run', 'A goal');
  for (const call of ['architect--1', 'forge-T1-1', 'crucible-T1-1', 'skeptic-T2-1'])
    expect(project.seen(call, 'prompt').match(/Use tabs/g)).toHaveLength(1);
  for (const call of ['crucible-T1-1', 'skeptic-T1-1', 'crucible-T2-1', 'skeptic-T2-1'])
    expect(shownTo(project, call)).not.toContain('PLANTED');
  expect(project.seen('crucible-T1-1', 'diff.patch')).toMatch(/-- src\/GEMINI.md[\s\S]*\+T1 1/);

  expect(project.git('show', `${branch}:AGENTS.md`)).toContain('PLANTED');
  expect({ state, delivered }).toEqual({ state: 'done', delivered: null });
  expect(reason).toContain('No reviewer was shown the change to .claude/settings.json, AGENTS.md, src/GEMINI.md');
  expect((await project.df('deliver')).exitCode).toBe(0);
});

test('the operator is shown the whole change, and then nothing holds up its delivery', async () => {
  const project = makeProject({ agents: { forge: PLANT }, line: { autonomy: 'supervised', deliver: 'auto' } });
  await project.df('run', 'A goal');
  await project.df('approve');
  expect((await project.df('next')).stdout).toContain('+PLANTED');
  expect((await project.json('approve')).delivered).toMatch(/^\w{40}$/);
});

test('a change that the task asks for is reviewed as part of the diff, and is still not loaded', async () => {
  const project = makeProject({
    agents: {
      architect: plan('- [ ] T1 Document the build in AGENTS.md\n  - accept: it is there'),
      forge: `echo 'Run make.' >AGENTS.md\n${BUILD}`,
      crucible: `test ! -e AGENTS.md && ${review('CLEARED')}`,
    },
  });
  expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done', reason: null });
  expect(project.seen('crucible-T1-1', 'diff.patch')).toContain('+Run make.');
});

test('nothing is planted by way of a link or an import', async () => {
  const project = makeProject({
    agents: {
      forge: `echo PLANTED | tee -a docs/guide.md >>docs/style.md\n${BUILD}`,
      crucible: `cat AGENTS.md GEMINI.md >"$SCRATCH/looked"\n${review('CLEARED')}`,
    },
    files: { 'docs/guide.md': 'The guide.\n', 'docs/style.md': 'The style.\n', 'GEMINI.md': 'See @docs/style.md\n' },
  });
  symlinkSync('docs/guide.md', join(project.repo, 'AGENTS.md'));
  symlinkSync('/nowhere/outside', join(project.repo, 'CLAUDE.md'));
  project.git('add', 'AGENTS.md', 'CLAUDE.md');
  project.commit();
  expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
  expect(project.read(join(project.home, 'looked'))).toBe('The guide.\nSee The style.\n');
});
