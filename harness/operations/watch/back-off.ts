const FIRST_MS = 1000;

/** Spaces out the tries of something that keeps failing. */
export class BackOff {
  #failures = 0;
  #until = 0;

  constructor(readonly longestMs: number) {}

  get isOver(): boolean {
    return Date.now() >= this.#until;
  }

  fail(): void {
    this.#until = Date.now() + Math.min(this.longestMs, FIRST_MS * 2 ** this.#failures++);
  }

  reset(): void {
    [this.#failures, this.#until] = [0, 0];
  }
}
