import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inboxOf } from '../../agents/inbox.ts';
import { requestIdOf } from '../../artifacts/front-matter.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { Checkout } from '../../system/checkout.ts';
import { fileDrop, readDrops, rejectDrop } from '../../system/drops.ts';
import { layOut, listFolder, makeIgnoredFolder, writeWhole } from '../../system/files.ts';
import type { Product, Question } from '../../workflow/events.ts';
import type { Attempt } from '../../workflow/state.ts';
import { openWorkspace, workspaceHome } from '../checkouts/workspace.ts';
import { asFiles, type Documents } from '../inputs.ts';
import type { Turn } from '../perform.ts';
import { normalise, recordWork } from '../product.ts';
import { renderPrompt } from '../prompt.ts';
import { tidyUp } from '../tidy-up.ts';
import { newRequestId } from './request-id.ts';

type Request = Extract<Question, { kind: 'inbox' }>;

/** Records a request for a person or a separate agent. `collectAnswer` then keeps its file in the inbox. */
export async function sendRequest(turn: Turn, documents: Documents, product: Product): Promise<void> {
  const { run, site, frame, step } = turn;
  const persona = step.persona as string;
  const request = newRequestId(turn);
  const { requests, answers } = inboxOf(run.line.folder, persona);
  const home = workspaceHome(run, request);
  const checkout =
    step.edits.length > 0 ? await openWorkspace(run, site, frame.scope) : new Checkout(run.repository, home);
  if (step.edits.length === 0) await checkout.reset(frame.scope.candidate.commit);
  const inputs = layOut(join(home, 'inputs'), asFiles(documents));
  const workspace = checkout.folder;
  const text = renderPrompt(turn, documents, { workspace, inputs, answer: answers, request });
  const question: Request = {
    kind: 'inbox',
    request,
    persona,
    workspace,
    path: join(requests, `${request}.md`),
    answerIn: answers,
  };
  run.append({ type: 'step.called', frame: frame.id, prompt: run.blobs.put(text), product, question });
  run.ledger.flush();
}

export async function collectAnswer(turn: Turn): Promise<boolean> {
  const { run, frame, step } = turn;
  const { call, question } = frame.attempt as Required<Attempt> & { question: Request };
  const requests = makeIgnoredFolder(dirname(question.path));
  makeIgnoredFolder(question.answerIn);
  if (!existsSync(question.path)) writeWhole(question.path, run.blobs.get(call.prompt));

  for (const { path, text } of await readDrops(question.answerIn)) {
    const id = requestIdOf(text);
    // It may answer another task or run, which will take it.
    if (id !== question.request && listFolder(requests).includes(`${id}.md`)) continue;
    try {
      if (id !== question.request) throw new MalformedError(wrongRequest(id, requests));
      await recordWork(turn, call.product, step.writes ? normalise(turn, text) : undefined);
      fileDrop(path, question.request);
      tidyUp(run);
      return true;
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
      rejectDrop(path, `${error.message}\nCorrect this file and it will be read again.`);
      run.observer.notice(`${path} was refused: ${error.message}`);
    }
  }
  return false;
}

function wrongRequest(id: string | undefined, requests: string): string {
  const found = id ? `It answers "${id}", which is not an open request.` : 'Its front matter has no "request:" line.';
  return `${found} Answer a request that is now in ${requests}, and copy its "request:" line.`;
}
