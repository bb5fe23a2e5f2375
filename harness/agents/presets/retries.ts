import { causeOf, type Failure } from '../trouble/classify.ts';
import { resetTimeIn } from '../trouble/reset-time.ts';

// The first refusal of a login may only mean that its token is due to be refreshed.
const FEWEST = 3;
/** How long a call that has work to lose goes on failing. It is also the longest wait that is sat out. */
const PATIENCE_MS = 30_000;
/** A CLI that does not say what failed gets the time to give up by itself, which is when it does say. */
const UNEXPLAINED_MS = 12_000;

/** A CLI's failed requests since its model last answered. Left alone, it would retry for minutes or sleep for hours. */
export class Retries {
  #failures: (Failure & { at: number })[] = [];
  #hasWorked = false;

  note(failure: Failure): void {
    this.#failures.push({ ...failure, resetAt: resetTimeIn(failure.text) ?? failure.resetAt, at: Date.now() });
  }

  answered(): void {
    this.#failures = [];
    this.#hasWorked = true;
  }

  get areGoingOn(): boolean {
    return this.#failures.length > 0;
  }

  /** The latest that says why it failed. Failing that: only a limit is slept out, and only an outage is retried sooner. */
  get failure(): Failure | undefined {
    const latest = this.#failures.at(-1);
    const presumed = latest && { text: `${this.#isAsleep ? 'Rate limit' : 'Service unavailable'}: ${latest.text}` };
    return this.#failures.findLast(causeOf) ?? presumed;
  }

  get areHopeless(): boolean {
    const [first, latest] = [this.#failures[0], this.#failures.at(-1)];
    if (!first || !latest) return false;
    const cause = this.#failures.map(causeOf).findLast(Boolean);
    if ((latest.resetAt ?? 0) - latest.at > PATIENCE_MS || (cause !== 'outage' && this.#isAsleep)) return true;
    const atStart = cause ? 0 : UNEXPLAINED_MS;
    const patience = this.#hasWorked && cause !== 'login' ? PATIENCE_MS : atStart;
    return this.#failures.length >= FEWEST && latest.at - first.at >= patience;
  }

  /** Silence may also be a retry that worked and is slow to answer, so there is more doubt with work to lose. */
  get #isAsleep(): boolean {
    return Date.now() - (this.#failures.at(-1)?.at ?? Date.now()) > PATIENCE_MS * (this.#hasWorked ? 4 : 1);
  }
}
