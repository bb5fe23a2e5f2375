import type { Finding } from '../../artifacts/finding.ts';
import { renderReview } from '../../artifacts/review.ts';
import type { Confirmed } from '../../workflow/events.ts';
import { subjectOf } from '../../workflow/state.ts';
import type { ScriptRunner } from '../gates/script-runner.ts';
import type { Turn } from '../perform.ts';
import { isDismissed, matters, reviewIn } from './reviews.ts';
import { type ReproResult, runRepro } from './run-repro.ts';

const OUTPUT_CHARS = 800;

/** Runs the repros in the step's review, each on a clean checkout, and records the review with what they showed. */
export async function tryFindings({ turn, checkout, failedSetup }: ScriptRunner): Promise<void> {
  const { run, site, frame } = turn;
  const { scope } = frame;
  const artifact = frame.attempt?.product?.artifact;
  const review = reviewIn(run, artifact);
  if (!artifact || !review) return;
  const { commit, tree } = subjectOf(scope);

  const results = new Map<string, ReproResult>();
  async function prove(finding: Finding): Promise<Finding> {
    const { repro } = finding;
    if (isDismissed(scope, finding)) return { ...finding, proof: 'dismissed' };
    if (!repro) return { ...finding, proof: 'unproven' };
    if (failedSetup) return { ...finding, proof: 'unproven', output: 'The repro was not run, as setup failed.' };
    if (!results.has(repro)) results.set(repro, await runRepro(site, checkout, commit, repro));
    return { ...finding, ...proofFrom(results.get(repro) as ReproResult) };
  }

  let findings: Finding[] = [];
  for (const finding of review.findings) findings.push(await prove(finding));
  // A confirmed finding stays open until its repro passes, whether or not its reviewer repeats it.
  for (const { id, severity, claim, repro } of mayStillFail(turn, artifact.name)) {
    const isKept = (one: Finding) =>
      one.proof === 'confirmed' && matters(one) && (one.id === id || one.repro === repro);
    const open = findings.some(isKept) ? undefined : await prove({ id, severity, claim, repro } as Finding);
    if (open?.proof === 'confirmed') findings = [...findings.filter((one) => one.id !== id), open];
  }
  if (findings.length === 0) return;

  const confirmed = findings
    .filter((finding) => finding.proof === 'confirmed' && matters(finding))
    .map(
      ({ id, severity, claim, repro }) => ({ id, severity, claim, repro, review: artifact.name, tree }) as Confirmed,
    );
  run.append({
    type: 'step.tried',
    frame: frame.id,
    review: run.blobs.put(renderReview({ ...review, findings })),
    proofs: Object.fromEntries(findings.map(({ id, proof }) => [id, proof])),
    confirmed,
  });
}

function proofFrom({ exitCode, how, output, broken }: ReproResult): Pick<Finding, 'proof' | 'output'> {
  const account = broken ? `The repro is broken: ${broken}.` : `The repro ${how}.`;
  const printed =
    output.length > OUTPUT_CHARS
      ? `${output.slice(0, OUTPUT_CHARS / 2)}\n[…]\n${output.slice(-OUTPUT_CHARS / 2)}`
      : output;
  return {
    proof: broken ? 'unproven' : exitCode === 0 ? 'refuted' : 'confirmed',
    output: `${account}\n${printed.replace(/[^\P{Cc}\n\t]/gu, '')}`.trim(),
  };
}

/** A green verification has just seen every repro pass that was confirmed on another tree. */
function mayStillFail({ frame: { scope } }: Turn, name: string): Confirmed[] {
  const { tree } = subjectOf(scope);
  const isGreen = scope.verification?.tree === tree && scope.verification.problems.length === 0;
  return scope.confirmed.filter((one) => one.review === name && (one.tree === tree || !isGreen));
}
