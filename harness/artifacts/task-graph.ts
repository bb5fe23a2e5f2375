import { closest } from 'fastest-levenshtein';
import type { Task } from './task-schema.ts';

type Node = Pick<Task, 'id' | 'needs' | 'line'>;

/** Finding the nearest id scans the whole list, so a list with very many bad needs gets hints for the first only. */
const MOST_HINTS = 50;

export function taskListProblems(tasks: readonly Node[]): string[] {
  if (tasks.length === 0) return ['The list has no tasks. Write at least one, as "- [ ] T1 What to build".'];
  const byId = new Map<string, Node>();
  // Ids name folders, and on macOS T1 and t1 would share one.
  const inAnyCase = new Map<string, Node>();
  const duplicates: string[] = [];
  for (const task of tasks) {
    const first = inAnyCase.get(task.id.toLowerCase());
    if (!byId.has(task.id)) byId.set(task.id, task);
    if (!first) inAnyCase.set(task.id.toLowerCase(), task);
    else
      duplicates.push(
        `Line ${task.line}: the id ${task.id} is already used on line ${first.line}. Give each task its own.`,
      );
  }
  return [...duplicates, ...unknownNeeds(tasks, byId), ...cycles(byId)];
}

function unknownNeeds(tasks: readonly Node[], byId: Map<string, Node>): string[] {
  return tasks
    .flatMap((task) => task.needs.filter((need) => !byId.has(need)).map((need) => ({ task, need })))
    .map(({ task, need }, index) => {
      const others = index < MOST_HINTS ? [...byId.keys()].filter((id) => id !== task.id) : [];
      const hint = others.length > 0 ? ` (the nearest id is ${closest(need, others)})` : '';
      return `Line ${task.line}: ${task.id} needs ${need}, which is not in the list${hint}. Correct the id or add the task.`;
    });
}

/** Depth-first with its own stack, since a long chain would overflow the call stack. Reported cycles share no task. */
function cycles(byId: Map<string, Node>): string[] {
  const problems: string[] = [];
  const seen = new Set<string>();
  const depthOnPath = new Map<string, number>();
  const path: { task: Node; next: number; lastReportedDepth: number }[] = [];
  const enter = (task: Node | undefined) => {
    if (!task || seen.has(task.id)) return;
    seen.add(task.id);
    depthOnPath.set(task.id, path.length);
    path.push({ task, next: 0, lastReportedDepth: path.at(-1)?.lastReportedDepth ?? -1 });
  };

  for (const root of byId.values()) {
    enter(root);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const need = step.task.needs[step.next++];
      if (need === undefined) {
        depthOnPath.delete(step.task.id);
        path.pop();
        continue;
      }
      const depth = depthOnPath.get(need);
      if (depth === undefined) enter(byId.get(need));
      else if (depth > step.lastReportedDepth) {
        const cycle = path.slice(depth);
        for (const [offset, member] of cycle.entries()) member.lastReportedDepth = depth + offset;
        problems.push(describeCycle(byId.get(need)?.line, [...cycle.map(({ task }) => task.id), need]));
      }
    }
  }
  return problems;
}

function describeCycle(line: number | undefined, ids: string[]): string {
  const shown = ids.length > 12 ? [...ids.slice(0, 6), '…', ...ids.slice(-3)] : ids;
  return `Line ${line}: the needs form a cycle, ${shown.join(' → ')}, so none of these can start. Remove one of them.`;
}
