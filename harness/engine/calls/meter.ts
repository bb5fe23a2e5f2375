import type { Agent } from '../../agents/agent.ts';
import type { Metered } from '../../agents/call.ts';
import { priceOf } from '../../agents/price.ts';
import { type Overrun, overrunOf } from '../../workflow/budget.ts';
import type { Usage } from '../../workflow/events.ts';
import { withCall } from '../../workflow/spending.ts';
import type { Turn } from '../perform.ts';

const CHECK_MS = 500;
const RECORD_MS = 5000;

/** Prices one call as it goes, keeps the ledger near its totals, and stops it when the run reaches a cap. */
export class Meter {
  /** The cap that stopped the call. */
  overrun?: Overrun;
  readonly #stop = new AbortController();
  readonly #started = Date.now();
  readonly #timer = setInterval(() => this.#inTurn(() => this.#check()), CHECK_MS);
  #usage: Usage = {};
  #recorded = { usage: this.#usage, at: 0 };
  #queue: Promise<void> = Promise.resolve();

  constructor(
    readonly turn: Turn,
    readonly agent: Agent,
  ) {}

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  report = (totals: Metered): void =>
    this.#inTurn(async () => {
      const { billed, inputTokens, cachedTokens, outputTokens, model } = totals;
      this.#usage = { billed, inputTokens, cachedTokens, outputTokens, model };
      this.#usage.usd = await priceOf(this.agent, totals);
      this.#check();
    });

  async close(trouble?: string): Promise<void> {
    const { run, frame } = this.turn;
    clearInterval(this.#timer);
    await this.#queue;
    run.append({ type: 'step.spent', frame: frame.id, usage: this.#soFar(), trouble });
  }

  /** A call that cannot be accounted for is stopped. */
  #inTurn(work: () => unknown): void {
    this.#queue = this.#queue.then(work).then(
      () => undefined,
      (error) => this.#stop.abort(error),
    );
  }

  #soFar = (): Usage => ({ ...this.#usage, ms: Date.now() - this.#started });

  #check(): void {
    const { run, frame } = this.turn;
    const usage = this.#soFar();
    const isNews = this.#usage !== this.#recorded.usage && Boolean(usage.inputTokens ?? usage.usd);
    if (isNews && Date.now() - this.#recorded.at >= RECORD_MS) {
      this.#recorded = { usage: this.#usage, at: Date.now() };
      run.append({ type: 'step.metered', frame: frame.id, usage });
      run.ledger.flush();
    }
    const spent = withCall(run.state.spent, usage, frame.attempt?.metered);
    const overrun = overrunOf({ caps: run.state.caps, spent }, run.bundle);
    // Another task's bill is no reason to throw away work that costs nothing.
    if (!overrun || (overrun.cause === 'money' && !usage.billed)) return;
    this.overrun ??= overrun;
    this.#stop.abort(new Error(overrun.reason));
  }
}
