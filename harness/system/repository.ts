import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ExpectedError, UsageError } from './errors.ts';
import { listFolder, readText } from './files.ts';
import { git, records, tryGit } from './git.ts';

export interface Repository {
  root: string;
  /** The folder that holds its objects and refs. */
  gitDir: string;
  /** The project's folder, such as packages/api, unless that is the top. */
  project?: string;
}

/** The project's folder in a working tree whose top is `top`. By default that is the operator's. */
export const projectIn = ({ root, project = '' }: Repository, top = root): string => join(top, project);

/** A path from the repository's top, as the project names it. One outside the project starts with "../". */
export const fromProject = ({ project }: Repository, path: string): string =>
  project ? posix.relative(`/${project}`, `/${path}`) : path;

/** The reverse of `fromProject`. */
export const fromTop = ({ project }: Repository, path: string): string => (project ? posix.join(project, path) : path);

export interface Revision {
  commit: string;
  tree: string;
}

export async function openRepository(folder: string): Promise<Repository> {
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const found = existsSync(folder) ? await tryGit(folder, args) : undefined;
  const [root, gitDir] = found?.ok ? found.stdout.split('\n') : [];
  if (root && gitDir) return { root, gitDir };
  const cause = found?.stderr.includes('dubious') ? `\n${found.stderr}` : ' Run `git init` there and commit first.';
  throw new UsageError(`${folder} is not in a git repository.${cause}`);
}

/** For work that needs no working tree, and so can be done in a bare repository too. */
export async function openObjects(folder: string): Promise<Repository> {
  const { ok, stdout, stderr } = await tryGit(folder, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
  if (ok) return { root: folder, gitDir: stdout };
  throw new UsageError(`${folder} is not in a git repository that can be read:\n${stderr}`);
}

export async function findRevision({ root }: Repository, name: string): Promise<Revision | undefined> {
  if (name.startsWith('-')) return undefined;
  const { ok, stdout } = await tryGit(root, ['rev-parse', `${name}^{commit}`, `${name}^{tree}`, '--']);
  const [commit, tree] = stdout.split('\n');
  return ok && commit && tree ? { commit, tree } : undefined;
}

export const findBranch = (repository: Repository, branch: string) => findRevision(repository, `refs/heads/${branch}`);

export async function currentBranch({ root }: Repository): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(root, ['symbolic-ref', '--quiet', 'HEAD']);
  return ok ? stdout.replace('refs/heads/', '') : undefined;
}

/** The working trees that have `branch` checked out. One whose folder was deleted has nothing checked out. */
export async function checkoutsOf({ root, gitDir }: Repository, branch: string): Promise<string[]> {
  const trees = (await git(root, ['worktree', 'list', '--porcelain', '-z'])).split('\0\0').map(records);
  // Where the git folder is kept apart, as a submodule's is, git lists that in place of the main working tree.
  const isMain = !trees.some(([first]) => first === `worktree ${root}`);
  return trees
    .filter((fields) => fields.includes(`branch refs/heads/${branch}`))
    .filter((fields) => !fields.some((field) => field.startsWith('prunable')))
    .map(([first = '']) => first.replace('worktree ', ''))
    .map((folder) => (folder === gitDir && isMain ? root : folder));
}

export const checkoutOf = async (repository: Repository, branch: string) => (await checkoutsOf(repository, branch))[0];

/** During a rebase, no working tree shows the branch as checked out. */
export function isBeingRebased({ gitDir }: Repository, branch: string): boolean {
  const linked = listFolder(join(gitDir, 'worktrees')).map((name) => join(gitDir, 'worktrees', name));
  return [gitDir, ...linked]
    .flatMap((folder) => ['rebase-merge', 'rebase-apply'].map((kind) => join(folder, kind, 'head-name')))
    .some((file) => existsSync(file) && readText(file).trim() === `refs/heads/${branch}`);
}

/** Compare-and-swap; an empty `from` means that the branch must not exist yet. */
export async function moveBranch({ root }: Repository, branch: string, from: string, to: string): Promise<void> {
  await git(root, ['update-ref', '-m', 'dark-factory', `refs/heads/${branch}`, to, from]);
}

/** Keeps a commit that no branch holds from git's garbage collection. `name` starts with its run's id. */
export async function keepCommit({ root }: Repository, name: string, commit: string): Promise<void> {
  await git(root, ['update-ref', keptRef(name), commit]);
}

/** A ref that stays behind does no harm, so a lock of the operator's does not make this fail. */
export async function releaseCommit({ root }: Repository, name: string): Promise<void> {
  await tryGit(root, ['update-ref', '-d', keptRef(name)]);
}

export const keptRef = (name: string): string => `refs/dark-factory/${name}`;

export async function isAncestor({ root }: Repository, ancestor: string, commit: string): Promise<boolean> {
  return (await tryGit(root, ['merge-base', '--is-ancestor', ancestor, commit])).ok;
}

const ENGINE_IDENTITY = {
  GIT_AUTHOR_NAME: 'Dark Factory',
  GIT_AUTHOR_EMAIL: 'dark-factory@localhost',
  GIT_COMMITTER_NAME: 'Dark Factory',
  GIT_COMMITTER_EMAIL: 'dark-factory@localhost',
};

interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** Use the operator's git identity, where there is one. */
  asOperator?: boolean;
}

export async function commitTree({ root }: Repository, { tree, parents, message, asOperator }: NewCommit) {
  const args = ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
  const input = `${message.trim()}\n`;
  const theirs = asOperator ? await tryGit(root, ['-c', 'user.useConfigOnly=true', ...args], { input }) : undefined;
  if (theirs?.ok) return theirs.stdout;
  return git(root, args, { input, env: ENGINE_IDENTITY });
}

/** Merges two commits with no working tree. Conflicted files hold markers in the resulting tree. */
export async function mergeCommits({ root }: Repository, ours: string, theirs: string) {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const { exitCode, stdout, stderr } = await tryGit(root, args);
  const [tree, ...conflicts] = records(stdout);
  if (!tree || (exitCode !== 0 && exitCode !== 1)) {
    throw new ExpectedError(`git could not merge ${theirs} into ${ours} (merging needs git 2.38 or later):\n${stderr}`);
  }
  return { tree, conflicts: exitCode === 1 && conflicts.length === 0 ? ['(the layout of folders)'] : conflicts };
}
