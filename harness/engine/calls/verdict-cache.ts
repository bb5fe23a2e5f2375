import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import { identityOf } from '../../agents/identity.ts';
import { formatOf } from '../../artifacts/formats.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { renderReview } from '../../artifacts/review.ts';
import { canonicalJson } from '../../ledger/write.ts';
import { readText, remove, writeWhole } from '../../system/files.ts';
import { sha256 } from '../../system/text.ts';
import { reviewIn } from '../findings/reviews.ts';
import type { Turn } from '../perform.ts';
import { type Answer, normalise } from '../product.ts';
import { protocolOf } from '../prompt.ts';
import type { Assignment } from './assignment.ts';

/** What one agent's review of one change is kept under. A person is always asked, so an inbox has no key. */
export async function keyOf(turn: Turn, { documents, instructions }: Assignment, agent: Agent) {
  const { run, frame, step } = turn;
  if (formatOf(step.writes ?? '').kind !== 'review' || step.edits.length > 0 || agent.use === 'inbox') return undefined;
  const { candidate, verification } = frame.scope;
  // Evidence holds timings, which differ between runs of the same tests. Feedback holds the reviewer's own last answer.
  const result = verification?.tree === candidate.tree && [
    verification.checks,
    verification.tests,
    verification.problems,
  ];
  const reads = step.reads.map((name) => [name, name === 'evidence' ? result : documents[name]]);
  const reviewer = [step.id, step.writes, protocolOf(turn), instructions, await identityOf(agent, run.line.folder)];
  return sha256(canonicalJson([candidate.tree, reads, reviewer]));
}

export function recall(turn: Turn, key: string): Answer | undefined {
  const { run, frame } = turn;
  const path = join(run.line.verdicts, key);
  // A gate or the operator has just asked this reviewer for another answer.
  if (frame.refusal || frame.scope.history.at(-1)?.endsWith('.reject') || !existsSync(path)) return undefined;
  try {
    return normalise(turn, readText(path));
  } catch (error) {
    if (error instanceof MalformedError) return undefined;
    throw error;
  }
}

/** Keeps a review that its gates did not refuse. Its ids are left out, as they mean nothing in another task. */
export function remember({ run, frame }: Turn, isSound: boolean): void {
  const { cache, artifact } = frame.attempt?.product ?? {};
  const review = reviewIn(run, artifact);
  if (!cache || !review) return;
  const path = join(run.line.verdicts, cache.key);
  if (!isSound) remove(path);
  else writeWhole(path, renderReview({ ...review, findings: review.findings.map(({ id, ...finding }) => finding) }));
}
