import { expect, test } from 'vitest';
import { BUILD, makeProject, review } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';

test('agents and commands get only the variables that are allowed', async () => {
  const project = makeProject({ line: { verify: ['env >"$SCRATCH/verify-env"'] } });
  const forge = { ...project.play('forge', `env >"$SCRATCH/forge-env"\n${BUILD}`), env: ['FORGE_KEY'] };
  project.configure({ agents: { ...project.settings.agents, forge } });
  Object.assign(project.env, { ANTHROPIC_API_KEY: 'secret-1', FORGE_KEY: 'secret-2', GIT_DIR: '/nowhere' });
  expect((await project.json('run', 'Goal')).state).toBe('done');
  const seenByForge = project.read(`${project.home}/forge-env`);
  expect(seenByForge).toContain('FORGE_KEY=secret-2');
  expect(seenByForge).not.toMatch(/secret-1|GIT_DIR/);
  expect(project.read(`${project.home}/verify-env`)).not.toMatch(/secret|DF_OUT|DF_SCRATCH/);
});

test('a missing program parks the run and costs no attempt', async () => {
  const project = makeProject({
    agents: { forge: { use: 'command', run: 'cd . && ./not-there.sh' } },
    line: { budget: { attempts: 1 } },
  });
  expect(await project.json('run', 'Goal')).toMatchObject({
    state: 'parked',
    reason: expect.stringContaining('$DF_LINE'),
  });
  project.configure({ agents: { ...project.settings.agents, forge: project.play('forge', BUILD) } });
  expect((await project.json('resume', '--repin')).state).toBe('done');
});

test('a review by the builder’s family is stamped so', async () => {
  const project = makeProject();
  const { agents } = project.settings;
  const skeptic = { ...project.play('skeptic', review('SATISFIED')), family: 'acme' };
  project.configure({ agents: { ...agents, forge: { ...agents.forge, family: 'acme' }, skeptic } });
  await project.df('run', 'Goal');
  const stamped = project.entries().filter(({ receipt }) => receipt?.agent?.sameFamily);
  expect(stamped.map(({ receipt }) => [receipt.step, receipt.confinement])).toEqual([
    ['skeptic', hasSandbox ? 'bubblewrap' : 'none'],
  ]);
});
