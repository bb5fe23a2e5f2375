import { join } from 'node:path';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { makeProject, ROOT } from '../support/project.ts';

export const LIB = '. "$DF_GATES/gate-lib.sh"';
export const DONE = '---\nstatus: done\n---\nDid it.\n';
export const BLOCKED = '---\nstatus: blocked\n---\nThe API is gone.\n';

/** Would leave a file called "ran" in the scratch folder, or expand, if a shell ever read it as code. */
export const HOSTILE = `-n it's "é 日本" $(touch $SCRATCH/ran) \`touch $SCRATCH/ran\` * [a-z] \\n %s ; & | # ~`;

/** A project, with shorthands for running one gate or one small workflow in it. */
export function makeGateProject(options = {}) {
  const project = makeProject(options);
  // A folder with another bash or awk, to try the gates on another system's tools.
  if (process.env.GATE_TOOLS) project.env.PATH = `${process.env.GATE_TOOLS}:${project.env.PATH}`;
  const file = (name, text) => project.write(join(project.home, name), text);

  /** `ending` is the outcome, "refused" or "broken". */
  async function gate(name, { artifact, tasks, args = [] } = {}) {
    const { stdout, stderr } = await project.df(
      ...['gate', name, '--json', ...args],
      ...(artifact === undefined ? [] : ['--artifact', file('artifact.md', artifact)]),
      ...(tasks === undefined ? [] : ['--tasks', file('tasks.md', tasks)]),
    );
    expect(project.exists(join(project.home, 'ran')), 'text was run as code').toBe(false);
    if (stderr.includes(`${name}.sh is broken`)) return { ending: 'broken', output: stderr };
    expect(stderr.replace(/^·.*\n?/gm, '')).toBe('');
    const { ok, outcome, output } = JSON.parse(stdout);
    return { ending: ok ? outcome : 'refused', output };
  }

  function script(text, options) {
    project.write('.factory/gates/mine.sh', text);
    return gate('mine', options);
  }

  /** `passed` lists each STEP.OUTCOME earned, and `refusals` what each refusal began with. */
  async function workflow(steps, { tasks, args = ['A goal'] } = {}) {
    const inputs = tasks ? ['tasks'] : ['goal'];
    const all = tasks ? { build: { each: 'tasks', steps, next: '$done' } } : steps;
    project.write('.factory/workflows/mine.yaml', stringify({ name: 'mine', inputs, steps: all }));
    const order = tasks ? ['--tasks', file('tasks.md', tasks)] : args;
    const report = await project.json('run', ...order, '--workflow', 'mine');
    expect(report.run, report.stderr).toBeDefined();
    const entries = project.entries();
    return {
      ...report,
      passed: entries.flatMap(({ receipt }) => (receipt ? `${receipt.step}.${receipt.outcome}` : [])),
      refusals: entries.flatMap(({ type, summary }) => (type === 'step.refused' ? summary : [])),
    };
  }

  /** Overrides a gate with a copy that lint does not know to need an artifact. */
  function undeclare(name) {
    const text = project.read(join(ROOT, `gates/${name}.sh`));
    project.write(`.factory/gates/${name}.sh`, text.replace(/^# artifact:.*\n/m, ''));
  }

  return { ...project, gate, script, workflow, undeclare };
}

/** A built-in gate's refusal must also say what was needed and what to do. */
export function expectEnding(result, ending, text = '') {
  expect(result).toEqual({ ending, output: expect.stringContaining(text) });
  if (ending === 'refused') expect(result.output).toMatch(/^.+\nNeeded: \S.*\nTo do: \S/s);
}
