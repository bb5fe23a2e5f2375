import { DERIVED_INPUTS, ITEM_INPUT, type StepKind } from './flow.ts';
import type { Problem } from './problem.ts';
import type { StepSource } from './schema.ts';
import { folded } from './spelling.ts';
import type { Locate } from './yaml-source.ts';

const WORKERS = ['persona', 'run', 'approve', 'call', 'steps'] as const;
const RESERVED: string[] = [...DERIVED_INPUTS, ITEM_INPUT, 'refusal'];

/** Keys that would do nothing on a kind of step, and so are errors there. */
const IDLE_KEYS: Record<StepKind, (keyof StepSource)[]> = {
  gate: ['writes', 'edits', 'limit'],
  persona: ['limit'],
  run: ['limit'],
  approve: ['edits', 'limit'],
  call: ['writes', 'edits', 'feedback', 'limit'],
  each: ['writes', 'edits', 'feedback', 'persona', 'run', 'approve'],
};

const isSet = (value: unknown) => (typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : Boolean(value));

function whyIdle(key: string, kind: StepKind, worker?: string): string {
  if (key === 'limit') return 'has no "each" for "limit" to cap. Remove it, or use "max" to cap attempts.';
  if (kind === 'gate') return `has no worker, so "${key}" would do nothing. Add "persona" or "run", or remove it.`;
  const fix = kind === 'approve' ? 'Remove it.' : 'Put it on one of the inner steps, or on a step after it.';
  return `cannot use "${key}" with "${kind === 'each' ? kind : worker}". ${fix}`;
}

/** Checks that a step's keys make sense together. */
export function shapeProblems(id: string, kind: StepKind, source: StepSource, locate: Locate): Problem[] {
  const problems: Problem[] = [];
  const report = (key: string, message: string) => problems.push(locate([key], `Step "${id}" ${message}`, 'key'));

  const [worker, second] = WORKERS.filter((key) => source[key]);
  if (second) report(second, `has both "${worker}" and "${second}". A step has at most one worker: split it in two.`);
  for (const key of IDLE_KEYS[kind].filter((idle) => isSet(source[idle]))) report(key, whyIdle(key, kind, worker));
  if (DERIVED_INPUTS.some((derived) => derived === source.each)) {
    report('each', `cannot go through "${source.each}", which is not a task list.`);
  }
  if (kind === 'each' && !source.call && !source.steps) report('each', 'needs "steps" or "call" to run for each item.');
  if (['gate', 'persona', 'run'].includes(kind) && source.gate.length === 0) {
    report(kind, 'has no gate. Only a gate moves a run: add "gate: NAME".');
  }
  if (kind === 'persona' && !source.writes && source.edits.length === 0) {
    report('persona', 'leaves nothing for its gates to judge. Add "writes" or "edits".');
  }
  if (kind === 'approve' && source.writes && !source.reads.map(folded).includes(folded(source.writes))) {
    report('writes', `offers "${source.writes}" for editing, so it must read it too. Add it to "reads".`);
  }
  if (source.writes && RESERVED.includes(source.writes)) {
    report('writes', `cannot write "${source.writes}", which the engine supplies. Choose another name.`);
  }
  return problems;
}
