import { subjectOf } from '../../workflow/state.ts';
import { prepare } from '../checkouts/prepare.ts';
import { describeCommand, renderEvidence } from '../evidence.ts';
import { CHECKS_PART } from '../line/bundle.ts';
import { runVerification } from '../verification.ts';
import type { ScriptRunner } from './script-runner.ts';

/** Runs the checks on a clean checkout and records the evidence. The gate that asked then judges the result. */
export async function verifySubject({ turn, checkout, failedSetup }: ScriptRunner): Promise<void> {
  const { run, site, frame } = turn;
  const { commit, tree } = subjectOf(frame.scope);
  const demands = { checks: frame.scope.item?.checks ?? [], confirmed: frame.scope.confirmed, commit };
  const measure = async (clean: typeof checkout) =>
    runVerification(site, clean, failedSetup ?? (await prepare(site, clean, commit)), demands);
  // An action that edits runs in the builder's clone, which is neither clean nor ours to reset.
  const verified = await (checkout.notes.origin ? run.pool.lend(site, 'judge', measure) : measure(checkout));
  if (!checkout.notes.origin) await checkout.reset(commit);

  const problems = verified.commands.filter(({ problem }) => problem).map(describeCommand);
  const evidence = run.blobs.put(renderEvidence(tree, verified));
  const checks = run.bundle.hashOf(CHECKS_PART) as string;
  run.append({
    type: 'step.verified',
    frame: frame.id,
    verification: { tree, tests: verified.tests, problems, evidence, checks },
  });
}
