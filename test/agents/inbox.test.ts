import { closeSync, openSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, HIGH, makeProject, plan, reviewText } from '../support/project.ts';

const person = { use: 'inbox' };
const architect = plan('- [ ] T1 Add a file [audit]\n  - accept: it is there');
const documentsIn = (project, folder) =>
  readdirSync(`${project.repo}/.factory/${folder}`).filter((name) => name.endsWith('.md'));

async function atTheAuditor() {
  const project = makeProject({ agents: { architect, auditor: person } });
  const run = await project.json('run', 'Goal');
  const answer = (name, text) => project.write(`.factory/auditor-feedback/${name}`, text);
  return { project, run, answer, request: run.waiting[0].request };
}

test('the Auditor’s request stands alone, and `next` prints it', async () => {
  const { project, run, request } = await atTheAuditor();
  expect(run).toMatchObject({ exitCode: 3, state: 'waiting', step: 'auditor' });
  const text = project.read(`.factory/auditor-inbox/${request}.md`);
  expect(text).toMatch(
    new RegExp(`^---\nrequest: ${request}\n---.*it is there.*\\+T1 1.*CLEARED.*SATISFIED.*auditor-feedback`, 's'),
  );
  expect((await project.df('next')).stdout).toBe(text.trimEnd());
  expect(project.read(`${run.waiting[0].workspace}/T1.txt`)).toBe('T1 1\n');
  expect((await project.json('approve')).error).toContain('no decision');

  rmSync(`${project.repo}/.factory/auditor-inbox`, { recursive: true });
  const records = project.entries().length;
  await project.df('resume');
  expect(project.read(`.factory/auditor-inbox/${request}.md`)).toBe(text);
  expect(project.entries()).toHaveLength(records);
  await project.df('abort');
  expect(documentsIn(project, 'auditor-inbox')).toEqual([]);
});

test('an answer with the wrong request, or none, is refused and kept with the reason', async () => {
  const { project, answer, request } = await atTheAuditor();
  answer('wrong.md', reviewText('APPROVED', [], { request: 'r1-t1-auditor-000000' }));
  answer('none.md', reviewText('APPROVED'));
  answer('half.md', `---\nrequest: ${request}\nverdict: APPROVED\n`);
  answer('.right.md.swp', reviewText('APPROVED', [], { request }));
  const run = await project.json('resume');
  expect(run).toMatchObject({ exitCode: 3, step: 'auditor', stderr: expect.stringContaining('wrong.md was refused') });
  expect(project.read('.factory/auditor-feedback/wrong.md.rejected.txt')).toContain('not an open request');
  expect((await project.json('status')).reason).toContain('wrong.md was refused');
  expect(project.read('.factory/auditor-feedback/none.md.rejected.txt')).toContain('no "request:" line');
  expect(project.filesOn(run.branch)).not.toContain('T1.txt');

  answer('half.md', `\uFEFF${reviewText('approved', [], { request }).replaceAll('\n', '\r\n')}`);
  expect((await project.json('resume')).state).toBe('done');
  expect(documentsIn(project, 'auditor-feedback')).toEqual(['none.md', 'wrong.md']);
  expect(documentsIn(project, 'auditor-feedback/read')).toEqual([`${request}-half.md`]);
  expect(documentsIn(project, 'auditor-inbox')).toEqual([]);
});

test('an answer left beside its request is pointed out, and is not taken', async () => {
  const { project, request } = await atTheAuditor();
  project.write('.factory/auditor-inbox/mine.md', reviewText('APPROVED', [], { request }));
  const pointer = expect.stringMatching(/mine\.md is among the requests.*auditor-feedback/);
  expect(await project.json('resume')).toMatchObject({ state: 'waiting', reason: pointer, stderr: pointer });
});

