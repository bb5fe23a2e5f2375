import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../../system/files.ts';
import { git, records } from '../../system/git.ts';
import type { Scope } from '../../workflow/state.ts';
import type { Run } from '../run.ts';
import { workspaceOf } from './workspace.ts';

function isEmptyFile(path: string): boolean {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size === 0;
  } catch {
    return false;
  }
}

/** A power cut empties the files that were written just before it. Left so, they would pass for the builder's edits. */
export async function mendWorkspace(run: Run, scope: Scope): Promise<void> {
  const { home, folder, repository } = workspaceOf(run, scope);
  if (!existsSync(folder)) return;
  // It was made only moments before, so none of it reached the disk.
  if (isEmptyFile(join(folder, '.git', 'HEAD'))) return remove(home);

  const { commit } = scope.candidate;
  const emptied = records(await git(repository.root, ['ls-tree', '-r', '-l', '-z', commit]))
    .flatMap((entry) => /^100\d+ blob \w+ +[1-9]\d*\t(.*)/s.exec(entry)?.[1] ?? [])
    .filter((path) => isEmptyFile(join(folder, path)));
  if (emptied.length === 0) return;
  const env = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(home, 'mending-index') };
  const restore = ['restore', `--source=${commit}`, '--ignore-skip-worktree-bits', '--pathspec-from-file=-'];
  const input = emptied.join('\0');
  await git(folder, ['--literal-pathspecs', ...restore, '--pathspec-file-nul'], { env, input });
  run.observer.notice(`The machine has restarted, and files in ${folder} were empty. Put back: ${emptied.join(', ')}`);
}
