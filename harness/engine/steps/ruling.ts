import { remove } from '../../system/files.ts';
import type { Question, RunEvent } from '../../workflow/events.ts';
import type { Attempt } from '../../workflow/state.ts';
import { gatherInputs } from '../inputs.ts';
import { decisionOn } from '../mail.ts';
import type { Turn } from '../perform.ts';
import { renderDocuments } from '../prompt.ts';
import { newRequestId } from './request-id.ts';

/** Puts a gate's question to the operator, who is shown the step's inputs and its artifact. */
export async function askForRuling(turn: Turn, text: string): Promise<RunEvent> {
  const { run, frame } = turn;
  const artifact = frame.attempt?.product?.artifact;
  const documents = {
    ...(await gatherInputs(turn)),
    ...(artifact && { [artifact.name]: run.blobs.get(artifact.hash) }),
  };
  const shown = {
    ...turn,
    step: { ...turn.step, feedback: turn.step.feedback.filter((name) => name !== artifact?.name) },
  };
  const question: Question = {
    kind: 'decision',
    request: newRequestId(turn),
    text,
    choices: ['approve', 'reject'],
    byGate: true,
  };
  return {
    type: 'step.asked',
    frame: frame.id,
    prompt: run.blobs.put(`${renderDocuments(shown, documents)}\n`),
    question,
  };
}

/** Records the answer. The step's gates then run again, and this time their `ask` returns. */
export function collectRuling({ run, frame }: Turn): boolean {
  const { question } = frame.attempt as Attempt & { question: { kind: 'decision' } };
  const answer = decisionOn(run.folder, question.request);
  if (!answer) return false;
  const why = answer.why ? run.blobs.put(`${answer.why}\n`) : undefined;
  run.append({ type: 'step.ruled', frame: frame.id, question: question.text, decision: answer.choice, why });
  run.ledger.flush();
  remove(answer.path);
  return true;
}
