import { join } from 'node:path';
import { makeFolder, writeWhole } from '../../system/files.ts';
import { git } from '../../system/git.ts';
import { commitTree, openRepository, type Repository, type Revision } from '../../system/repository.ts';
import type { Files } from './corpus.ts';

export async function emptyRepository(folder: string): Promise<Repository> {
  await git(makeFolder(folder), ['init', '--quiet', '--initial-branch=main']);
  return openRepository(folder);
}

/** Commits `files` over what is there, under a message that says nothing of them. */
export async function commitFiles(repository: Repository, files: Files, parent?: Revision): Promise<Revision> {
  const { root } = repository;
  for (const [path, text] of Object.entries(files)) writeWhole(join(root, path), text);
  await git(root, ['add', '--all', '--force']);
  const tree = await git(root, ['write-tree']);
  const parents = parent ? [parent.commit] : [];
  return { tree, commit: await commitTree(repository, { tree, parents, message: parent ? 'T1' : 'Start' }) };
}
