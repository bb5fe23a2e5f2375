import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { git, tryGit } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import type { Subject } from './check-note.ts';

export interface Commit extends Required<Subject> {
  title: string;
  /** A shallow clone has left out its parents. */
  isCut: boolean;
  /** A replace ref has other git commands show something else in its place. */
  isReplaced: boolean;
}

export const UNSHALLOW = 'This clone is shallow: run `git fetch --unshallow`.';

// Only the objects say what the history is. system/git.ts already turns replace refs off.
const OBJECTS_ONLY = ['-c', 'core.commitGraph=false'];
const NO_GRAFTS = { env: { GIT_GRAFT_FILE: join(devNull, 'none') } };

/** Every commit that B has and A lacks, side branches included, oldest first. */
export async function commitsIn({ root, gitDir }: Repository, range: string): Promise<Commit[]> {
  const names = range.split('..');
  if (names.length !== 2 || range.includes('...')) {
    throw new UsageError(`"${range}" is not a range. Give it as A..B, such as origin/main..HEAD.`);
  }
  const shallow = join(gitDir, 'shallow');
  const cut = new Set(existsSync(shallow) ? readText(shallow).split('\n') : []);
  async function resolve(name: string): Promise<string> {
    const args = ['rev-parse', '--verify', '--end-of-options', `${name || 'HEAD'}^{commit}`];
    const { ok, stdout } = await tryGit(root, [...OBJECTS_ONLY, ...args], NO_GRAFTS);
    if (ok && /^\w+$/.test(stdout)) return stdout;
    throw new UsageError(
      `"${name || 'HEAD'}" is not a commit here. ${cut.size > 0 ? UNSHALLOW : 'Fetch it, or correct the range.'}`,
    );
  }
  const [from, to] = await Promise.all(names.map(resolve));
  const list = ['rev-list', '--reverse', '--topo-order', '--no-commit-header', '--encoding=UTF-8'];
  const [listed, replacements] = await Promise.all([
    git(root, [...OBJECTS_ONLY, ...list, '--format=%H %T %P%x00%s', `${from}..${to}`, '--'], NO_GRAFTS),
    git(root, ['for-each-ref', '--format=%(refname:lstrip=-1)', 'refs/replace/']),
  ]);
  const replaced = new Set(replacements.split('\n'));
  return (listed ? listed.split('\n') : []).map((record) => {
    const [hashes = '', title = ''] = record.split('\0');
    const [commit = '', tree = '', ...parents] = hashes.trim().split(' ');
    return { commit, tree, parents, title, isCut: cut.has(commit), isReplaced: replaced.has(commit) };
  });
}
