import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { entriesBefore } from '../../system/diff.ts';
import { ExpectedError } from '../../system/errors.ts';
import { listFolder } from '../../system/files.ts';
import { git, records, tryGit } from '../../system/git.ts';
import { lockIn } from '../../system/git-locks.ts';
import { checkoutsOf, findBranch, moveBranch } from '../../system/repository.ts';
import { shellWord } from '../../system/text.ts';
import { ABSENT, SUBMODULE, type TreeEntry } from '../../system/tree-edit.ts';
import type { Run } from '../run.ts';

const MERGE = ['merge', '--ff-only', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures', '--quiet'];

/** Moves the base from `tip` to `commit`, and its checkout with it. Returns false if it is no longer at `tip`. */
export async function fastForward(run: Run, tip: string, commit: string): Promise<boolean> {
  const { repository } = run;
  const { branch } = run.state.start.base;
  const hasMoved = async () => (await findBranch(repository, branch))?.commit !== tip;
  const [folders, isLate] = await Promise.all([checkoutsOf(repository, branch), hasMoved()]);
  if (isLate) return false;
  if (folders.length > 1) {
    const fix = 'Switch all but one to another branch, then deliver again.';
    throw new ExpectedError(`${branch} is checked out in ${folders.join(' and in ')}, so nothing was merged. ${fix}`);
  }
  try {
    await (folders[0] ? mergeIn(run, folders[0], tip, commit) : moveBranch(repository, branch, tip, commit));
    return true;
  } catch (error) {
    if (await hasMoved()) return false;
    throw error;
  }
}

async function mergeIn({ repository, state, observer }: Run, folder: string, tip: string, commit: string) {
  const { branch } = state.start.base;
  const refusal = (why: string) =>
    new ExpectedError(`Nothing was merged. Deal with this in ${folder}, then deliver again:\n${why}`);
  const locked = (lock: string) => refusal(`${lock} exists. If no git is running, a dead one left it: remove it.`);
  const [entries, former, deleted] = await Promise.all([
    entriesBefore(repository, commit, tip),
    entriesBefore(repository, tip, commit),
    git(folder, ['ls-files', '-z', '--deleted']).then((listing) => new Set(records(listing))),
  ]);
  // Git guards every kind of uncommitted work itself, but for these two.
  const buried = submodulesUnder(entries, former).filter((path) => listFolder(join(folder, path)).length > 0);
  if (buried.length > 0) {
    const fix = `Save any work there, then run: git submodule deinit -- ${buried.map(shellWord).join(' ')}`;
    throw refusal(`The run puts files in place of ${buried.join(', ')}, and git would delete what is there. ${fix}`);
  }
  const revived = entries.filter(({ path, mode }) => mode !== ABSENT && deleted.has(path)).map(({ path }) => path);
  if (revived.length > 0) throw refusal(`The run changes files that you have deleted: ${revived.join(', ')}`);
  // Git would change the files first, and only then find that it cannot move the branch.
  const branchLock = join(repository.gitDir, 'refs', 'heads', `${branch}.lock`);
  if (existsSync(branchLock))
    await moveBranch(repository, branch, tip, tip).catch(() => Promise.reject(locked(branchLock)));

  // With --squash or --no-ff among the branch's own options, the result would not be the commit that was verified.
  const plainly = `--config-env=branch.${branch}.mergeOptions=DF_NOTHING`;
  const { ok, stderr } = await tryGit(folder, [plainly, ...MERGE, commit], { env: { DF_NOTHING: '' } });
  const lock = lockIn(stderr);
  if (!ok) throw lock ? locked(lock) : refusal(stderr);
  const moved = entries.filter(({ mode }) => mode === SUBMODULE).map(({ path }) => path);
  if (moved.length > 0)
    observer.notice(`The run moves ${moved.join(', ')} to another commit. Run \`git submodule update --recursive\`.`);
}

/** The submodules among `former` that have a file among `entries` at, above or within their path. */
function submodulesUnder(entries: TreeEntry[], former: TreeEntry[]): string[] {
  const files = entries.filter(({ mode }) => mode !== ABSENT && mode !== SUBMODULE).map(({ path }) => `${path}/`);
  return former
    .filter(({ mode }) => mode === SUBMODULE)
    .map(({ path }) => path)
    .filter((path) => files.some((file) => file.startsWith(`${path}/`) || `${path}/`.startsWith(file)));
}
