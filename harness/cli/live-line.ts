import type { Activity } from '../operations/progress.ts';
import { asText, paint } from './style.ts';

const CLEAR = '\r\x1b[2K';

/** One line at the foot of a terminal: the step, its attempt, its time so far, and the last gate result. */
export class LiveLine {
  readonly isShown = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #activities: (Activity & { since: number })[] = [];
  #lastGate?: string;
  #hidden = false;
  #timer?: NodeJS.Timeout;

  update(activities: Activity[], gateResult?: string): void {
    this.#activities = activities.map((now) => {
      const before = this.#activities.find(({ place, attempt }) => place === now.place && attempt === now.attempt);
      return { ...now, since: before?.since ?? Date.now() };
    });
    this.#lastGate = gateResult ?? this.#lastGate;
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
    if (this.#hidden || !this.#timer) return;
    const parts = this.#activities.map(({ place, attempt, phase, since }) => {
      const seconds = Math.floor((Date.now() - since) / 1000);
      return `${place}, attempt ${attempt}, ${phase} ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    });
    if (parts.length > 0 && this.#lastGate) parts.push(`last gate: ${this.#lastGate}`);
    process.stderr.write(CLEAR + paint('dim', asText(parts.join(' | ')).slice(0, (process.stderr.columns || 80) - 1)));
  }
}
