import { join } from 'node:path';
import type { Scope } from '../workflow/state.ts';
import type { Line } from './line/folders.ts';

export const viewsFolder = (line: Line) => join(line.folder, 'runs');

/** Where an operator reads an artifact, or with no name, all of them. It is a copy: the ledger's own is what counts. */
export function viewPath(line: Line, run: string, scope: Scope, name?: string): string {
  const folder = join(viewsFolder(line), run, scope.item?.id ?? '');
  return name ? join(folder, name === 'tasks' ? 'TASKS.md' : `${name}.md`) : folder;
}
