import { tryGit } from '../../system/git.ts';
import { keptRef } from '../../system/repository.ts';
import { shellWord } from '../../system/text.ts';
import type { RunState } from '../../workflow/state.ts';
import type { Sweep } from './sweep.ts';

const LIST = ['for-each-ref', '--format=%(refname)', keptRef(''), 'refs/heads/'];

/** The refs that runs have made. Git is asked once for each repository, however many runs it has. */
export class Refs {
  readonly #lists = new Map<string, string[]>();
  readonly #withBranch: RunState['start'][] = [];

  /** The names under which a run keeps commits. Its branch is noted on the way. */
  async keptFor({ start }: RunState): Promise<string[]> {
    const { root } = start.repository;
    const refs = this.#lists.get(root) ?? (await tryGit(root, LIST)).stdout.split('\n');
    this.#lists.set(root, refs);
    if (refs.includes(`refs/heads/${start.branch}`)) this.#withBranch.push(start);
    const prefix = keptRef(`${start.run}/`);
    return refs.filter((ref) => ref.startsWith(prefix)).map((ref) => ref.slice(keptRef('').length));
  }

  tellOfBranches(sweep: Sweep): void {
    const latest = this.#withBranch.at(-1);
    if (!latest) return;
    const { length } = this.#withBranch;
    const pattern = `${latest.branch.split('/')[0]}/*`;
    const what = length === 1 ? `The branch ${latest.branch}` : `${length} branches ${pattern}`;
    const see = { git: `git branch --list '${pattern}' --merged ${shellWord(latest.base.branch)}` };
    sweep.keep({ kind: 'branches', what, why: 'yours to delete, once merged', paths: [], see });
  }
}