test('an approval of an earlier round does not answer a later one', async () => {
  const { project, answer, request } = await atTheAuditor();
  answer('a.md', reviewText('REJECTED', [HIGH], { request }));
  await project.df('resume');
  answer('b.md', reviewText('APPROVED', [], { request }));
  expect(await project.json('resume')).toMatchObject({
    state: 'waiting',
    stderr: expect.stringContaining('b.md was refused'),
  });
});

test('one run leaves another’s answer alone', async () => {
  const { project, answer, request } = await atTheAuditor();
  answer('first.md', reviewText('APPROVED', [], { request }));
  expect(await project.json('run', 'Another')).toMatchObject({
    state: 'waiting',
    stderr: expect.not.stringContaining('refused'),
  });
  expect((await project.json('resume', '1')).state).toBe('done');
});

test('repinning to another agent withdraws the request', async () => {
  const { project } = await atTheAuditor();
  project.configure({
    agents: { ...project.settings.agents, auditor: project.play('auditor', plan(reviewText('APPROVED'))) },
  });
  expect((await project.json('resume', '--repin')).state).toBe('done');
  expect(documentsIn(project, 'auditor-inbox')).toEqual([]);
});

test('a person can play every persona, while the run waits', async () => {
  const project = makeProject({ agents: { architect: person, forge: person, crucible: person, skeptic: person } });
  const running = project.df('run', 'Goal', '--wait');
  const answers = {
    'architect-feedback': ({ request }) => `---\nrequest: ${request}\n---\n- [ ] T1 By hand\n  - accept: done\n`,
    'forge-feedback': ({ request, workspace, path }) => {
      expect(project.read(path)).toContain(workspace);
      project.write(`${workspace}/by-hand.txt`, 'typed\n');
      return `---\nrequest: ${request}\nstatus: done\n---\nTyped it.\n`;
    },
    'crucible-verdicts': ({ request }) => reviewText('CLEARED', [], { request }),
    'skeptic-feedback': ({ request }) => reviewText('SATISFIED', [], { request }),
  };
  for (const [folder, write] of Object.entries(answers)) {
    const question = await eventually(async () =>
      (await project.json('status')).waiting?.find(
        ({ answerIn, path }) => answerIn.endsWith(folder) && project.exists(path),
      ),
    );
    project.write(`.factory/${folder}/answer.md`, write(question));
  }
  expect((await running).exitCode).toBe(0);
  expect(project.filesOn('factory/1-goal')).toContain('by-hand.txt');
});

test('two different answers to one request are both refused', async () => {
  const { project, answer, request } = await atTheAuditor();
  answer('a.md', reviewText('APPROVED', [], { request }));
  const second = answer('b.md', reviewText('REJECTED', [HIGH], { request }));
  expect(await project.json('resume')).toMatchObject({
    state: 'waiting',
    reason: expect.stringContaining('give different answers'),
  });
  rmSync(second);
  expect((await project.json('resume')).state).toBe('done');
});

test.runIf(process.platform === 'linux')('an answer that is still open for writing is not read', async () => {
  const { project, answer, request } = await atTheAuditor();
  const file = openSync(answer('a.md', reviewText('APPROVED', [], { request })), 'a');
  expect((await project.json('resume')).state).toBe('waiting');
  closeSync(file);
  expect((await project.json('resume')).state).toBe('done');
});

test('an answer that was recorded just before a crash is filed, and not refused', async () => {
  const { project, run, answer, request } = await atTheAuditor();
  const asked = project.read(run.waiting[0].path);
  const text = reviewText('REJECTED', [HIGH], { request });
  answer('a.md', text);
  await project.df('resume');
  // The files as that crash would have left them.
  rmSync(`${project.repo}/.factory/auditor-feedback/read`, { recursive: true });
  project.write(run.waiting[0].path, asked);
  answer('a.md', text);
  expect((await project.json('resume')).stderr).not.toContain('refused');
  expect(documentsIn(project, 'auditor-feedback/read')).toEqual([`${request}-a.md`]);
});
