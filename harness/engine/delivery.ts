import { ExpectedError } from '../system/errors.ts';
import { tryGit } from '../system/git.ts';
import { mask } from '../system/mask.ts';
import {
  checkoutOf,
  commitTree,
  findBranch,
  isAncestor,
  isBeingRebased,
  mergeCommits,
  moveBranch,
} from '../system/repository.ts';
import type { Guarantee } from '../workflow/events.ts';
import type { Rules } from '../workflow/receipts.ts';
import { syncBranch } from './branch.ts';
import { prepare } from './checkouts/prepare.ts';
import { renderEvidence } from './evidence.ts';
import { attestLanded, attestMerge } from './proof/attest.ts';
import { pushCommand, remoteOf } from './proof/remote-notes.ts';
import { recheckRun } from './recheck.ts';
import type { Run } from './run.ts';
import { runVerification } from './verification.ts';

/** Merges a finished run into its base. Nothing else moves one of the operator's branches. */
export async function deliverRun(run: Run): Promise<void> {
  const { state, repository } = run;
  const { base } = state.start;
  await syncBranch(run);
  run.ledger.flush();
  const { problems } = await recheckRun(run.folder);
  if (problems.length > 0) throw new ExpectedError(`The run does not verify:\n${problems.join('\n')}`);
  await attestLanded(run);

  const tip = (await findBranch(repository, base.branch))?.commit;
  if (!tip)
    throw new ExpectedError(
      `The base branch ${base.branch} is gone. Create it again, or merge ${state.start.branch} by hand.`,
    );
  if (!(await isAncestor(repository, state.trunk.commit, tip))) await mergeInto(run, tip);
  else if (state.delivered) return tellOfNotes(run);
  else run.append({ type: 'run.delivered', commit: tip });
  (await import('./task-file.ts')).tickOperatorsList(run);
  await tellOfNotes(run);
}

/** The command that publishes the base with its proof. */
export const pushCommandFor = async ({ repository, state }: Run) =>
  pushCommand(await remoteOf(repository), state.start.base.branch);

async function tellOfNotes(run: Run): Promise<void> {
  run.observer.notice(
    `The commits' proof is in git notes, which a plain push leaves behind: ${await pushCommandFor(run)}`,
  );
}

async function mergeInto(run: Run, tip: string): Promise<void> {
  const { repository, state } = run;
  const { base, branch } = state.start;
  if (isBeingRebased(repository, base.branch)) {
    throw new ExpectedError(`${base.branch} is in the middle of a rebase. Finish or abort that, then deliver again.`);
  }
  if (!(await isAncestor(repository, base.commit, tip))) {
    const cause = `${base.branch} was rewritten after the run began, and merging would bring back what was removed from it.`;
    throw new ExpectedError(
      `${cause} To take only the run's commits:\n  git cherry-pick ${base.commit.slice(0, 12)}..${branch}`,
    );
  }
  const isBehind = await isAncestor(repository, tip, state.trunk.commit);
  const merged = isBehind ? { commit: state.trunk.commit } : await mergeAndVerify(run, tip);

  const folder = await checkoutOf(repository, base.branch);
  if (folder) {
    const options = ['--ff-only', '--no-overwrite-ignore', '--no-autostash', '--quiet'];
    const { ok, stderr } = await tryGit(folder, ['merge', ...options, merged.commit]);
    if (!ok) throw new ExpectedError(`Nothing was merged. Deal with this in ${folder}, then deliver again:\n${stderr}`);
  } else await moveBranch(repository, base.branch, tip, merged.commit);
  run.append({ type: 'run.delivered', ...merged });
}

/** The base has moved, so the merged tree is one that no gate has seen. */
async function mergeAndVerify(run: Run, tip: string) {
  const { repository, state } = run;
  const { base, branch } = state.start;
  const byHand = `Nothing was merged. To settle it yourself, run \`git merge ${branch}\` on ${base.branch}.`;
  const { tree, conflicts } = await mergeCommits(repository, tip, state.trunk.commit);
  if (conflicts.length > 0) {
    throw new ExpectedError(
      `${base.branch} has moved, and conflicts with the run in ${conflicts.join(', ')}. ${byHand}`,
    );
  }
  const message = `Merge ${branch}\n\n${mask(state.start.title)}`;
  const parents = [tip, state.trunk.commit];
  const commit = await commitTree(repository, { tree, parents, message, asOperator: true });
  run.observer.notice(`${base.branch} has moved since the run began, so the merged code is being verified.`);
  const site = run.siteFor(state.root, run.signal);
  const verified = await run.pool.lend(site, 'judge', async (checkout) =>
    runVerification(site, checkout, await prepare(site, checkout, commit)),
  );
  const evidence = renderEvidence(tree, verified);
  if (!verified.ok)
    throw new ExpectedError(`Merged with ${base.branch} as it is now, the run fails. ${byHand}\n\n${evidence}`);
  // Only the line's commands ran on it. Each task met the base's judge before it landed.
  const missing: Guarantee[] = ['every-test', 'control'];
  const { sandbox = { confinement: 'none' } }: Rules = run.bundle;
  const merge = {
    commit,
    tree,
    parents,
    tests: verified.tests,
    missing,
    evidence: run.blobs.put(evidence),
    ...sandbox,
  };
  await attestMerge(run, merge);
  return { commit, evidence: merge.evidence, merge };
}
