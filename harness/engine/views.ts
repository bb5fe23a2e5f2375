import { formatOf } from '../artifacts/formats.ts';
import { tickTasks } from '../artifacts/tasks.ts';
import { makeIgnoredFolder, writeWhole } from '../system/files.ts';
import { mask } from '../system/mask.ts';
import { landedTasks, type Scope } from '../workflow/state.ts';
import type { Run } from './run.ts';
import { viewPath, viewsFolder } from './view-paths.ts';

export function writeView(run: Run, scope: Scope, name: string, text: string): string {
  makeIgnoredFolder(viewsFolder(run.line));
  const path = viewPath(run.line, run.id, scope, name);
  writeWhole(path, text);
  return path;
}

/** Copies a scope's artifacts into the line's folder, with the tasks that have landed ticked. */
export function writeViews(run: Run, scope: Scope): void {
  for (const [name, { hash }] of scope.artifacts) {
    const text = run.blobs.get(hash);
    // A task list is read back when the operator approves it, and its checks must stay whole.
    writeView(run, scope, name, formatOf(name).kind === 'tasks' ? tickTasks(text, landedTasks(run.state)) : mask(text));
  }
  if (scope.verification) writeView(run, scope, 'evidence', mask(run.blobs.get(scope.verification.evidence)));
  if (scope.landed && scope.parent) writeViews(run, scope.parent);
}
