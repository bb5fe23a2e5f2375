import { subjectOf } from '../../workflow/state.ts';
import { Rig } from '../verification/rig.ts';
import { verifyChange } from '../verification/verify-change.ts';
import type { ScriptRunner } from './script-runner.ts';

/** Runs the checks on a clean checkout and records the evidence. The gate that asked then judges the result. */
export async function verifySubject({ turn, checkout, failedSetup }: ScriptRunner): Promise<void> {
  const { run, site, frame } = turn;
  const { commit } = subjectOf(frame.scope);
  // An action that edits runs in the builder's clone, which is neither clean nor ours to reset.
  const isBuilders = Boolean(checkout.notes.origin);
  const verification = isBuilders
    ? await run.pool.lend(site, 'judge', (clean) => verifyChange(turn, new Rig(site, clean)))
    : await verifyChange(turn, new Rig(site, checkout, commit), failedSetup);
  run.append({ type: 'step.verified', frame: frame.id, verification });
}
