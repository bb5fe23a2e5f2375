import { isInBase } from '../../engine/checkouts/release.ts';
import { tryGit } from '../../system/git.ts';
import { keptRef } from '../../system/repository.ts';
import { shellWord } from '../../system/text.ts';
import type { RunState } from '../../workflow/state.ts';
import type { Sweep } from './sweep.ts';

const BRANCHES = 'refs/heads/';

/** The refs that runs have made. Git is asked each thing once, however many runs there are. */
export class Refs {
  readonly #lists = new Map<string, string[]>();

  /** The names under which a run keeps commits. */
  async keptFor(state: RunState): Promise<string[]> {
    const prefix = keptRef(`${state.start.run}/`);
    const refs = await this.#list(state, '--format=%(refname)', keptRef(''));
    return refs.filter((ref) => ref.startsWith(prefix)).map((ref) => ref.slice(keptRef('').length));
  }

  async hasBranch(state: RunState): Promise<boolean> {
    return (await this.#list(state, '--format=%(refname)', BRANCHES)).includes(BRANCHES + state.start.branch);
  }

  /** Whether the base has all that the run landed. */
  async isMerged(state: RunState): Promise<boolean> {
    const { start, trunk, delivered } = state;
    if (delivered) return true;
    if (!(await this.hasBranch(state))) return isInBase(state, trunk.commit);
    const merged = `--merged=${BRANCHES}${start.base.branch}`;
    return (await this.#list(state, '--format=%(objectname)', merged, BRANCHES)).includes(trunk.commit);
  }

  async #list({ start: { repository } }: RunState, ...args: string[]): Promise<string[]> {
    const key = JSON.stringify([repository.root, args]);
    const list = this.#lists.get(key) ?? (await tryGit(repository.root, ['for-each-ref', ...args])).stdout.split('\n');
    this.#lists.set(key, list);
    return list;
  }
}

export function tellOfBranches(sweep: Sweep, starts: RunState['start'][]): void {
  const latest = starts.at(-1);
  if (!latest) return;
  const pattern = `${latest.branch.split('/')[0]}/*`;
  const what = starts.length === 1 ? `The branch ${latest.branch}` : `${starts.length} branches ${pattern}`;
  const see = { git: `git branch --list '${pattern}' --merged ${shellWord(latest.base.branch)}` };
  sweep.keep({ kind: 'branches', what, why: 'yours to delete, once merged', paths: [], see });
}
