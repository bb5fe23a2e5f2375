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
  const options = { env: { GIT_INDEX_FILE: index } };
  try {
    await git(root, ['read-tree', tree], options);
    await git(root, ['update-index', '--cacheinfo', String(mode), edited, path], options);
    return await git(root, ['write-tree'], options);
  } finally {
    remove(index);
  }
}
