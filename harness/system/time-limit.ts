/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A signal that aborts after `ms`, or never if there is no limit. Call `clear` when the work has ended. */
export function timeLimit(ms: number | undefined, reason?: () => Error) {
  const timeUp = new AbortController();
  const timer = ms && setTimeout(() => timeUp.abort(reason?.()), Math.min(ms, LONGEST_TIMER_MS));
  return { signal: timeUp.signal, clear: () => clearTimeout(timer) };
}
