import { remove } from './files.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

/** The tree that `tree` becomes when one text file is passed through `edit`. `index` is a path to work in. */
export async function editFileInTree(
  { root }: Repository,
  { tree, path, index }: { tree: string; path: string; index: string },
  edit: (text: string) => string,
): Promise<string> {
  const [mode, , blob] = (await git(root, ['--literal-pathspecs', 'ls-tree', tree, '--', path])).split(/\s/);
  const text = await git(root, ['cat-file', 'blob', String(blob)], { stripFinalNewline: false });
  const edited = await git(root, ['hash-object', '-w', '--stdin'], { input: edit(text) });
  // A split index would leave its shared half in the operator's git directory.
  const inIndex = (...args: string[]) =>
    git(root, ['-c', 'core.splitIndex=false', ...args], { env: { GIT_INDEX_FILE: index } });
  try {
    await inIndex('read-tree', tree);
    await inIndex('update-index', '--cacheinfo', String(mode), edited, path);
    return await inIndex('write-tree');
  } finally {
    remove(index);
  }
}
