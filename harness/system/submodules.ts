import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git, records, tryGit } from './git.ts';
import { findRevision, openObjects, type Repository } from './repository.ts';
import { isWithin } from './sandbox/paths.ts';
import { SUBMODULE } from './tree-edit.ts';

export interface Submodule {
  path: string;
  /** The commit that its parent records. */
  commit: string;
  /** The operator's copy, if that has the commit. */
  copy?: Repository;
  /** The operator has it checked out, but lacks the commit. */
  isBehind?: boolean;
}

/** The commit that `tree` records for each submodule, by path. */
export async function pointersIn({ root }: Repository, tree: string): Promise<Map<string, string>> {
  const entries = records(await git(root, ['ls-tree', '-r', '-z', '--full-tree', tree]));
  return new Map(
    entries
      .filter((entry) => entry.startsWith(SUBMODULE))
      .map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(/\s/)[2] as string]),
  );
}

/** The submodules of `commit`, each with where the operator keeps it. Nothing is fetched. */
export async function submodulesOf(repository: Repository, commit: string): Promise<Submodule[]> {
  const pointers = await pointersIn(repository, commit);
  if (pointers.size === 0) return [];
  const names = await namesByPath(repository, commit);
  const found: Submodule[] = [];
  for (const [path, recorded] of pointers) {
    const copies = await copiesOf(repository, path, names.get(path));
    const revisions = await Promise.all(copies.map((copy) => findRevision(copy, recorded)));
    const copy = copies[revisions.findIndex(Boolean)];
    found.push({ path, commit: recorded, copy, isBehind: !copy && isCheckedOut(join(repository.root, path)) });
  }
  return found;
}

/** The paths to which `tree`'s .gitmodules has moved submodules of `commit`. */
export async function movedSubmodules(repository: Repository, commit: string, tree: string): Promise<string[]> {
  const [before, after] = await Promise.all([namesByPath(repository, commit), namesByPath(repository, tree)]);
  const names = new Set(before.values());
  return [...after].filter(([path, name]) => names.has(name) && !before.has(path)).map(([path]) => path);
}

const isCheckedOut = (folder: string) => existsSync(join(folder, '.git'));

async function namesByPath({ root }: Repository, commit: string): Promise<Map<string, string>> {
  const list = [
    'config',
    '-z',
    '--no-includes',
    `--blob=${commit}:.gitmodules`,
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ];
  const settings = (await tryGit(root, list)).stdout.matchAll(/submodule\.([^\0\n]*)\.path\n([^\0]*)/g);
  return new Map([...settings].map(([, name = '', path = '']) => [path, name]));
}

/** The one that is checked out at `path`, and the one that git keeps by name, as after `deinit` or for another worktree. */
async function copiesOf({ root, gitDir }: Repository, path: string, name = path): Promise<Repository[]> {
  const modules = join(gitDir, 'modules');
  const [checkedOut, stored] = [join(root, path), join(modules, name)];
  const folders = [
    ...(isCheckedOut(checkedOut) ? [checkedOut] : []),
    ...(isWithin(stored, modules) && existsSync(join(stored, 'HEAD')) ? [stored] : []),
  ];
  const opened = await Promise.all(folders.map((folder) => openObjects(folder).catch(() => [])));
  return opened.flat().filter((copy, at, all) => all.findIndex((one) => one.gitDir === copy.gitDir) === at);
}
