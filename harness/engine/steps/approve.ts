import { existsSync } from 'node:fs';
import { remove } from '../../system/files.ts';
import { fenced, sha256 } from '../../system/text.ts';
import type { Product, Question } from '../../workflow/events.ts';
import { DECISIONS, REJECTION } from '../../workflow/flow.ts';
import { type Artifact, type Attempt, artifactIn } from '../../workflow/state.ts';
import { gatherInputs, hashInputs } from '../inputs.ts';
import { decisionOn } from '../mail.ts';
import type { Turn } from '../perform.ts';
import { type Answer, readAnswer, recordWork } from '../product.ts';
import { renderDocuments } from '../prompt.ts';
import { viewPath } from '../view-paths.ts';
import { writeView } from '../views.ts';
import { newRequestId } from './request-id.ts';

export async function askOperator(turn: Turn): Promise<void> {
  const { run, frame, step } = turn;
  const documents = await gatherInputs(turn);
  const draft = step.writes && viewPath(run.line, run.id, frame.scope, step.writes);
  // After a refusal the operator's own edit is still there to correct.
  if (step.writes && !(frame.refusal && draft && existsSync(draft))) {
    writeView(run, frame.scope, step.writes, documents[step.writes] as string);
  }
  const choices = DECISIONS.filter((choice) => choice in step.routes);
  const question: Question = {
    kind: 'decision',
    request: newRequestId(turn),
    text: step.approve as string,
    choices,
    draft,
  };
  const prompt = run.blobs.put(`${renderDocuments(turn, documents)}\n`);
  run.append({
    type: 'step.called',
    frame: frame.id,
    prompt,
    product: { inputs: hashInputs(turn, documents) },
    question,
  });
}

export async function collectDecision(turn: Turn): Promise<boolean> {
  const { run, frame } = turn;
  const { call, question } = frame.attempt as Required<Attempt>;
  const answer = decisionOn(run.folder, question.request);
  if (!answer) return false;
  const product: Product = { ...call.product, decision: answer.choice };
  if (answer.choice === 'reject') {
    product.artifact = { name: REJECTION, hash: run.blobs.put(`${answer.why}\n${editsOf(turn)}`), author: 'operator' };
  }
  await recordWork(turn, product, answer.choice === 'reject' ? undefined : draftOf(turn));
  remove(answer.path);
  return true;
}

/** What the operator changed before rejecting goes with their reason, as the next version will overwrite it. */
function editsOf(turn: Turn): string {
  const draft = draftOf(turn);
  return draft && 'text' in draft && draft.author ? `\nThe operator had edited it to:\n\n${fenced(draft.text)}\n` : '';
}

/** The artifact as the operator left it. */
function draftOf(turn: Turn): Answer | undefined {
  const { run, frame, step } = turn;
  if (!step.writes) return undefined;
  const { hash } = artifactIn(frame.scope, step.writes) as Artifact;
  const answer = readAnswer(turn, viewPath(run.line, run.id, frame.scope, step.writes));
  return answer && 'text' in answer && sha256(answer.text) !== hash ? { ...answer, author: 'operator' } : answer;
}
