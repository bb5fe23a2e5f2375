import { UsageError } from '../../system/errors.ts';
import { git, tryGit } from '../../system/git.ts';
import { findRevision, type Repository } from '../../system/repository.ts';
import type { Candidate } from '../../workflow/events.ts';

/** The change that the commits of A..B make, measured from where B left A. A lone commit stands for itself. */
export async function resolveRange(repository: Repository, range: string): Promise<Candidate> {
  const [from, to] = range.includes('..') ? range.split(/\.{2,3}/) : [`${range}^`, range];
  const [start, end] = await Promise.all([from, to].map((name) => findRevision(repository, name || 'HEAD')));
  if (!start || !end) {
    throw new UsageError(`"${end ? from : to}" is not a commit here. Give a range as A..B, such as main..HEAD.`);
  }
  const { ok, stdout: fork } = await tryGit(repository.root, ['merge-base', start.commit, end.commit]);
  if (!ok) throw new UsageError(`The two ends of ${range} share no history.`);
  return { fork, ...end };
}

export async function readRange(repository: Repository, range: string) {
  const candidate = await resolveRange(repository, range);
  const { fork, commit } = candidate;
  if (fork === commit) throw new UsageError(`${range} holds no commits. The older end comes first, as in main..HEAD.`);
  const log = await git(repository.root, ['rev-list', '--reverse', '--pretty=medium', `${fork}..${commit}`]);
  return { candidate, log: `Range ${range} (${fork}..${commit})\n\n${log}\n` };
}
