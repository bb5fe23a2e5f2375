import { ExpectedError } from '../system/errors.ts';
import { git } from '../system/git.ts';
import { findBranch, isAncestor, isBeingRebased, releaseCommit } from '../system/repository.ts';
import { shellWord } from '../system/text.ts';
import { syncBranch } from './branch.ts';
import { fastForward } from './delivery/fast-forward.ts';
import { inTurn } from './delivery/in-turn.ts';
import { type Delivery, mergeName, signedMerge, verifiedMerge } from './delivery/verified-merge.ts';
import { attestLanded } from './proof/attest.ts';
import { pushCommand, remoteOf } from './proof/remote-notes.ts';
import { recheckRun } from './recheck.ts';
import type { Run } from './run.ts';

const MOST_ROUNDS = 5;

/** Merges a finished run into its base. Nothing else moves one of the operator's branches. */
export async function deliverRun(run: Run): Promise<void> {
  await syncBranch(run);
  run.ledger.flush();
  const { problems } = await recheckRun(run.folder);
  if (problems.length > 0) throw new ExpectedError(`The run does not verify:\n${problems.join('\n')}`);
  await attestLanded(run);
  await inTurn(run, () => mergeIntoBase(run));
  run.observer.notice(
    `The commits' proof is in git notes, which a plain push leaves behind: ${await pushCommandFor(run)}`,
  );
}

/** Records a finished run's delivery if its base holds it already, as after a crash. It merges nothing. */
export async function reconcileDelivery(run: Run): Promise<void> {
  const tip = await baseTip(run);
  if (tip) await settleIfMerged(run, tip);
}

/** The command that publishes the base with its proof. */
export const pushCommandFor = async ({ repository, state }: Run) =>
  pushCommand(await remoteOf(repository), state.start.base.branch);

const baseTip = async ({ repository, state }: Run) => (await findBranch(repository, state.start.base.branch))?.commit;

async function mergeIntoBase(run: Run): Promise<void> {
  const { repository, state } = run;
  const { base, branch } = state.start;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const tip = await baseTip(run);
    if (!tip) {
      const fix = `Make it again with \`git branch ${shellWord(base.branch)} COMMIT\` and deliver again`;
      throw new ExpectedError(
        `The base branch ${base.branch} is gone. ${fix}, or run \`git merge ${branch}\` yourself.`,
      );
    }
    if (await settleIfMerged(run, tip)) return;
    await requireMergeable(run, tip);
    const isBehind = await isAncestor(repository, tip, state.trunk.commit);
    const delivery = isBehind ? { commit: state.trunk.commit } : await verifiedMerge(run, tip);
    run.signal.throwIfAborted();
    if (await fastForward(run, tip, delivery.commit)) return record(run, delivery);
  }
  throw new ExpectedError(
    `${base.branch} moved during each of ${MOST_ROUNDS} checks, so nothing was merged. Deliver again when it is quiet.`,
  );
}

async function requireMergeable({ repository, state }: Run, tip: string): Promise<void> {
  const { base, branch } = state.start;
  if (isBeingRebased(repository, base.branch)) {
    throw new ExpectedError(`${base.branch} is in the middle of a rebase. Finish or abort that, then deliver again.`);
  }
  if (tip !== base.commit && !(await isAncestor(repository, base.commit, tip))) {
    const cause = `${base.branch} was rewritten after the run began, and merging would bring back what was removed from it.`;
    throw new ExpectedError(
      `${cause} To take only the run's commits:\n  git cherry-pick ${base.commit.slice(0, 12)}..${branch}`,
    );
  }
}

/** Whether `tip` holds the run. If so, the ledger is told which commit brought it in. */
async function settleIfMerged(run: Run, tip: string): Promise<boolean> {
  const { repository, state } = run;
  const { commit } = state.trunk;
  if (!(await isAncestor(repository, commit, tip))) return false;
  if (state.delivered) return true;
  const later = await git(repository.root, ['rev-list', '--parents', '--ancestry-path', `${commit}..${tip}`]);
  const rows = later.split('\n').map((row) => row.split(' '));
  const merge = rows.findLast(([, , second]) => second === commit)?.[0];
  await record(run, (merge && (await signedMerge(run, merge))) || { commit: merge ?? commit });
  return true;
}

async function record(run: Run, delivery: Delivery): Promise<void> {
  run.append({ type: 'run.delivered', ...delivery });
  run.ledger.flush();
  (await import('./task-file.ts')).tickOperatorsList(run);
  if (delivery.merge) await releaseCommit(run.repository, mergeName(run));
}
