import { fstatSync } from 'node:fs';
import { masked } from '../operations/masked.ts';
import { type Narration, narrate } from '../operations/narrate.ts';
import type { Surface } from '../operations/operation.ts';
import { activitiesOf, gateResultOf } from '../operations/progress.ts';
import { EXIT, ExpectedError } from '../system/errors.ts';
import { asText, shellWord } from '../system/text.ts';
import { LiveLine } from './live-line.ts';
import { showStanding } from './show/standing.ts';
import { mark } from './style.ts';

/** A notice is not repeated until this many others have been given. */
const NOTICES_REMEMBERED = 100;
/** The controls that JSON.stringify leaves as they are, and a terminal obeys. */
const RAW_IN_JSON = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** A pipe's reader may well be at a terminal. */
function mayReachTerminal({ isTTY, fd }: { isTTY: boolean; fd: number }): boolean {
  const stats = fstatSync(fd);
  return isTTY || stats.isFIFO() || stats.isSocket();
}

/** The command line as a surface: reports go to stdout, and everything on the way to stderr. */
export class Terminal {
  readonly surface: Surface;
  readonly #live = new LiveLine();
  readonly #noticed = new Set<string>();
  readonly #interrupt = new AbortController();
  /** Progress that arrives while a question is on screen. */
  #held?: string[];
  #narrating?: string;

  constructor(readonly line?: string) {
    const isAttended = process.stdin.isTTY && process.stderr.isTTY && process.stdout.isTTY;
    const prompts = () => import('./prompts.ts');
    this.surface = {
      cwd: process.cwd(),
      signal: this.#interrupt.signal,
      onEntry: (entry, state) => {
        const narration = narrate(entry, state);
        const isNews = narration && !narration.minor;
        if (this.#live.isShown)
          this.#live.update(activitiesOf(state), isNews ? masked(gateResultOf(entry)) : undefined);
        if (!isNews) return;
        // `watch` drives several runs at once.
        if (this.#narrating && this.#narrating !== state.start.run && entry.type !== 'run.started')
          this.#progress({ tone: 'plain', text: `Run ${state.start.run}:` });
        this.#narrating = state.start.run;
        this.#progress(narration);
      },
      notice: (text) => {
        if (!this.#noticed.delete(text)) this.#progress({ tone: 'plain', text });
        this.#noticed.add(text);
        const [oldest = ''] = this.#noticed;
        if (this.#noticed.size > NOTICES_REMEMBERED) this.#noticed.delete(oldest);
      },
      onStanding: (standing) => this.#write(`\n${asText(showStanding(standing, this))}\n`),
      operator: isAttended
        ? {
            decide: (question, details, signal) =>
              this.#asking(async () => (await prompts()).decide(masked(question), masked(details), signal)),
            confirm: (question) => this.#asking(async () => (await prompts()).confirm(question)),
            type: (question) => this.#asking(async () => (await prompts()).type(question)),
          }
        : undefined,
    };
    const interrupt = () => {
      // A second signal does not wait for a clean stop.
      if (this.#interrupt.signal.aborted) process.exit(EXIT.waiting);
      this.#interrupt.abort(new ExpectedError('Interrupted.'));
    };
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, interrupt);
    // Node forgets that `nohup` had it ignore the signal, so that shows only in where the output goes.
    process.on('SIGHUP', [process.stdout, process.stderr].some(mayReachTerminal) ? interrupt : () => undefined);
  }

  /** A command as the operator would type it here. */
  command(words: string): string {
    return `dark-factory ${words}${this.line ? ` --line ${shellWord(this.line)}` : ''}`;
  }

  finish(): void {
    this.#live.stop();
  }

  /** `exact` text, such as a patch, keeps its control characters unless it goes to a terminal. */
  print(text: string, exact = false): void {
    if (text) process.stdout.write(`${masked(exact && !process.stdout.isTTY ? text : asText(text))}\n`);
  }

  printJson(report: unknown): void {
    const escaped = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
    process.stdout.write(`${JSON.stringify(masked(report), null, 2).replace(RAW_IN_JSON, escaped)}\n`);
  }

  printError(text: string): void {
    process.stderr.write(`${masked(asText(text))}\n`);
  }

  #progress({ tone, text }: Narration): void {
    this.#write(`${mark(tone)} ${asText(text).replaceAll('\n', '\n    ')}`);
  }

  #write(text: string): void {
    if (this.#held) this.#held.push(text);
    else this.#live.printAbove(masked(text));
  }

  async #asking<T>(ask: () => Promise<T>): Promise<T> {
    this.#held ??= [];
    this.#live.hide(true);
    try {
      return await ask();
    } finally {
      const held = this.#held ?? [];
      this.#held = undefined;
      this.#live.hide(false);
      for (const text of held) this.#write(text);
    }
  }
}
