import type { Finding } from '../../artifacts/finding.ts';
import { formatOf } from '../../artifacts/formats.ts';
import { parseReview, type Review } from '../../artifacts/review.ts';
import type { Scope } from '../../workflow/state.ts';
import type { Run } from '../run.ts';

/** A stored artifact as a review, if it is one. */
export function reviewIn({ blobs }: Run, artifact?: { name: string; hash?: string }): Review | undefined {
  const format = formatOf(artifact?.name ?? '');
  return artifact?.hash && format.kind === 'review'
    ? parseReview(blobs.get(artifact.hash), format.verdicts, 'stored')
    : undefined;
}

/** A dismissed finding can come back only with a new repro. */
export const isDismissed = ({ dismissed }: Scope, { id, claim, repro }: Finding): boolean =>
  dismissed.some((one) => (repro ? one.repro === repro : one.id === id || one.claim === claim));

/** Low findings and notes never hold work up, whatever their repros show. */
export const matters = ({ severity }: Finding): boolean => severity !== 'low' && severity !== 'note';
