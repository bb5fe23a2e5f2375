import type { Line } from '../../engine/line/folders.ts';
import { UsageError } from '../../system/errors.ts';
import { mask } from '../../system/mask.ts';
import type { Repository } from '../../system/repository.ts';
import type { Candidate, RunStarted } from '../../workflow/events.ts';
import { type Flow, stepsWithin } from '../../workflow/flow.ts';
import { readDocument } from '../documents.ts';

/** What the operator asked for. */
export interface Order {
  goal?: string;
  file?: string;
  tasks?: string;
  task?: string;
  range?: string;
  workflow?: string;
  jobs?: number;
}

export interface Setting {
  cwd: string;
  line: Line;
  repository: Repository;
  base: RunStarted['base'];
  flow: Flow;
}

export interface Given extends Pick<RunStarted, 'title' | 'taskFile' | 'onlyTask'> {
  inputs: Record<string, string>;
  candidate: Candidate;
}

const titleOf = (goal: string) => (goal.trim().split('\n')[0] ?? '').replace(/^#+/, '').trim().slice(0, 100);

/** Turns an order into the inputs that its workflow takes. */
export async function readOrder(order: Order, setting: Setting): Promise<Given> {
  const { flow, base, cwd, repository } = setting;
  const takes = (name: string) => flow.inputs.includes(name);
  if (order.goal !== undefined && order.file) throw new UsageError('Give the goal in quotes or with --file, not both.');
  let goal = (order.file ? readDocument(cwd, order.file).text : order.goal)?.trim();
  goal &&= mask(goal);
  const given: Given = {
    title: '',
    inputs: {},
    candidate: { fork: base.commit, commit: base.commit, tree: base.tree },
  };

  if (takes('range')) {
    const range = order.range ?? goal;
    if (!range)
      throw new UsageError(`${flow.name} needs commits: dark-factory run --workflow ${flow.name} --range main..HEAD`);
    const { candidate, log } = await (await import('./range.ts')).readRange(repository, range);
    given.candidate = candidate;
    given.inputs.range = mask(order.range && goal ? `${goal}\n\n${log}` : log);
    goal ??= range;
  } else if (order.range) throw new UsageError(`${flow.name} takes no range. Add --workflow audit-only.`);

  if (order.tasks || order.task) {
    if (!stepsWithin(flow).some(({ each }) => each === 'tasks'))
      throw new UsageError(`${flow.name} takes no task list.`);
    const { text, title, taskFile } = await (await import('./task-list.ts')).readTaskOrder(order, setting);
    Object.assign(given, { taskFile, onlyTask: order.task });
    given.inputs.tasks = text;
    goal ||= mask(title);
  } else if (takes('tasks') && goal) given.inputs.tasks = (await import('../../artifacts/tasks.ts')).goalAsTasks(goal);

  const usesGoal = stepsWithin(flow).some(({ reads, kind }) => reads.includes('goal') || kind === 'persona');
  if (!goal && usesGoal) throw new UsageError('Say what to build: dark-factory run "GOAL", or give --file or --tasks.');
  if (takes('goal')) given.inputs.goal = `${goal ?? flow.name}\n`;
  const missing = flow.inputs.find((name) => !(name in given.inputs));
  if (missing) throw new UsageError(`${flow.name} needs the input "${missing}", so only another workflow can call it.`);
  return { ...given, title: titleOf(goal ?? flow.name) };
}
