import { requireRoom } from '../system/disk.ts';
import { DiskFull, describeError, isDiskFull } from '../system/errors.ts';
import type { RunEvent } from '../workflow/events.ts';
import type { Run } from './run.ts';

/** These say what has already happened, or stop the run, so they are written if they possibly can be. */
const ALWAYS_WRITTEN = /^run\.(parked|resumed|repinned|aborted|delivered)$|^step\.(metered|spent)$/;

export const requireRoomFor = (run: Run, output?: string): void =>
  requireRoom([run.folder, run.repository.gitDir], output);

/** On a full disk any agent, test or repro may fail, so no result counts, and nothing new begins. */
export function requireRoomToRecord(run: Run, event: RunEvent): void {
  if (ALWAYS_WRITTEN.test(event.type)) return;
  const complaint = complaintIn(event);
  requireRoomFor(run, complaint && run.blobs.get(complaint));
}

function complaintIn(event: RunEvent): string | undefined {
  if (event.type === 'step.refused') return event.feedback;
  if (event.type === 'step.worked') return event.product.fault;
  if (event.type === 'step.tried') return event.confirmed.length > 0 ? event.review : undefined;
  return event.type === 'step.verified' && event.verification.problems.length > 0
    ? event.verification.evidence
    : undefined;
}

/** What to tell the operator, if it was a full disk that caused `error`. */
export function fullDiskBehind(run: Run, error: unknown): string | undefined {
  if (error instanceof DiskFull) return error.message;
  try {
    requireRoomFor(run, describeError(error));
  } catch (full) {
    if (full instanceof DiskFull) return full.message;
  }
  return isDiskFull(error) ? describeError(error) : undefined;
}
