import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tickTasks } from '../artifacts/tasks.ts';
import { sha256 } from '../system/text.ts';
import { landedTasks } from '../workflow/state.ts';
import type { Run } from './run.ts';

/** Ticks delivered tasks in a list that the branch does not carry, unless the operator has changed it meanwhile. */
export function tickOperatorsList({ state, observer }: Run): void {
  const { taskFile, inputs } = state.start;
  if (!taskFile || taskFile.tracked || !existsSync(taskFile.path)) return;
  const bytes = readFileSync(taskFile.path);
  const ids = landedTasks(state);
  if (sha256(bytes) === inputs.tasks) writeFileSync(taskFile.path, tickTasks(bytes.toString(), ids));
  else
    observer.notice(
      `${taskFile.path} has changed since the run began, so tick these there yourself: ${ids.join(', ')}`,
    );
}
