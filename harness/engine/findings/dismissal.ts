import type { Finding } from '../../artifacts/finding.ts';
import { renderReview } from '../../artifacts/review.ts';
import { ExpectedError } from '../../system/errors.ts';
import type { Dismissed } from '../../workflow/events.ts';
import type { Turn } from '../perform.ts';
import { isDismissed, reviewIn } from './reviews.ts';

/** The findings that bear on this task now, by id: those of the step's own review, of its latest others, and its checks. */
export function knownFindings({ run, frame }: Turn): Map<string, Finding> {
  const { scope, attempt } = frame;
  const artifacts = [...[...scope.artifacts].map(([name, { hash }]) => ({ name, hash })), attempt?.product?.artifact];
  const raised = artifacts.flatMap((artifact) => reviewIn(run, artifact)?.findings ?? []);
  const checks = scope.confirmed.map((one) => ({ ...one, proof: 'confirmed' }) as Finding);
  const standing = (one: Finding): Finding => (isDismissed(scope, one) ? { ...one, proof: 'dismissed' } : one);
  return new Map([...raised, ...checks].map((finding) => [finding.id as string, standing(finding)]));
}

/** Sets findings aside for the rest of the task. `ids` are parted by spaces. */
export function dismiss(turn: Turn, ids: string): void {
  const { run, frame } = turn;
  if (frame.attempt?.rulings?.at(-1)?.decision !== 'approve')
    throw new ExpectedError('A gate may dismiss findings only once the operator has approved its `ask`.');
  const named = ids.split(/\s+/);
  const own = reviewIn(run, frame.attempt.product?.artifact);
  const isNamed = ({ id }: Finding) => named.includes(id as string);
  // Only what the operator was shown: an earlier check under the same id still binds.
  const shown = (own?.findings ?? [...knownFindings(turn).values()]).filter(isNamed);
  const findings = shown.map(({ id, claim, repro }) => ({ id, claim, repro }) as Dismissed);
  const mark = (one: Finding): Finding => (isNamed(one) ? { ...one, proof: 'dismissed' } : one);
  const review = own && run.blobs.put(renderReview({ ...own, findings: own.findings.map(mark) }));
  run.append({ type: 'step.dismissed', frame: frame.id, findings, review });
}
