import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { taskListProblems } from '../../artifacts/task-graph.ts';
import { parseTasks, type Task } from '../../artifacts/tasks.ts';
import { UsageError } from '../../system/errors.ts';
import { tryGit } from '../../system/git.ts';
import { projectIn } from '../../system/repository.ts';
import { suggest } from '../../workflow/nearest.ts';
import { spelled } from '../../workflow/spelling.ts';
import { orUsageError, readDocument } from '../documents.ts';
import type { Order, Setting } from './order.ts';

export async function readTaskList(cwd: string, name: string) {
  const { path, text } = await readDocument(cwd, name);
  const tasks = orUsageError(name, () => parseTasks(text));
  const problems = taskListProblems(tasks);
  if (problems.length > 0) throw new UsageError(problems.map((problem) => `${name}: ${problem}`).join('\n'));
  return { path, text, tasks };
}

export async function readTaskOrder(order: Order, { cwd, line, repository, base }: Setting) {
  const name =
    order.tasks ?? [line.folder, projectIn(repository)].map((folder) => join(folder, 'TASKS.md')).find(existsSync);
  if (!name)
    throw new UsageError('--task picks from a list, and there is no TASKS.md. Name the list with --tasks FILE.');
  const { path, text, tasks } = await readTaskList(cwd, name);
  const only = order.task ? chooseTask(tasks, order.task) : undefined;
  const title = only?.title ?? (path ? `Build the tasks in ${basename(path)}` : 'Build the tasks');
  if (!path) return { text, title, onlyTask: only?.id };

  const inRepository = relative(repository.root, path);
  const [ours, committed] = await Promise.all([
    tryGit(repository.root, ['hash-object', '--', path]),
    tryGit(repository.root, ['rev-parse', '--verify', '--quiet', `${base.commit}:${inRepository}`]),
  ]);
  const tracked = committed.ok && committed.stdout === ours.stdout ? inRepository : undefined;
  return { text, title, onlyTask: only?.id, taskFile: { path, tracked } };
}

export function findTask(tasks: Task[], typed: string): Task {
  const ids = tasks.map(({ id }) => id);
  const task = tasks[ids.indexOf(spelled(typed, ids))];
  if (!task) throw new UsageError(`The list has no task "${typed}". ${suggest(typed, ids)}`);
  return task;
}

function chooseTask(tasks: Task[], id: string): Task {
  const task = findTask(tasks, id);
  if (task.done) throw new UsageError(`${id} is already ticked. Untick it to build it again.`);
  const open = task.needs.filter((need) => !tasks.some((one) => one.id === need && one.done));
  if (open.length > 0)
    throw new UsageError(`${id} needs ${open.join(', ')} first. Run that, or leave out --task to run them all.`);
  return task;
}
