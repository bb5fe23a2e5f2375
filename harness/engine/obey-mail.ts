import { remove } from '../system/files.ts';
import type { RunEvent } from '../workflow/events.ts';
import { activeFrames, isOver, openQuestions } from '../workflow/state.ts';
import { type Message, readMail } from './mail.ts';
import { overrideOf } from './override.ts';
import type { Run } from './run.ts';
import { withdrawRequests } from './tidy-up.ts';

/** A decision waits for its step, unless its question is no longer open. Other messages apply at once. */
export function obeyMail(run: Run): void {
  for (const { path, message } of readMail(run.folder)) {
    const isAwaited =
      message.kind === 'decision' &&
      openQuestions(run.state).some(({ question }) => question.request === message.request);
    if (isAwaited) continue;
    const event = !isOver(run.state) && eventFor(message, run);
    if (event) run.append(event);
    run.ledger.flush();
    remove(path);
    if (event && message.kind === 'override') withdrawRequests(run);
  }
}

function eventFor(message: Message, run: Run): RunEvent | undefined {
  const { parked, root } = run.state;
  if (message.kind === 'override') {
    const frame = activeFrames(root).find(({ attempt }) => attempt?.question?.request === message.request);
    return frame && overrideOf(run, frame, message);
  }
  if (message.kind === 'abort') return { type: 'run.aborted', why: message.why };
  if (message.kind === 'pause' && !parked)
    return { type: 'run.parked', cause: 'paused', reason: 'Paused by the operator.' };
  return message.kind === 'unpause' && parked?.cause === 'paused' ? { type: 'run.resumed' } : undefined;
}
