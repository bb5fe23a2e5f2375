import { ExpectedError } from '../../system/errors.ts';
import { mask } from '../../system/mask.ts';
import { commitTree, findRevision, keepCommit, keptRef, mergeCommits } from '../../system/repository.ts';
import type { EntryOf, TestCounts, VerifiedMerge } from '../../workflow/events.ts';
import type { Rules } from '../../workflow/receipts.ts';
import { prepare } from '../checkouts/prepare.ts';
import { renderEvidence } from '../evidence.ts';
import { requireFit } from '../line/fitness.ts';
import { attestMerge } from '../proof/attest.ts';
import { checkNote } from '../proof/check-note.ts';
import { readNotes } from '../proof/notes.ts';
import type { Run } from '../run.ts';
import { runVerification } from '../verification.ts';

export type Delivery = Pick<EntryOf<'run.delivered'>, 'commit' | 'evidence' | 'merge'>;

/** What a run's latest merge with its base is kept under, until it is delivered. No task can have this name. */
export const mergeName = ({ id }: Run) => `${id}/+delivery`;

/** The run merged with a base that has moved, which is a tree that no gate has seen. It is verified only once. */
export async function verifiedMerge(run: Run, tip: string): Promise<Delivery> {
  const kept = await findRevision(run.repository, keptRef(mergeName(run)));
  const earlier = kept && (await signedMerge(run, kept.commit));
  return earlier?.merge?.parents[0] === tip ? earlier : mergeAndVerify(run, tip);
}

/** A merge is signed once it is verified, and before the base moves. So its note tells a later process how that went. */
export async function signedMerge(run: Run, commit: string): Promise<Delivery | undefined> {
  const lines = (await readNotes(run.repository, [commit])).get(commit) ?? [];
  const checked = checkNote(lines, { commit }, [run.ledger.key]);
  if (!('statement' in checked)) return undefined;
  const { subject, predicate } = checked.statement;
  const { kind, parents, tests, evidence } = predicate;
  if (kind !== 'merge' || predicate.run !== run.id || parents[1] !== run.state.trunk.commit) return undefined;
  const tree = subject[0].digest.gitTree;
  return deliveryOf(run, {
    commit,
    tree,
    parents,
    tests: tests as unknown as TestCounts,
    evidence: evidence as string,
  });
}

async function mergeAndVerify(run: Run, tip: string): Promise<Delivery> {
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
  await requireFit(repository, commit, run.bundle.config);
  await keepCommit(repository, mergeName(run), commit);
  run.observer.notice(`${base.branch} has moved since the run began, so the merged code is being verified.`);
  const site = run.siteFor(state.root, run.signal);
  const verified = await run.pool.lend(site, 'judge', async (checkout) =>
    runVerification(site, checkout, await prepare(site, checkout, commit)),
  );
  const evidence = renderEvidence(tree, verified);
  if (!verified.ok)
    throw new ExpectedError(`Merged with ${base.branch} as it is now, the run fails. ${byHand}\n\n${evidence}`);
  const delivery = deliveryOf(run, { commit, tree, parents, tests: verified.tests, evidence: run.blobs.put(evidence) });
  await attestMerge(run, delivery.merge);
  return delivery;
}

function deliveryOf(run: Run, found: Pick<VerifiedMerge, 'commit' | 'tree' | 'parents' | 'tests' | 'evidence'>) {
  const { sandbox = { confinement: 'none' } }: Rules = run.bundle;
  // Only the line's commands ran on it. Each task met the base's judge before it landed.
  const merge: VerifiedMerge = { ...found, missing: ['every-test', 'control'], ...sandbox };
  return { commit: merge.commit, evidence: merge.evidence, merge };
}
