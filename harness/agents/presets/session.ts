import type { AgentCall } from '../call.ts';
import type { Pulse } from '../process/pulse.ts';
import { isWritten } from '../trouble/answer-file.ts';
import { causeOf, type Failure } from '../trouble/classify.ts';
import type { Reading } from './preset.ts';
import { Retries } from './retries.ts';
import { Tally } from './tally.ts';

const AFTER_RESULT_MS = 3000;
const AFTER_LIKELY_RESULT_MS = 60_000;

/** What a CLI has reported so far in one call. */
export class Session {
  said = '';
  hasWorked = false;
  outOfBudget = false;
  readonly #tally = new Tally();
  readonly #retries = new Retries();
  #model?: string;
  #failure?: Failure;
  #resetAt?: number;
  #end?: { at: number; isSure: boolean };

  constructor(
    readonly title: string,
    readonly call: AgentCall,
    readonly billed: boolean,
  ) {}

  /** Meters once, however many readings came at a time. */
  take(readings: Iterable<Reading | undefined>): void {
    let hasCounts = false;
    for (const reading of readings) {
      if (!reading) continue;
      this.#note(reading);
      if (!reading.request && !reading.totals) continue;
      this.#tally.add(reading);
      hasCounts = true;
    }
    if (hasCounts) this.call.meter({ ...this.#tally.sum, model: this.#model, billed: this.billed });
  }

  #note(reading: Reading): void {
    const { model, working, said, retry, failure, resetAt, outOfBudget, notice, ended } = reading;
    this.#model = model ?? this.#model;
    this.said = said ?? this.said;
    this.outOfBudget ||= Boolean(outOfBudget);
    if (working) {
      this.hasWorked = true;
      this.#retries.answered();
      this.#end = this.#failure = this.#resetAt = undefined;
    }
    if (retry) {
      if (!this.#retries.areGoingOn)
        this.call.notice(
          `${this.title} is retrying after ${retry.status ? `HTTP ${retry.status}` : `a failure: ${retry.text.slice(0, 200)}`}`,
        );
      this.#retries.note(retry);
      this.#end = undefined;
    }
    this.#failure = failure ?? this.#failure;
    this.#resetAt = resetAt ?? this.#resetAt;
    if (ended === 'surely' && !this.#failure) this.#retries.answered();
    if (ended) this.#end = { at: Date.now(), isSure: ended === 'surely' };
    if (notice) this.call.notice(`${notice} See ${this.call.log}`);
  }

  whyStop(pulse: Pulse): string | undefined {
    if (!this.#end) return this.#retries.areHopeless ? 'its requests keep failing' : undefined;
    const grace = this.#end.isSure || isWritten(this.call.out) ? AFTER_RESULT_MS : AFTER_LIKELY_RESULT_MS;
    return pulse.hasWaited(this.#end.at, grace) ? 'it did not exit after its result' : undefined;
  }

  get hasEnded(): boolean {
    return this.#end !== undefined;
  }

  /** Whether it ended well, and a model was metered for it. */
  get wasAnswered(): boolean {
    return this.hasEnded && !this.failure && Boolean(this.#tally.sum.outputTokens);
  }

  /** The failure that it ended on, if it did. A retry often says more than the closing event does. */
  get failure(): Failure | undefined {
    const failure = this.#failure && causeOf(this.#failure) ? this.#failure : (this.#retries.failure ?? this.#failure);
    return failure && { ...failure, resetAt: this.#resetAt ?? failure.resetAt };
  }
}
