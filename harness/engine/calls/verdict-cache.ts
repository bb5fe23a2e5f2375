import { join } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import { identityOf, loadedModelOf } from '../../agents/identity.ts';
import { formatOf } from '../../artifacts/formats.ts';
import { type Review, renderReview } from '../../artifacts/review.ts';
import { canonicalJson } from '../../ledger/write.ts';
import { readJson, remove, writeWhole } from '../../system/files.ts';
import { sha256 } from '../../system/text.ts';
import { artifactIn } from '../../workflow/state.ts';
import { reviewIn } from '../findings/reviews.ts';
import type { Turn } from '../perform.ts';
import { type Answer, normalise } from '../product.ts';
import { protocolOf } from '../prompt.ts';
import type { Assignment } from './assignment.ts';

interface Kept {
  review: string;
  /** What the agent's server had loaded. It is not in the key, as a server that is down cannot say. */
  model?: string;
}

/** What one agent's review of one change is kept under. A person is always asked, so an inbox has no key. */
export function keyOf(turn: Turn, { documents, instructions }: Assignment, agent: Agent): string | undefined {
  const { run, frame, step } = turn;
  if (formatOf(step.writes ?? '').kind !== 'review' || step.edits.length > 0 || agent.use === 'inbox') return undefined;
  // Feedback is left out: it holds the reviewer's own last answer.
  const reads = step.reads.map((name) => [name, substanceOf(turn, name, documents[name])]);
  const reviewer = [step.id, step.writes, protocolOf(turn), instructions, identityOf(agent, run.line.folder)];
  return sha256(canonicalJson([frame.scope.candidate.tree, reads, reviewer]));
}

/** An input, less what would differ if the same change were submitted again: timings, ids and the builder's wording. */
function substanceOf({ run, frame: { scope } }: Turn, name: string, text?: string): unknown {
  if (formatOf(name).kind === 'briefing') return null;
  const review = reviewIn(run, { name, hash: artifactIn(scope, name)?.hash });
  if (review) return asWritten(review);
  const { tree, checks, tests, problems } = scope.verification ?? {};
  return name === 'evidence' ? tree === scope.candidate.tree && [checks, tests, problems] : text;
}

const asWritten = (review: Review): string =>
  renderReview({ ...review, findings: review.findings.map(({ id, proof, output, ...finding }) => finding) });

export async function recall(turn: Turn, key: string, agent: Agent): Promise<Answer | undefined> {
  const { run, frame } = turn;
  // A gate or the operator has just asked this reviewer for another answer.
  if (frame.refusal || frame.scope.history.at(-1)?.endsWith('.reject')) return undefined;
  const kept = readKept(join(run.line.verdicts, key));
  const loaded = kept?.model && (await loadedModelOf(agent));
  return kept && (!loaded || loaded === kept.model) ? normalise(turn, kept.review) : undefined;
}

function readKept(path: string): Kept | undefined {
  try {
    return readJson<Kept>(path);
  } catch {
    // A power cut can leave it empty, and it is only a cache.
    return undefined;
  }
}

/** Keeps a review that its gates did not refuse. */
export async function remember({ run, site, frame }: Turn, isSound: boolean): Promise<void> {
  const { cache, artifact, agent } = frame.attempt?.product ?? {};
  const review = reviewIn(run, artifact);
  const settings = agent && site.config.agents[agent.name];
  if (!cache || !review || !settings) return;
  const path = join(run.line.verdicts, cache.key);
  if (!isSound) remove(path);
  else if (!cache.hit)
    writeWhole(
      path,
      JSON.stringify({ review: asWritten(review), model: await loadedModelOf(settings) } satisfies Kept),
    );
}
