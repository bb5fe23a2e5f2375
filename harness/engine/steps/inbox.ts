import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inboxOf } from '../../agents/inbox.ts';
import { requestIdOf } from '../../artifacts/front-matter.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { Checkout } from '../../system/checkout.ts';
import { type Drop, fileDrop, readDrops, rejectDrop } from '../../system/drops.ts';
import { layOut, listFolder, makeIgnoredFolder, writeWhole } from '../../system/files.ts';
import { mask, maskLog } from '../../system/mask.ts';
import type { Product, Question } from '../../workflow/events.ts';
import type { Attempt } from '../../workflow/state.ts';
import type { Assignment } from '../calls/assignment.ts';
import { openWorkspace, workspaceHome } from '../checkouts/workspace.ts';
import { asFiles, maskAll } from '../inputs.ts';
import type { Turn } from '../perform.ts';
import { normalise, recordWork } from '../product.ts';
import { renderPrompt } from '../prompt.ts';
import { withdrawRequests } from '../tidy-up.ts';
import { newRequestId } from './request-id.ts';

type Request = Extract<Question, { kind: 'inbox' }>;

/** Records a request for a person or a separate agent. `collectAnswer` then keeps its file in the inbox. */
export async function sendRequest(turn: Turn, given: Assignment, product: Product): Promise<void> {
  const { run, site, frame, step } = turn;
  const persona = step.persona as string;
  const request = newRequestId(turn);
  const { requests, answers } = inboxOf(run.line.folder, persona);
  const home = workspaceHome(run, request);
  const checkout =
    step.edits.length > 0 ? await openWorkspace(run, site, frame.scope) : new Checkout(run.repository, home);
  if (step.edits.length === 0) await checkout.reset(given.code.commit);
  const inputs = layOut(join(home, 'inputs'), asFiles(maskAll(given.documents)));
  const workspace = checkout.folder;
  const text = renderPrompt(turn, given, { workspace, inputs, answer: answers, request });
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

  const refuse = (path: string, why: string) => {
    rejectDrop(path, mask(why));
    run.observer.notice(`${path} was refused: ${why}`);
  };
  const answers: Drop[] = [];
  for (const drop of await readDrops(question.answerIn)) {
    const id = requestIdOf(drop.text);
    if (id === question.request) answers.push(drop);
    // An answer to another open request is for another task or run to take.
    else if (!listFolder(requests).includes(`${id}.md`)) refuse(drop.path, wrongRequest(id, requests));
  }
  const [first] = answers;
  if (!first) return false;
  try {
    if (answers.some(({ text }) => text !== first.text)) {
      throw new MalformedError(
        `${answers.map(({ path }) => basename(path)).join(' and ')} give different answers. Keep one.`,
      );
    }
    await recordWork(turn, call.product, step.writes ? normalise(turn, first.text) : undefined);
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    for (const { path } of answers) refuse(path, error.message);
    return false;
  }
  for (const { path } of answers) {
    maskLog(path);
    fileDrop(path, question.request);
  }
  withdrawRequests(run);
  return true;
}

function wrongRequest(id: string | undefined, requests: string): string {
  const found = id ? `It answers "${id}", which is not an open request.` : 'Its front matter has no "request:" line.';
  return `${found} Answer a request that is now in ${requests}, and copy its "request:" line.`;
}
