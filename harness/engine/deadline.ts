import { ExpectedError } from '../system/errors.ts';
import { timeLimit } from '../system/time-limit.ts';
import type { Action } from '../workflow/decide.ts';
import { deadlineOf } from '../workflow/state.ts';
import type { LineConfig } from './line/config.ts';

/** For a worker, and again for its gates, when the step sets no `timeout`. */
const DEFAULT_MS = 60 * 60_000;

export class TimeUp extends ExpectedError {
  constructor() {
    super("Its time ran out. Resuming gives it that time again; the step's `timeout` sets how much (default 1h).");
  }
}

/** Runs `act` with a signal that aborts at the deadline in the ledger. */
export async function withinDeadline(
  action: Action,
  { agents }: LineConfig,
  signal: AbortSignal,
  act: (signal: AbortSignal) => Promise<boolean>,
) {
  const left = deadlineOf(action.frame) - Date.now();
  if (action.do !== 'work' && action.do !== 'judge') {
    // An answer that is already there is taken, however late it is read.
    const moved = await act(signal);
    if (!moved && left <= 0) throw new TimeUp();
    return moved;
  }
  if (left <= 0) throw new TimeUp();
  // The default leaves room for an agent's own `timeout`.
  const usual = Math.max(DEFAULT_MS, ...Object.values(agents).map(({ timeout = 0 }) => timeout + DEFAULT_MS / 4));
  const timeUp = timeLimit(Number.isFinite(left) ? left : usual, () => new TimeUp());
  try {
    return await act(AbortSignal.any([signal, timeUp.signal]));
  } finally {
    timeUp.clear();
  }
}
