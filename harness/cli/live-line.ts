import type { Entry } from '../workflow/events.ts';
import { activeFrames, type Frame, placeOf, type RunState } from '../workflow/state.ts';
import { asText, paint } from './style.ts';

const CLEAR = '\r\x1b[2K';

/** One line at the foot of a terminal: the step, its attempt, its time so far, and the last gate result. */
export class LiveLine {
  readonly #since = new Map<string, number>();
  readonly #isShown = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #state?: RunState;
  #lastGate = '';
  #hidden = false;
  #timer?: NodeJS.Timeout;

  follow(entry: Entry, state: RunState): void {
    if (!this.#isShown) return;
    this.#state = state;
    if (entry.type === 'step.started') this.#since.set(entry.frame, Date.now());
    if (entry.type === 'step.refused') this.#lastGate = `${entry.gate} refused`;
    if (entry.type === 'step.passed') this.#lastGate = `${entry.receipt.step} ${entry.receipt.outcome}`;
    this.#timer ??= setInterval(() => this.#draw(), 250).unref();
  }

  printAbove(text: string): void {
    process.stderr.write(`${this.#timer ? CLEAR : ''}${text}\n`);
    this.#draw();
  }

  hide(hidden: boolean): void {
    if (hidden && this.#timer) process.stderr.write(CLEAR);
    this.#hidden = hidden;
  }

  stop(): void {
    this.hide(true);
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #draw(): void {
    if (this.#hidden || !this.#state) return;
    const frames = this.#state.parked || this.#state.aborted ? [] : activeFrames(this.#state.root);
    const last = frames.length > 0 && this.#lastGate ? [`last gate: ${this.#lastGate}`] : [];
    const text = asText([...frames.map((frame) => this.#describe(frame)), ...last].join(' | '));
    process.stderr.write(CLEAR + paint('dim', text.slice(0, (process.stderr.columns || 80) - 1)));
  }

  #describe(frame: Frame): string {
    if (!this.#since.has(frame.id)) this.#since.set(frame.id, Date.now());
    const seconds = Math.floor((Date.now() - (this.#since.get(frame.id) as number)) / 1000);
    const { number = 1, question, product } = frame.attempt ?? {};
    const phase = (question && 'waiting') || (product ? 'gates' : 'working');
    return `${placeOf(frame)}, attempt ${number}, ${phase} ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  }
}
