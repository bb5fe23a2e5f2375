import { taskListProblems } from '../../artifacts/task-graph.ts';
import { parseTasks, type Task } from '../../artifacts/tasks.ts';
import type { Blobs } from '../../ledger/blobs.ts';
import { ExpectedError } from '../../system/errors.ts';
import type { Item } from '../../workflow/events.ts';
import { type Artifact, artifactIn, landedTasks } from '../../workflow/state.ts';
import type { Turn } from '../perform.ts';

export const itemOf = (blobs: Blobs, { id, title, needs, priority, done, flags, check, source }: Task): Item => ({
  id,
  title,
  needs,
  priority,
  done,
  flags,
  checks: check,
  task: blobs.put(`# Task ${id}\n\n${source.trimEnd()}\n`),
});

export function listItems({ run, frame, step }: Turn): void {
  const { hash } = artifactIn(frame.scope, step.each as string) as Artifact;
  const tasks = parseTasks(run.blobs.get(hash), 'stored');
  const problems = taskListProblems(tasks);
  if (problems.length > 0) throw new ExpectedError(`"${step.each}" cannot be scheduled:\n${problems.join('\n')}`);

  const { onlyTask } = run.state.start;
  const isRepeat = (frame.attempt?.number ?? 1) > 1;
  const landed = isRepeat ? landedTasks(run.state) : [];
  const items = tasks
    .filter(({ id, done }) => !onlyTask || done || id === onlyTask)
    .map((task) => itemOf(run.blobs, { ...task, done: task.done || landed.includes(task.id) }));
  run.append({ type: 'step.listed', frame: frame.id, items });
}
