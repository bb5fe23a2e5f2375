import { expect, test } from 'vitest';
import { eventually, makeProject, plan, reviewText } from '../support/project.ts';

test('watch starts a run for each dropped goal, in order, and carries runs on as answers come', async () => {
  const architect = plan('- [ ] T1 Add a file [audit]\n  - accept: it is there');
  const project = makeProject({ agents: { architect, auditor: { use: 'inbox' } } });
  project.write('.factory/inbox/early.md', 'Dropped while nothing ran');
  const watching = project.df('watch');
  const first = await eventually(async () => (await project.json('status', '1')).waiting?.[0]);
  expect((await project.json('watch')).error).toContain('already serving');

  project.write('.factory/inbox/empty.md', '\n');
  project.write('.factory/inbox/wide.md', Buffer.from('\uFEFFA goal', 'utf16le'));
  project.write('.factory/inbox/typo.md', '---\nworkfow: piv-hotfix\n---\nA goal');
  project.write('.factory/inbox/small.md', '---\nworkflow: piv-hotfix\n---\nA small thing');
  project.write('.factory/auditor-feedback/yes.md', reviewText('APPROVED', [], { request: first.request }));
  const states = async () =>
    (await project.json('status', '--all')).runs.map(({ run, state }) => `${run} ${state}`).join();
  await eventually(async () => (await states()) === '2-a-small-thing done,1-dropped-while-nothing-ran done');
  expect(project.read('.factory/inbox/empty.md.rejected.txt')).toContain('Say what to build');
  expect(project.read('.factory/inbox/wide.md.rejected.txt')).toContain('Save it as UTF-8');
  expect(project.read('.factory/inbox/typo.md.rejected.txt')).toContain('Did you mean');
  expect(project.exists('.factory/inbox/read/2-a-small-thing-small.md')).toBe(true);
  watching.kill('SIGINT');
  expect((await watching).exitCode).toBe(0);
});
