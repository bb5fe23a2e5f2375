import { remove } from '../system/files.ts';
import type { RunEvent } from '../workflow/events.ts';
import { isOver, openQuestions, type RunState } from '../workflow/state.ts';
import { type Message, readMail } from './mail.ts';
import type { Run } from './run.ts';

/** A decision waits for its step, unless its question is no longer open. Other messages apply at once. */
export function obeyMail(run: Run): void {
  for (const { path, message } of readMail(run.folder)) {
    const isAwaited =
      message.kind === 'decision' &&
      openQuestions(run.state).some(({ question }) => question.request === message.request);
    if (isAwaited) continue;
    const event = !isOver(run.state) && eventFor(message, run.state);
    if (event) run.append(event);
    run.ledger.flush();
    remove(path);
  }
}

function eventFor(message: Message, { parked }: RunState): RunEvent | undefined {
  if (message.kind === 'abort') return { type: 'run.aborted', why: message.why };
  if (message.kind === 'pause' && !parked)
    return { type: 'run.parked', cause: 'paused', reason: 'Paused by the operator.' };
  return message.kind === 'unpause' && parked?.cause === 'paused' ? { type: 'run.resumed' } : undefined;
}
