import { join } from 'node:path';
import { sha256, slug } from '../system/text.ts';
import type { Scope } from '../workflow/state.ts';
import type { Line } from './line/folders.ts';

export const viewsFolder = (line: Line) => join(line.folder, 'runs');

/** Where an operator reads an artifact, or with no name, all of them. It is a copy: the ledger's own is what counts. */
export function viewPath(line: Line, run: string, scope: Scope, name?: string): string {
  // A task called goal.md must not take the place of the run's own file.
  const folder = join(viewsFolder(line), run, scope.item?.id.replace(/\.md$/i, '$&-task') ?? '');
  return name ? join(folder, name === 'tasks' ? 'TASKS.md' : `${name}.md`) : folder;
}

export const workspaceName = ({ id, item }: Scope) => (item ? `${slug(item.id)}-${sha256(id).slice(0, 6)}` : 'run');
