import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inboxOf } from '../../agents/inbox.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { Checkout } from '../../system/checkout.ts';
import { type Drop, QUIET_MS } from '../../system/drop-folder.ts';
import { layOut, makeIgnoredFolder, remove, writeWhole } from '../../system/files.ts';
import type { Product } from '../../workflow/events.ts';
import type { Attempt } from '../../workflow/state.ts';
import { answerFolder, answersTo, fileAnswers, type Request } from '../answers.ts';
import type { Assignment } from '../calls/assignment.ts';
import { openWorkspace, workspaceHome } from '../checkouts/workspace.ts';
import { asFiles, maskAll } from '../inputs.ts';
import type { Turn } from '../perform.ts';
import { normalise, recordWork } from '../product.ts';
import { renderPrompt } from '../prompt.ts';
import { withdrawRequests } from '../tidy-up.ts';
import { newRequestId } from './request-id.ts';

const STIR_MS = 5;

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
  // Whoever sees the request must find the folder for its answer.
  if (!existsSync(question.path)) {
    for (const path of [dirname(question.path), question.answerIn]) makeIgnoredFolder(path);
    writeWhole(question.path, run.blobs.get(call.prompt));
  }
  const answers = await settledAnswers(question, turn);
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
    for (const { path } of answers) answerFolder(question.answerIn).refuse(path, error.message, run.observer.notice);
    return false;
  }
  fileAnswers(question, answers);
  remove(question.path);
  // A large checkout takes a while to remove, and the next step need not wait for that.
  run.afterwards.add(async () => remove(workspaceHome(run, question.request)));
  withdrawRequests(run);
  return true;
}

/** A command that will not wait for answers still waits for one that has only just been written. */
async function settledAnswers(request: Request, { run, site }: Turn): Promise<Drop[]> {
  for (const until = Date.now() + QUIET_MS; ; await sleep(STIR_MS)) {
    const isLast = Date.now() > until || site.signal.aborted;
    const answers = answersTo(request, run.observer.notice);
    if (answers.length > 0 || isLast || !answerFolder(request.answerIn).isStirring) return answers;
  }
}
