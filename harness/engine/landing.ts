import { join } from 'node:path';
import { tickTasks } from '../artifacts/tasks.ts';
import { ExpectedError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import { commitTree, keepCommit, mergeCommits, type Revision } from '../system/repository.ts';
import { asCommitText } from '../system/text.ts';
import { editFileInTree } from '../system/tree-edit.ts';
import { gateFile } from '../workflow/flow.ts';
import { describeReceipt, flowOf, staleness } from '../workflow/receipts.ts';
import { requireMovableBranch, syncBranch } from './branch.ts';
import { keepCandidate, keptNameOf } from './checkouts/workspace.ts';
import type { Service } from './gates/channel.ts';
import type { Turn } from './perform.ts';
import { publisherFor } from './proof/public-text.ts';
import { overridesOf } from './proof/scopes.ts';

/** What an action, and never a gate, may ask for. Each is safe to ask for again after a crash. */
export const landingServices = (turn: Turn): Record<string, Service> => ({
  merge: () => merge(turn),
  land: (message) => land(turn, message),
  rebase: () => rebase(turn),
});

/** Puts the candidate, merged with the run's branch, on trial. */
async function merge({ run, frame }: Turn): Promise<void> {
  const { fork, commit, tree } = frame.scope.candidate;
  const onto = run.state.trunk.commit;
  let merged = { commit, tree, conflicts: [] as string[] };
  if (fork !== onto) {
    const result = await mergeCommits(run.repository, onto, commit);
    const trial = await commitTree(run.repository, {
      tree: result.tree,
      parents: [onto, commit],
      message: 'Trial merge',
    });
    // It takes the candidate's ref, as it holds the candidate too.
    await keepCommit(run.repository, keptNameOf(run, frame.scope), trial);
    merged = { ...result, commit: trial };
  }
  run.append({ type: 'code.merged', frame: frame.id, merge: { onto, ...merged } });
}

/** Commits the merge on trial to the run's branch. The ledger records it first, and the branch follows. */
async function land(turn: Turn, message: string): Promise<void> {
  const { run, frame } = turn;
  const { merge: trial, landed } = frame.scope;
  if (trial) {
    if (trial.conflicts.length > 0) throw new ExpectedError('A merge with conflicts cannot land.');
    requireDoubtsRead(turn);
    await syncBranch(run);
    await requireMovableBranch(run);
    const made = {
      tree: trial.tree,
      parents: [trial.onto],
      message: `${asCommitText(mask(message))}\n\n${trailersOf(turn)}`,
      asOperator: true,
    };
    const commit = trial.tree === run.state.trunk.tree ? trial.onto : await commitTree(run.repository, made);
    const trunk = await withTick(turn, { commit, tree: trial.tree });
    if (trial.onto !== run.state.trunk.commit) {
      throw new ExpectedError('Another task landed during this one\'s landing. Give the landing step a "lock".');
    }
    turn.site.signal.throwIfAborted();
    run.append({ type: 'code.landed', frame: frame.id, commit, tree: trial.tree, trunk });
    run.ledger.flush();
  } else if (!landed)
    throw new ExpectedError('There is no merge to land: an action must ask for `engine merge` first.');
  await (await import('./proof/attest.ts')).tryToAttest(run);
  await syncBranch(run);
}

/** Gates that never look at a change's doubts would land it with nobody having seen them. */
function requireDoubtsRead({ run: { bundle }, frame }: Turn): void {
  const { doubts } = frame.scope;
  const gates = [...flowOf(bundle, frame).steps.values()].flatMap(({ gate }) => gate.map(gateFile));
  if (doubts.length === 0 || bundle.withHelpers(gates).some((file) => bundle.files[file]?.includes('change.doubts')))
    return;
  const fix = 'Use the built-in land-verify, or read that fact in your own, then `dark-factory resume --repin`.';
  throw new ExpectedError(
    `${doubts.join('\n')}\nNo gate of this run's landing reads "change.doubts", so nobody has been asked. ${fix}`,
  );
}

/** Ties the commit to the ledger as it stands, so that a ledger rewritten later no longer matches it. */
function trailersOf({ run, frame: { scope } }: Turn): string {
  const { size, root } = run.ledger.head();
  const publish = publisherFor(run);
  const receipts = [...scope.receipts.values()]
    .filter(({ agent }) => agent)
    .map((receipt) => {
      const age = staleness(run.state, run.bundle, scope, receipt) ? ', now stale' : '';
      return `Factory-Receipt: ${publish(describeReceipt(receipt))}${age}`;
    });
  return [
    `Factory-Run: ${run.id}`,
    `Factory-Goal: ${publish(run.state.start.title)}`,
    ...receipts,
    ...new Set(scope.dismissed.map(({ id, claim }) => `Factory-Dismissed: ${id} ${publish(claim).slice(0, 200)}`)),
    ...scope.doubts.map((doubt) => `Factory-Held: ${publish(doubt).slice(0, 200)}`),
    ...new Set(overridesOf(scope).map(({ step, why }) => `Factory-Override: ${step}: ${publish(why)}`)),
    `Factory-Ledger: ${size}:${root}`,
  ].join('\n');
}

/** Ticks a task list that lives in the repository. That is a commit of its own, so the task's tree is the verified one. */
async function withTick({ run, frame }: Turn, landed: Revision): Promise<Revision> {
  const path = run.state.start.taskFile?.tracked;
  const id = frame.scope.item?.id;
  if (!path || !id) return landed;
  const file = { tree: landed.tree, path, index: join(run.folder, 'tick-index') };
  const tree = await editFileInTree(run.repository, file, (text) => tickTasks(text, [id]));
  if (tree === landed.tree) return landed;
  const tick = { tree, parents: [landed.commit], message: `Tick ${id} in ${path}`, asOperator: true };
  return { tree, commit: await commitTree(run.repository, tick) };
}

/** Makes the merge on trial, markers and all, the builder's new starting point. */
async function rebase({ run, frame }: Turn): Promise<void> {
  const { merge: trial, candidate: last } = frame.scope;
  if (!trial) return;
  const parents = [...new Set([trial.onto, last.commit])];
  const candidate = await keepCandidate(run, frame.scope, { fork: trial.onto, tree: trial.tree, parents });
  run.append({ type: 'code.rebased', frame: frame.id, candidate });
}
