import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { plan } from '../support/project.ts';
import { expectEnding, HOSTILE, makeGateProject } from './support.ts';

const GATE = 'architect-pre-handoff';
const task = (id, needs = 'none', title = 'Title') => `- [ ] ${id} ${title}\n  - accept: yes\n  - needs: ${needs}\n`;
const chain = (first) =>
  Array.from({ length: 300 }, (_, at) => task(`T${at + 1}`, at === 0 ? first : `T${at}`)).join('');

describe(GATE, () => {
  test.each([
    ['a later need', task('T1', 'T10', HOSTILE) + task('T10'), 'passed', 'tasks: T1 T10'],
    ['300 tasks', chain('none'), 'passed', 'T299 T300'],
    ['no tasks', 'Only prose.\n', 'refused', 'no tasks'],
    ['an id used again in another case', task('T1') + task('t1'), 'refused', 'Line 4 uses the id t1 again'],
    ['an empty accept', `${task('T1')}- [ ] T2 Title\n  - accept:\n`, 'refused', 'T2 (line 4) has no accept'],
    ['a ticked task', task('T1').replace('[ ]', '[x]'), 'refused', 'already ticked'],
    ['a task that needs itself', task('T1', 'T1'), 'refused', 'needs itself'],
    ['a need that matches only as a glob', task('T1') + task('T2', 'T?'), 'refused', 'needs T?, which is not in'],
    ['a cycle of 300', chain('T300'), 'refused', 'form a cycle: T'],
  ])('with %s', async (_, artifact, ending, text) => {
    expectEnding(await makeGateProject().gate(GATE, { artifact }), ending, text);
  });

  test.each([
    ["macOS's tsort, which exits 0", 'printf "tsort: %s\\n" "cycle in data" T1 T2 >&2', 'refused', 'cycle: T1 T2.'],
    ['a tsort that cannot run', 'echo "tsort: command not found" >&2; exit 127', 'broken', 'could not order'],
  ])('a cycle does not pass under %s', async (_, tsort, ending, text) => {
    const project = makeGateProject();
    chmodSync(project.write(join(project.home, 'bin/tsort'), `#!/bin/sh\n${tsort}\n`), 0o755);
    project.env.PATH = `${join(project.home, 'bin')}:${project.env.PATH}`;
    expectEnding(await project.gate(GATE, { artifact: task('T1', 'T2') + task('T2', 'T1') }), ending, text);
  });
});

describe('route-plan', () => {
  const steps = {
    architect: { persona: 'architect', writes: 'tasks', gate: GATE, next: 'route' },
    route: { gate: 'route-plan', next: { ask: '$done', build: '$done' } },
  };

  test.each([
    ['supervised', 'ask'],
    ['dark', 'build'],
  ])("on a %s line, the Architect's plan goes to %s", async (autonomy, outcome) => {
    const project = makeGateProject({ line: { autonomy }, agents: { architect: plan(task('T1')) } });
    expect((await project.workflow(steps)).passed).toEqual(['architect.passed', `route.${outcome}`]);
  });

  test("the operator's own list needs only titles, may have ticks, and is not shown back", async () => {
    const project = makeGateProject({ line: { autonomy: 'supervised' } });
    const route = { gate: 'route-plan', next: { ask: '$failed', build: 'build' } };
    const build = { each: 'tasks', steps: { admit: { gate: 'hotfix-admit', next: '$done' } }, next: '$done' };
    const args = ['--tasks', project.write('list.md', '- [x] Old\n- [ ] New\n')];
    const { passed } = await project.workflow({ ...steps, route, build }, { args });
    expect(passed.slice(0, 2)).toEqual(['architect.passed', 'route.build']);
  });
});

test.each([
  ['route-task', 'dark', '', 'standard'],
  ['route-task', 'dark', '[skip-skeptic]', 'hotfix'],
  ['route-task', 'dark', '[skip-skeptic] [escalate]', 'standard'],
  ['route-audit', 'dark', '[skip-skeptic]', 'land'],
  ['route-audit', 'dark', '[audit]', 'audit'],
  ['route-audit', 'supervised', '[audit]', 'ask'],
  ['route-audit', 'manual', '', 'ask'],
])('%s on a %s line sends a task flagged "%s" to %s', async (name, autonomy, flags, outcome) => {
  const project = makeGateProject({ line: { autonomy } });
  expectEnding(await project.gate(name, { tasks: `- [ ] T1 audit ${flags}\n` }), outcome);
});
