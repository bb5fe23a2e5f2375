import { expect, test } from 'vitest';
import { calls, satisfied, startModel, submits } from '../skeptic/support.ts';
import { briefing, HIGH, makeProject } from '../support/project.ts';

const local = ({ url }) => ({ use: 'openai-compatible', url, model: 'qwen-test', lenses: 'monkey' });

test('the Skeptic’s process reads the snapshot, and hears no other persona', async () => {
  const issues = { ...satisfied, verdict: 'ISSUES', findings: [{ ...HIGH, file: 'new.txt', line: 1 }] };
  const model = await startModel([calls(['read_file', { path: 'new.txt' }]), submits(issues), submits(satisfied)]);
  const forge = `echo "round $DF_ATTEMPT" >new.txt\n${briefing('done', 'FORGE-WORDS')}`;
  const project = makeProject({ agents: { forge, skeptic: local(model) } });
  const run = await project.json('run', 'Goal');
  expect(project.git('show', `${run.branch}:new.txt`)).toBe('round 2');
  expect(model.requests[1].messages.at(-1).content).toContain('round 1');
  expect(JSON.stringify(model.requests)).not.toMatch(/FORGE-WORDS|verdict: CLEARED/);
  expect(project.git('log', '-1', run.branch)).toContain('skeptic.satisfied by skeptic (qwen, ');
});

test('an unreachable model parks the run, and never passes', async () => {
  const model = await startModel([]);
  await model.stop();
  const project = makeProject({ agents: { skeptic: local(model) } });
  const run = await project.json('run', 'Goal');
  expect(run).toMatchObject({
    exitCode: 3,
    state: 'parked',
    step: 'skeptic',
    reason: expect.stringContaining(model.url),
  });
  expect(project.filesOn(run.branch)).not.toContain('T1.txt');
  expect((await project.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'agent skeptic', status: 'fail' }),
  );
});
