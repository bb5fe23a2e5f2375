import { expect, test } from 'vitest';
import { HOSTILE, LIB, makeGateProject } from './support.ts';

const TWO_QUESTIONS = `${LIB} strict
ask "$(field with.first)" || refuse "Turned down: $(field step.ruling)"
ask 'And the second?' || refuse 'Turned down'
pass`;

async function asking(step) {
  const project = makeGateProject();
  project.write('.factory/gates/mine.sh', TWO_QUESTIONS);
  project.write('.factory/gates/ok.sh', 'exit 0\n');
  const waiting = await project.workflow({ only: { gate: 'mine', with: { first: HOSTILE }, next: '$done', ...step } });
  expect(waiting).toMatchObject({ state: 'waiting', exitCode: 3, reason: HOSTILE, refusals: [] });
  return project;
}

test.each([
  ['with no worker', {}],
  ['that calls a workflow', { steps: { inner: { gate: 'ok', next: '$done' } } }],
])('a gate on a step %s puts each of its questions to the operator once', async (_, step) => {
  const project = await asking(step);
  expect((await project.df('audit')).exitCode).toBe(2);
  expect(await project.json('approve')).toMatchObject({ state: 'waiting', reason: 'And the second?' });
  expect(await project.json('approve')).toMatchObject({ state: 'done' });
  expect((await project.json('verify')).problems).toEqual([]);
});

test("a gate is given the operator's reason for saying no", async () => {
  const project = await asking();
  expect((await project.json('reject', '--why', 'Not today')).reason).toContain('Turned down: Not today');
});

test('a gate run by hand does not pass on an unanswered question', async () => {
  const result = await makeGateProject().script(`${LIB}\nask 'May I?' || true\n`);
  expect(result).toEqual({ ending: 'refused', output: 'It asks the operator: May I?' });
});

test('a gate cannot dismiss a finding unasked', async () => {
  const project = makeGateProject();
  project.write('.factory/gates/mine.sh', `${LIB}\nengine dismiss F1\n`);
  expect((await project.workflow({ only: { gate: 'mine', next: '$done' } })).reason).toContain(
    'only once the operator',
  );
});
