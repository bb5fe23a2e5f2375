import { answerFolder, sortAnswers } from '../../engine/answers.ts';
import { isWaitOver } from '../../engine/calls/deferral.ts';
import { currentConfig } from '../../engine/line/current.ts';
import { Run } from '../../engine/run.ts';
import { lockFolder, numberOf } from '../../engine/runs.ts';
import { remove } from '../../system/files.ts';
import { lockHolder } from '../../system/lock.ts';
import { ownGroups } from '../../system/process-group.ts';
import { carryOn } from '../carry-on.ts';
import type { Surface } from '../operation.ts';
import type { Standing } from '../standing.ts';
import { isDue } from './outlook.ts';
import { carryOnUnattended } from './revive.ts';
import type { Card, RunBoard } from './run-board.ts';

/** Answered runs do not queue behind the one that is working. */
const MOST_AT_ONCE = 4;

type Carry = (run: Run, surface: Surface) => Promise<Standing>;

/** Drives each run on the board that can move, and that nobody else is driving. */
export class RunDriver {
  readonly #jobs = new Set<Promise<void>>();

  constructor(
    readonly board: RunBoard,
    readonly surface: Surface,
    readonly onStop: () => void,
  ) {}

  stopped = (): Promise<unknown> => Promise.all(this.#jobs);

  isIdle = (): boolean => this.#jobs.size === 0 && !this.#firstDue();

  /** Returns when to be called again, at the latest. */
  serve(): number {
    const { board } = this;
    board.survey();
    for (const card of board.cards.values()) if (card.hasErrand) this.#drive(card);
    // An answer that its run has refused is not offered again until something about it changes.
    for (const [card, answers] of this.#answered())
      if (card.tried !== answers && this.#drive(card)) card.tried = answers;
    const due = this.#jobs.size === 0 && this.#firstDue();
    if (due) this.#drive(due);
    return Math.min(board.surveyAt, ...[...board.inboxes.keys()].map((path) => answerFolder(path).settlesAt));
  }

  /** Drives a run that has just been started. */
  adopt(run: Run): void {
    const card = Object.assign(this.board.cardOf(numberOf(run.id)), { isSeen: true });
    this.#launch(card, run, (begun, surface) => carryOn(begun, surface, false));
  }

  /** The runs that have answers, each with what tells those answers from any others. */
  #answered(): Map<Card, string> {
    const numberIn = (request: string) => numberOf(request.slice(1));
    // Another process may have left the run waiting since the last survey.
    const wants = (request: string) =>
      Boolean(this.board.look(numberIn(request))?.outlook?.requests.some((open) => open.request === request));
    const answered = new Map<Card, string>();
    for (const [answerIn, requests] of this.board.inboxes) {
      for (const [request, drops] of sortAnswers(answerIn, { requests, wants, notice: this.surface.notice })) {
        const card = this.board.cardOf(numberIn(request));
        answered.set(card, [answered.get(card), ...drops.map(({ path, stamp }) => path + stamp)].join());
      }
    }
    return answered;
  }

  #firstDue(): Card | undefined {
    const config = currentConfig(this.board.line);
    return [...this.board.cards.values()]
      .filter(({ outlook }) => outlook && (isDue(outlook) || outlook.deferrals.some((one) => isWaitOver(one, config))))
      .sort((a, b) => a.number - b.number)
      .find((card) => this.#mayDrive(card));
  }

  #mayDrive({ isDrivenHere, retry, folder }: Card): boolean {
    if (isDrivenHere || this.#jobs.size >= MOST_AT_ONCE || this.surface.signal.aborted) return false;
    return retry.isOver && !lockHolder(lockFolder(folder));
  }

  #drive(card: Card): boolean {
    if (!this.#mayDrive(card)) return false;
    this.#launch(card, Run.open(this.board.line, card.folder, this.surface), carryOnUnattended);
    return true;
  }

  #launch(card: Card, opening: Run | Promise<Run | undefined>, carry: Carry): void {
    Object.assign(card, { isDrivenHere: true, stamp: undefined, outlook: undefined, hasErrand: false });
    const job = this.#work(card, opening, carry)
      .catch((error) => this.board.putOff(card, error))
      .then(() => {
        this.#jobs.delete(job);
        card.isDrivenHere = false;
        const hasFailed = !card.retry.isOver;
        this.board.look(card.number);
        // Whatever leaves a run as much in need of driving as before must not make a hot loop.
        if (card.hasErrand || (card.outlook && isDue(card.outlook))) card.retry.fail();
        else if (!hasFailed) card.retry.reset();
        this.onStop();
      });
    this.#jobs.add(job);
  }

  async #work(card: Card, opening: Run | Promise<Run | undefined>, carry: Carry): Promise<void> {
    const run = await opening;
    if (!run) {
      // The process that got there first may leave the answers unread.
      card.tried = undefined;
      return;
    }
    const records = run.ledger.entries.length;
    try {
      const standing = await carry(run, this.surface);
      if (standing.deliveryFailed || run.ledger.entries.length > records) this.surface.onStanding(standing);
    } finally {
      run.close();
    }
    // The notes of weeks of processes, all ended, would slow the next start.
    if (this.#jobs.size === 1) remove(ownGroups(run.line.processes));
  }
}
