import { formatOf } from '../artifacts/formats.ts';
import { patch } from '../system/diff.ts';
import { ExpectedError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import { fenced, sha256 } from '../system/text.ts';
import { artifactIn, hasLanded, subjectOf } from '../workflow/state.ts';
import { isDismissed, reviewIn } from './findings/reviews.ts';
import type { Turn } from './perform.ts';

/** A step's inputs, by name. */
export type Documents = Record<string, string>;

export const fileNameOf = (name: string) => (name === 'diff' ? 'diff.patch' : `${name}.md`);

export const asFiles = (documents: Documents): Record<string, string> =>
  Object.fromEntries(Object.entries(documents).map(([name, text]) => [fileNameOf(name), text]));

/** Documents as a worker may see them. A receipt binds the exact ones. */
export const maskAll = (documents: Documents): Documents =>
  Object.fromEntries(Object.entries(documents).map(([name, text]) => [name, mask(text)]));

/** Exactly what the step `reads`, whatever of its `feedback` exists, and why its last attempt was refused. */
export async function gatherInputs(turn: Turn): Promise<Documents> {
  const { run, frame, step } = turn;
  const documents: Documents = {};
  for (const name of new Set([...step.reads, ...step.feedback])) {
    const text = await documentOf(turn, name);
    if (text !== undefined) documents[name] = text;
    else if (step.reads.includes(name)) documents[name] = inPlaceOf(name);
  }
  if (frame.refusal) documents.refusal = run.blobs.get(frame.refusal.feedback) + refusedReview(turn);
  return documents;
}

/** A reviewer is a fresh process, and could not otherwise correct what it wrote. */
function refusedReview({ run, frame, step }: Turn): string {
  const hash = formatOf(step.writes ?? '').kind === 'review' && frame.refusal?.artifact;
  return hash ? `\nYour review read:\n\n${fenced(run.blobs.get(hash))}\n` : '';
}

/** Lint sees to it that a required artifact has been written, unless a repin added it behind the run. */
function inPlaceOf(name: string): string {
  if (name === 'evidence') return 'The engine has run no verification on this code.\n';
  throw new ExpectedError(
    `It reads "${name}", which this run never wrote. Move that to "feedback", or start a new run.`,
  );
}

/** The hashes that a receipt binds. Feedback is advice, and binds nothing. */
export const hashInputs = ({ step }: Turn, documents: Documents): Record<string, string> =>
  Object.fromEntries(
    step.reads.filter((name) => name !== step.writes).map((name) => [name, sha256(documents[name] as string)]),
  );

async function documentOf({ run, step, frame: { scope } }: Turn, name: string): Promise<string | undefined> {
  const { fork, tree } = subjectOf(scope);
  switch (name) {
    case 'diff':
      return `${mask(await patch(run.repository, fork, tree))}\n`;
    case 'evidence':
      return scope.verification?.tree === tree ? run.blobs.get(scope.verification.evidence) : undefined;
    case 'checks': {
      const { setup, verify, known_failures } = run.bundle.config;
      const failing = hasLanded(run.state) ? [] : (run.state.base?.failing ?? []);
      const commands = [...verify.map((command) => command.run), ...(scope.item?.checks ?? [])];
      return [
        `These must pass on a clean checkout. Where one names $DF_REPORT, set that to a temporary file to run it.`,
        fenced(commands.join('\n'), 'sh'),
        ...scope.confirmed.flatMap(({ id, claim, repro }) => [
          `So must the repro of the confirmed finding ${id} (${claim.replace(/\s+/g, ' ')}):`,
          fenced(repro, 'sh'),
        ]),
        ...(failing.length > 0
          ? ['These failed when the run began, and must pass too:', fenced(failing.join('\n'))]
          : []),
        ...(setup ? ['A checkout is prepared with:', fenced(setup, 'sh')] : []),
        ...(known_failures.length > 0 ? ['These tests may keep failing:', fenced(known_failures.join('\n'))] : []),
      ].join('\n\n');
    }
    default: {
      // Feedback is about this task's own work: why the plan was once rejected is not.
      if (step.reads.includes(name)) {
        const artifact = artifactIn(scope, name);
        return artifact && run.blobs.get(artifact.hash);
      }
      const { hash } = scope.artifacts.get(name) ?? {};
      const findings = (scope.dismissed.length > 0 && reviewIn(run, { name, hash })?.findings) || [];
      const notes = findings
        .filter((finding) => isDismissed(scope, finding))
        .map(({ id }) => `\nThe operator has dismissed ${id}. Do not act on it or raise it again.\n`);
      return hash && run.blobs.get(hash) + notes.join('');
    }
  }
}
