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

  /** The latest that says why it failed. */
  get last(): Failure | undefined {
    return this.#failures.findLast(causeOf) ?? this.#failures.at(-1);
  }

  get areHopeless(): boolean {
    const [first, latest] = [this.#failures[0], this.#failures.at(-1)];
    if (!first || !latest) return false;
    const cause = causeOf(this.last as Failure);
    if ((latest.resetAt ?? 0) - latest.at > PATIENCE_MS) return true;
    // Silence after a limit is a CLI that is sleeping it out.
    if (cause !== 'outage' && Date.now() - latest.at > PATIENCE_MS * (this.#hasWorked ? 4 : 1)) return true;
    const patience = this.#hasWorked && cause !== 'login' ? PATIENCE_MS : cause ? 0 : UNEXPLAINED_MS;
    return this.#failures.length >= FEWEST && latest.at - first.at >= patience;
  }
}
