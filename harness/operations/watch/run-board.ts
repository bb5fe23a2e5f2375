import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Line } from '../../engine/line/folders.ts';
import { hasStarted, lockFolder, type RunRecord, readRun, runFolder, runNumbers } from '../../engine/runs.ts';
import { ledgerPath } from '../../ledger/read.ts';
import { stampAt } from '../../system/drops.ts';
import { describeError } from '../../system/errors.ts';
import { lockHolder } from '../../system/lock.ts';
import type { RunStarted } from '../../workflow/events.ts';
import { isOver } from '../../workflow/state.ts';
import { notify } from '../notify.ts';
import type { Surface } from '../operation.ts';
import { BackOff } from './back-off.ts';
import { hasErrand, isDue, type Outlook, outlookOf } from './outlook.ts';

const SURVEY_MS = 1000;
const SURVEY_MS_PER_RUN = 5;
const LONGEST_RETRY_MS = 5 * 60_000;

/** What is known of a run that is not yet done with. */
export interface Card {
  number: number;
  folder: string;
  /** Missing while a process is driving it, or it cannot be read. */
  outlook?: Outlook;
  hasErrand?: boolean;
  /** The ledger's, when the outlook was worked out. */
  stamp?: string;
  isSeen?: boolean;
  isDrivenHere?: boolean;
  /** The answers that it was last driven for. */
  tried?: string;
  retry: BackOff;
}

/** Keeps track of the line's runs. A ledger is read only when it has changed. */
export class RunBoard {
  readonly cards = new Map<number, Card>();
  /** The folder of requests for each folder of answers that has been awaited. */
  readonly inboxes = new Map<string, string>();
  /** The highest run number. */
  latest = 0;
  surveyAt = 0;
  readonly #finished = new Set<number>();

  constructor(
    readonly line: Line,
    readonly surface: Surface,
    readonly onFirstSight: (start: RunStarted) => void,
  ) {}

  isFinished = (number: number): boolean => this.#finished.has(number);

  /** Looks for what other processes have done: to the newest runs always, and to the rest now and then. */
  survey(): void {
    if (Date.now() < this.surveyAt) {
      while (existsSync(runFolder(this.line, this.latest + 1))) this.look(this.latest++);
      this.look(this.latest);
      return;
    }
    const numbers = runNumbers(this.line).reverse();
    this.latest = numbers.at(-1) ?? 0;
    const unfinished = new Set(numbers.filter((number) => !this.isFinished(number)));
    for (const number of this.cards.keys()) if (!unfinished.has(number)) this.cards.delete(number);
    for (const number of unfinished) this.look(number);
    this.surveyAt = Date.now() + Math.max(SURVEY_MS, unfinished.size * SURVEY_MS_PER_RUN);
  }

  cardOf(number: number): Card {
    if (!this.cards.has(number))
      this.cards.set(number, { number, folder: runFolder(this.line, number), retry: new BackOff(LONGEST_RETRY_MS) });
    return this.cards.get(number) as Card;
  }

  /** Brings one run's card up to date. */
  look(number: number): Card | undefined {
    if (this.isFinished(number) || !(this.cards.has(number) || hasStarted(runFolder(this.line, number))))
      return undefined;
    const card = this.cardOf(number);
    if (card.isDrivenHere) return card;
    try {
      const stamp = stampAt(ledgerPath(card.folder));
      if (!stamp || stamp !== card.stamp) this.#read(card, stamp);
      card.hasErrand = card.outlook && hasErrand(card.outlook);
    } catch (error) {
      this.putOff(card, error);
    }
    return card;
  }

  /** One run's trouble must not stop the others being served. */
  putOff(card: Card, error: unknown): void {
    card.tried = undefined;
    card.retry.fail();
    if (!this.surface.signal.aborted)
      this.surface.notice(`Run ${card.number} will be tried again. ${describeError(error)}`);
  }

  #read(card: Card, stamp?: string): void {
    card.outlook = undefined;
    if (!card.retry.isOver || (card.isSeen && lockHolder(lockFolder(card.folder)))) return;
    const record = readRun(this.line, card.folder);
    if (!card.isSeen) this.onFirstSight(record.state.start);
    card.isSeen = true;
    if (record.owner) return;
    card.stamp = stamp;
    card.outlook = outlookOf(record);
    for (const { answerIn, path } of card.outlook.requests) this.inboxes.set(answerIn, dirname(path));
    if (isOver(record.state) && !isDue(card.outlook)) {
      this.#finished.add(card.number);
      this.cards.delete(card.number);
    }
    void this.#tellOfStop(card.number, record);
  }

  async #tellOfStop(number: number, record: RunRecord): Promise<void> {
    if (await notify(record, this.surface)) return;
    // The process that is seeing to it may yet be killed, so the stop is looked at again.
    this.#finished.delete(number);
    Object.assign(this.cardOf(number), { stamp: undefined, isSeen: true });
  }
}
