import { remove } from './files.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

/** What is to stand at `path`. The mode ABSENT removes it. */
export interface TreeEntry {
  path: string;
  mode: string;
  object: string;
}

export const ABSENT = '000000';
export const SUBMODULE = '160000';

export const storeText = ({ root }: Repository, input: string) =>
  git(root, ['hash-object', '-w', '--stdin'], { input });

/** The tree that `tree` becomes with these entries. `index` is a path to work in. */
export async function treeWith({ root }: Repository, tree: string, entries: TreeEntry[], index: string) {
  // A split index would leave its shared half in the operator's git directory.
  const inIndex = (args: string[], input?: string) =>
    git(root, ['-c', 'core.splitIndex=false', ...args], { env: { GIT_INDEX_FILE: index }, input });
  try {
    remove(`${index}.lock`);
    await inIndex(['read-tree', tree]);
    const records = entries.map(({ mode, object, path }) => `${mode} ${object}\t${path}\0`);
    await inIndex(['update-index', '-z', '--index-info'], records.join(''));
    return await inIndex(['write-tree']);
  } finally {
    remove(index);
  }
}

/** The tree that `tree` becomes when one text file is passed through `edit`. */
export async function editFileInTree(
  repository: Repository,
  { tree, path, index }: { tree: string; path: string; index: string },
  edit: (text: string) => string,
): Promise<string> {
  const { root } = repository;
  const [mode = '', , blob] = (await git(root, ['--literal-pathspecs', 'ls-tree', tree, '--', path])).split(/\s/);
  const text = await git(root, ['cat-file', 'blob', String(blob)], { stripFinalNewline: false });
  return treeWith(repository, tree, [{ path, mode, object: await storeText(repository, edit(text)) }], index);
}
