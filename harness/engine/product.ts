import { dirname } from 'node:path';
import { parseBriefing } from '../artifacts/briefing.ts';
import { type Finding, withoutProof } from '../artifacts/finding.ts';
import { formatOf } from '../artifacts/formats.ts';
import { MalformedError } from '../artifacts/malformed.ts';
import { numberFindings, parseReview, renderReview } from '../artifacts/review.ts';
import { parseTasks } from '../artifacts/tasks.ts';
import { unreadable } from '../system/drops.ts';
import { readText } from '../system/files.ts';
import { mask, maskLog } from '../system/mask.ts';
import { fenced, sha256 } from '../system/text.ts';
import type { Product, RunEvent } from '../workflow/events.ts';
import { artifactIn } from '../workflow/state.ts';
import { snapshot } from './checkouts/workspace.ts';
import { reviewIn } from './findings/reviews.ts';
import type { Turn } from './perform.ts';
import type { Run } from './run.ts';
import { requireNoSecret } from './secrets/in-commands.ts';

/** The artifact that a worker left, or why there is none. */
export type Answer =
  { text: string; findings?: number; planned?: Product['planned']; author?: 'operator' } | { fault: string };

/** Checks an artifact's form, masks it, and gives a review's findings their ids. Throws MalformedError. */
export function normalise({ run, frame: { scope, refusal }, step }: Turn, given: string): Answer {
  const name = step.writes as string;
  const format = formatOf(name);
  if (!given.trim()) throw new MalformedError('The file is empty.');
  // A draft that comes back as it was stored keeps its hash, whatever this process knows to be secret.
  const text = sha256(given) === artifactIn(scope, name)?.hash ? given : mask(given);
  if (text !== given) requireCleanCommands(name, given);
  if (format.kind === 'tasks')
    return { text, planned: parseTasks(text).map(({ id, title, done }) => ({ id, title, done })) };
  if (format.kind === 'briefing') parseBriefing(text);
  if (format.kind !== 'review') return { text };
  const shown = [scope.artifacts.get(name)?.hash, refusal?.artifact];
  const earlier = shown.flatMap((hash) => reviewIn(run, { name, hash })?.findings ?? []);
  const written = parseReview(text, format.verdicts);
  const unproven = { ...written, findings: written.findings.map((finding) => portable(run, withoutProof(finding))) };
  const { review, issued } = numberFindings(unproven, earlier, scope.findings);
  return { text: renderReview(review), findings: issued };
}

function requireCleanCommands(name: string, text: string): void {
  const format = formatOf(name);
  if (format.kind === 'tasks')
    for (const { id, check } of parseTasks(text)) requireNoSecret(check.join('\n'), `A check of ${id}`);
  if (format.kind === 'review')
    for (const [index, { repro = '' }] of parseReview(text, format.verdicts).findings.entries())
      requireNoSecret(repro, `The repro of finding ${index + 1}`);
}

/** A path into the reviewer's own checkout would lead a repro to that code for ever, and not to the code on trial. */
function portable({ line }: Run, finding: Finding): Finding {
  const state = dirname(line.checkouts).replace(/[^\w/]/g, '\\$&');
  const checkout = new RegExp(`${state}/(?:checkouts|workspaces/[^/\\s]+)/[^/\\s]+/code\\b`, 'g');
  const { file, repro } = finding;
  return { ...finding, file: file?.replace(checkout, '.').replace(/^\.\//, ''), repro: repro?.replace(checkout, '.') };
}

/** `account` says how the worker ended, which helps when it wrote nothing. */
export function readAnswer(turn: Turn, path: string, account = ''): Answer | undefined {
  const name = turn.step.writes;
  if (!name) return undefined;
  const why = unreadable(path);
  if (why) return { fault: `There is no ${name} file to judge: ${why}. It must be written to ${path}.\n${account}` };
  const text = readText(path);
  // The operator's draft is theirs to correct. A worker's file is only left behind.
  if (turn.step.kind !== 'approve') maskLog(path);
  return answerFrom(turn, text, account);
}

export function answerFrom(turn: Turn, text: string, account = ''): Answer {
  const name = turn.step.writes;
  if (!text.trim()) return { fault: `The ${name} file is empty.\n${account}` };
  try {
    return normalise(turn, text);
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    const start = mask(text).slice(0, 20_000);
    return { fault: `The ${name} file is malformed: ${error.message}\n\nIt read:\n\n${fenced(start)}` };
  }
}

/** Records what a worker left: its answer, and a snapshot of the code if the step may edit. */
export async function recordWork({ run, frame, step }: Turn, known: Product, answer?: Answer): Promise<void> {
  const event: RunEvent = { type: 'step.worked', frame: frame.id, product: { ...known } };
  if (step.edits.length > 0) event.candidate = await snapshot(run, frame.scope);
  if (answer && 'fault' in answer) event.product.fault = run.blobs.put(mask(answer.fault));
  else if (answer) {
    const author = answer.author ?? 'worker';
    event.product.artifact = { name: step.writes as string, hash: run.blobs.put(answer.text), author };
    event.product.planned = answer.planned;
    event.findings = answer.findings;
  }
  run.append(event);
  run.ledger.flush();
}
