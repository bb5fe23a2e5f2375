import type { Agent } from '../../agents/agent.ts';
import type { Metered } from '../../agents/call.ts';
import { priceOf } from '../../agents/price.ts';
import { chargeOf, type Overrun, overrunOf } from '../../workflow/budget.ts';
import type { Usage } from '../../workflow/events.ts';
import { NOTHING_SPENT, type Spent, withCall } from '../../workflow/spending.ts';
import type { Turn } from '../perform.ts';
import type { Run } from '../run.ts';
import { dayOf, describeDay, isSpent } from './daily-budget.ts';

const CHECK_MS = 250;
const RECORD_MS = 5000;
const OTHER_RUNS_MS = 1000;
/** The reply that reaches a cap may be the last, and is paid for. Its answer gets this long to be written. */
const GRACE_MS = 750;

/** Tasks that run at once draw on one budget. */
const running = new Set<Meter>();

/** Prices one call as it goes, keeps the ledger near its totals, and stops it when the run reaches a cap. */
export class Meter {
  /** The cap that stopped the call. */
  overrun?: Overrun;
  readonly #stop = new AbortController();
  readonly #started = Date.now();
  readonly #timer = setInterval(() => this.#inTurn(() => this.#check()), CHECK_MS);
  #usage: Usage = {};
  #recorded = { usage: this.#usage, at: 0 };
  #reached?: { at: number; inputTokens?: number };
  #queue: Promise<void> = Promise.resolve();

  constructor(
    readonly turn: Turn,
    readonly agent: Agent,
  ) {
    running.add(this);
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  report = (totals: Metered): void =>
    this.#inTurn(async () => {
      const { billed, inputTokens, cachedTokens, outputTokens, estimated, model } = totals;
      const used = { billed, inputTokens, cachedTokens, outputTokens, estimated, model };
      // The tokens count even if pricing them throws.
      this.#usage = { ...used, usd: this.#usage.usd };
      this.#usage = { ...used, usd: await priceOf(this.agent, totals) };
      this.#check();
    });

  mayGoOn = async (): Promise<boolean> => {
    await this.#queue;
    return !this.#reached;
  };

  async totals(): Promise<Usage> {
    await this.#queue;
    return this.#soFar();
  }

  async close(trouble?: string): Promise<void> {
    const { run, frame } = this.turn;
    clearInterval(this.#timer);
    await this.#queue;
    running.delete(this);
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
    this.#record();
    const { run } = this.turn;
    const spent = Meter.#withCalls(run.state.spent, (other) => other === run);
    const overrun = overrunOf({ caps: run.state.caps, spent }, run.bundle) ?? this.#pastTheDay();
    const { billed, inputTokens } = this.#usage;
    // Another task's bill is no reason to throw away work that costs nothing.
    if (!overrun || (overrun.cause === 'money' && !billed)) return;
    this.#reached ??= { at: Date.now(), inputTokens };
    if (inputTokens === this.#reached.inputTokens && Date.now() - this.#reached.at < GRACE_MS) return;
    this.overrun ??= overrun;
    this.#stop.abort(new Error(overrun.reason));
  }

  /** `spent`, with what the calls under way in some runs have used since it was last recorded. */
  static #withCalls(spent: Spent, counts: (run: Run) => boolean): Spent {
    return [...running]
      .filter(({ turn }) => counts(turn.run))
      .reduce((sum, meter) => withCall(sum, meter.#soFar(), meter.turn.frame.attempt?.metered), spent);
  }

  #pastTheDay(): Overrun | undefined {
    const { run } = this.turn;
    const recorded = this.#usage.billed ? dayOf(run, OTHER_RUNS_MS) : undefined;
    if (!recorded) return undefined;
    const unrecorded = chargeOf(Meter.#withCalls(NOTHING_SPENT, ({ line }) => line.runs === run.line.runs));
    const day = { ...recorded, spent: recorded.spent + unrecorded };
    return day.spent > 0 && isSpent(day) ? { type: 'run.parked', cause: 'money', reason: describeDay(day) } : undefined;
  }

  #record(): void {
    const { run, frame } = this.turn;
    const usage = this.#soFar();
    const hasSpent = this.#usage !== this.#recorded.usage && Boolean(usage.inputTokens ?? usage.usd);
    const isTimed = Boolean(run.state.caps.time ?? run.bundle.budget.time);
    if (!(hasSpent || isTimed) || Date.now() - this.#recorded.at < RECORD_MS) return;
    this.#recorded = { usage: this.#usage, at: Date.now() };
    run.append({ type: 'step.metered', frame: frame.id, usage });
    run.ledger.flush();
  }
}
