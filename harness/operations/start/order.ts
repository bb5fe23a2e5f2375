import { asTitle, cleanGoal, headlineOf } from '../../artifacts/goal.ts';
import type { Line } from '../../engine/line/folders.ts';
import { UsageError } from '../../system/errors.ts';
import { mask } from '../../system/mask.ts';
import type { Repository } from '../../system/repository.ts';
import type { Candidate, RunStarted } from '../../workflow/events.ts';
import { type Flow, stepsWithin } from '../../workflow/flow.ts';
import { folded } from '../../workflow/spelling.ts';
import { orUsageError, readDocument } from '../documents.ts';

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

/** Turns an order into the inputs that its workflow takes. */
export async function readOrder(order: Order, setting: Setting): Promise<Given> {
  const { flow, base, repository } = setting;
  const takes = (name: string) => flow.inputs.includes(name);
  if (order.goal !== undefined && order.file) throw new UsageError('Give the goal in quotes or with --file, not both.');
  let goal = order.file ? await readGoalFile(order.file, setting) : order.goal;
  goal &&= mask(cleanGoal(goal));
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
    const { text, title, taskFile, onlyTask } = await (await import('./task-list.ts')).readTaskOrder(order, setting);
    Object.assign(given, { taskFile, onlyTask });
    given.inputs.tasks = text;
    goal ||= mask(title);
  } else if (takes('tasks') && goal) given.inputs.tasks = await asOneTask(goal);

  const usesGoal = stepsWithin(flow).some(({ reads, kind }) => reads.includes('goal') || kind === 'persona');
  if (!goal && usesGoal) throw new UsageError('Say what to build: dark-factory run "GOAL", or give --file or --tasks.');
  if (takes('goal')) given.inputs.goal = `${goal ?? flow.name}\n`;
  const missing = flow.inputs.find((name) => !(name in given.inputs));
  if (missing) throw new UsageError(`${flow.name} needs the input "${missing}", so only another workflow can call it.`);
  return { ...given, title: asTitle(headlineOf(goal ?? flow.name)) };
}

/** A file written for the inbox may name its workflow, which must not be passed over in silence. */
async function readGoalFile(name: string, { cwd, flow }: Setting): Promise<string> {
  const { text } = await readDocument(cwd, name);
  if (!/^workflow:/im.test(text)) return text;
  const { splitFrontMatter } = await import('../../artifacts/front-matter.ts');
  const { data, body } = orUsageError(name, () => splitFrontMatter(text));
  if (typeof data?.workflow !== 'string') return text;
  if (folded(data.workflow) === folded(flow.name)) return body;
  throw new UsageError(
    `${name} asks for the workflow "${data.workflow}". Give that with --workflow, or remove the line.`,
  );
}

async function asOneTask(goal: string): Promise<string> {
  const { goalAsTasks } = await import('../../artifacts/tasks.ts');
  return orUsageError('The goal', () => goalAsTasks(goal));
}
