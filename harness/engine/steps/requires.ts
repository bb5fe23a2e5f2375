import { receiptStep } from '../../workflow/machine.ts';
import { flowOf } from '../../workflow/receipts.ts';
import { snapshot } from '../checkouts/workspace.ts';
import type { Turn } from '../perform.ts';

/** Confirms that what the step's required receipts speak of is still what is on disk. If not, it records the change. */
export async function isAsRecorded({ run, frame, step }: Turn): Promise<boolean> {
  const { scope } = frame;
  for (const name of step.requires) {
    const { artifact, evidence } = scope.receipts.get(receiptStep(name)) ?? {};
    // Reading a stored document checks its hash.
    for (const hash of [artifact?.hash, evidence]) if (hash) run.blobs.get(hash);
  }
  const builds = [...flowOf(run.bundle, frame).steps.values()].some(({ edits }) => edits.length > 0);
  const candidate = builds ? await snapshot(run, scope) : scope.candidate;
  if (candidate === scope.candidate) return true;
  run.append({ type: 'code.edited', frame: frame.id, candidate });
  return false;
}
