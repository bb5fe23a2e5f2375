import { ExpectedError } from '../system/errors.ts';
import { checkoutOf, findBranch, moveBranch } from '../system/repository.ts';
import type { RunState } from '../workflow/state.ts';

type Holder = { state: RunState };

/** Brings the run's branch up to what the ledger says has landed. Commits that the run did not make are never dropped. */
export async function syncBranch({ state }: Holder): Promise<void> {
  const { repository, branch } = state.start;
  const found = (await findBranch(repository, branch))?.commit ?? '';
  if (found === state.trunk.commit) return;
  if (found && !state.trunks.includes(found)) {
    const fix = `git branch kept-${found.slice(0, 7)} ${branch} && git branch -f ${branch} ${state.trunk.commit.slice(0, 12)}`;
    throw new ExpectedError(`${branch} holds commits that passed no gate. Set them aside and put it back:\n  ${fix}`);
  }
  await moveBranch(repository, branch, found, state.trunk.commit);
}

export async function requireMovableBranch({ state: { start } }: Holder): Promise<void> {
  const folder = await checkoutOf(start.repository, start.branch);
  if (!folder) return;
  const fix = `Run \`git switch ${start.base.branch}\` there; \`git switch --detach ${start.branch}\` is a safe way to look.`;
  throw new ExpectedError(`${start.branch} is checked out in ${folder}, so it cannot be moved. ${fix}`);
}
