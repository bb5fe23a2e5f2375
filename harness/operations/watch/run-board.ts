import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { answerFolder, sortAnswers } from '../../engine/answers.ts';
import { isWaitOver } from '../../engine/calls/deferral.ts';
import { currentConfig } from '../../engine/line/current.ts';
import { LINE_FILE, type Line } from '../../engine/line/folders.ts';
import { Run } from '../../engine/run.ts';
import { hasStarted, lockFolder, numberOf, type RunRecord, readRun, runFolder, runNumbers } from '../../engine/runs.ts';
import { ledgerPath } from '../../ledger/read.ts';
import { stampAt } from '../../system/drops.ts';
import { describeError } from '../../system/errors.ts';
import { remove } from '../../system/files.ts';
import { lockHolder } from '../../system/lock.ts';
import { ownGroups } from '../../system/process-group.ts';
import type { RunStarted } from '../../workflow/events.ts';
import { isOver } from '../../workflow/state.ts';
import { carryOn } from '../carry-on.ts';
import { notify } from '../notify.ts';
import type { Surface } from '../operation.ts';
import type { Standing } from '../standing.ts';
import { BackOff } from './back-off.ts';
import { whyGoalsWait } from './holds.ts';
import { hasErrand, isDue, type Outlook, outlookOf } from './outlook.ts';
import { carryOnUnattended } from './revive.ts';

/** Answered runs do not queue behind the one that is working. */
const MOST_AT_ONCE = 4;
const SURVEY_MS = 1000;
const SURVEY_MS_PER_RUN = 5;
const LONGEST_RETRY_MS = 5 * 60_000;

interface Listeners {
  onFirstSight(start: RunStarted): void;
  /** Something has happened that may let a run or a goal go on. */
  onChange(): void;
}

/** What is known of a run that is not yet done with. */
interface Tracked {
  /** The ledger's, when it was last read. */
  stamp?: string;
  isSeen?: boolean;
  hasErrand?: boolean;
  /** The answers that it was last driven for. */
  tried?: string;
  retry: BackOff;
}

/** Keeps track of the line's runs, and drives each one that can move and that nobody else is driving. */
export class RunBoard {
  readonly #tracked = new Map<number, Tracked>();
  readonly #outlooks = new Map<number, Outlook>();
  readonly #finished = new Set<number>();
  readonly #driving = new Map<number, Promise<void>>();
  /** The folder of requests for each folder of answers that has been awaited. */
  readonly #inboxes = new Map<string, string>();
  #latest = 0;
  #surveyAt = 0;

  constructor(
    readonly line: Line,
    readonly surface: Surface,
    readonly listeners: Listeners,
  ) {}

  answerFolders = (): string[] => [...this.#inboxes.keys()];

  isOver = (number: number): boolean => this.#finished.has(number);

  stopped = (): Promise<unknown> => Promise.all(this.#driving.values());

  /** Looks for what other processes have done. A ledger is read only if it has changed. */
  survey(): void {
    if (Date.now() < this.#surveyAt) {
      while (existsSync(runFolder(this.line, this.#latest + 1))) this.#look(this.#latest++);
      this.#look(this.#latest);
      return;
    }
    const numbers = runNumbers(this.line).reverse();
    this.#latest = numbers.at(-1) ?? 0;
    const unfinished = new Set(numbers.filter((number) => !this.#finished.has(number)));
    for (const number of this.#tracked.keys()) if (!unfinished.has(number)) this.#forget(number);
    for (const number of unfinished) this.#look(number);
    this.#surveyAt = Date.now() + Math.max(SURVEY_MS, unfinished.size * SURVEY_MS_PER_RUN);
  }

  /** Returns when to be called again, at the latest. */
  serve(): number {
    this.survey();
    for (const [number, { hasErrand }] of this.#tracked) if (hasErrand) this.#drive(number);
    this.#serveAnswers();
    const due = this.#driving.size === 0 ? this.#firstDue() : undefined;
    if (due !== undefined) this.#drive(due);
    return Math.min(this.#surveyAt, ...this.answerFolders().map((path) => answerFolder(path).settlesAt));
  }

  /** Earlier work comes first, so that a goal starts from what the last one delivered. */
  isIdle(): boolean {
    return this.#driving.size === 0 && this.#firstDue() === undefined;
  }

  whyGoalsWait(): string | undefined {
    const editedAt = statSync(join(this.line.folder, LINE_FILE), { throwIfNoEntry: false })?.ctimeMs ?? 0;
    return whyGoalsWait(this.#outlooks, this.#latest, editedAt);
  }

  /** Drives a run that has just been started. */
  adopt(run: Run): void {
    const number = numberOf(run.id);
    this.#latest = Math.max(this.#latest, number);
    this.#track(number).isSeen = true;
    this.#launch(number, run, () => carryOn(run, this.surface, false));
  }

  #track(number: number): Tracked {
    const tracked = this.#tracked.get(number) ?? { retry: new BackOff(LONGEST_RETRY_MS) };
    this.#tracked.set(number, tracked);
    return tracked;
  }

  #forget(number: number): void {
    this.#tracked.delete(number);
    this.#outlooks.delete(number);
  }

  #look(number: number): void {
    const folder = runFolder(this.line, number);
    if (this.#driving.has(number) || this.#finished.has(number)) return;
    if (!this.#tracked.has(number) && !hasStarted(folder)) return;
    const tracked = this.#track(number);
    try {
      const stamp = stampAt(ledgerPath(folder));
      if (stamp !== tracked.stamp || !stamp) {
        this.#outlooks.delete(number);
        if (!tracked.retry.isOver || (tracked.isSeen && lockHolder(lockFolder(folder)))) return;
        const record = readRun(this.line, folder);
        if (!tracked.isSeen) this.listeners.onFirstSight(record.state.start);
        tracked.isSeen = true;
        if (record.owner) return;
        tracked.stamp = stamp;
        this.#takeStock(number, record);
      }
      const outlook = this.#outlooks.get(number);
      tracked.hasErrand = outlook && hasErrand(outlook);
    } catch (error) {
      this.#fail(number, error);
    }
  }

  #takeStock(number: number, record: RunRecord): void {
    const outlook = outlookOf(record);
    for (const { answerIn, path } of outlook.requests) this.#inboxes.set(answerIn, dirname(path));
    if (isOver(record.state) && !isDue(outlook)) {
      this.#finished.add(number);
      this.#forget(number);
    } else this.#outlooks.set(number, outlook);
    void notify(record, this.surface).then((isSettled) => {
      if (isSettled) return;
      // The process that is calling it may yet be killed, so the stop is looked at again.
      this.#finished.delete(number);
      Object.assign(this.#track(number), { stamp: undefined, isSeen: true });
    });
  }

  #serveAnswers(): void {
    const { notice } = this.surface;
    const runOf = (request: string) => numberOf(request.slice(1));
    const wants = (request: string) => {
      // Another process may have left the run waiting since the last survey.
      if (runOf(request) > 0) this.#look(runOf(request));
      return Boolean(this.#outlooks.get(runOf(request))?.requests.some((open) => open.request === request));
    };
    const answered = new Map<number, string>();
    for (const [answerIn, requests] of this.#inboxes) {
      for (const [request, drops] of sortAnswers(answerIn, { requests, wants, notice })) {
        const stamps = drops.map(({ path, stamp }) => path + stamp);
        answered.set(runOf(request), [answered.get(runOf(request)), request, ...stamps].join());
      }
    }
    // An answer that its run has refused is not offered again until something about it changes.
    for (const [number, answers] of answered) {
      const tracked = this.#track(number);
      if (tracked.tried !== answers && this.#drive(number)) tracked.tried = answers;
    }
  }

  #firstDue(): number | undefined {
    const config = currentConfig(this.line);
    const due = [...this.#outlooks].filter(
      ([number, outlook]) =>
        (isDue(outlook) || outlook.deferrals.some((one) => isWaitOver(one, config))) && this.#mayDrive(number),
    );
    return due.length > 0 ? Math.min(...due.map(([number]) => number)) : undefined;
  }

  #mayDrive(number: number): boolean {
    if (this.#driving.has(number) || this.#driving.size >= MOST_AT_ONCE || this.surface.signal.aborted) return false;
    return Boolean(this.#tracked.get(number)?.retry.isOver) && !lockHolder(lockFolder(runFolder(this.line, number)));
  }

  #drive(number: number): boolean {
    if (!this.#mayDrive(number)) return false;
    const opening = Run.open(this.line, runFolder(this.line, number), this.surface);
    this.#launch(number, opening, (run) => carryOnUnattended(run, this.surface));
    return true;
  }

  #launch(number: number, opening: Run | Promise<Run | undefined>, carry: (run: Run) => Promise<Standing>): void {
    const tracked = this.#track(number);
    const wasDue = this.#outlooks.get(number)?.dueAt === 0;
    Object.assign(tracked, { stamp: undefined, hasErrand: false });
    this.#outlooks.delete(number);
    const job = async () => {
      const run = await opening;
      // Another process got there first, and may leave the answers unread.
      if (!run) tracked.tried = undefined;
      if (!run) return;
      const records = run.ledger.entries.length;
      try {
        const standing = await carry(run);
        if (wasDue || run.ledger.entries.length > records) this.surface.onStanding(standing);
      } finally {
        run.close();
      }
      // The notes of weeks of processes, all ended, would slow the next start.
      if (this.#driving.size === 1) remove(ownGroups(this.line.processes));
    };
    const ended = job()
      .catch((error) => this.#fail(number, error))
      .then(() => {
        this.#driving.delete(number);
        const hasFailed = !tracked.retry.isOver;
        this.#look(number);
        // Whatever leaves a run as much in need of driving as before must not make a hot loop.
        if (tracked.hasErrand || (this.#outlooks.get(number)?.dueAt ?? Number.NaN) <= Date.now()) tracked.retry.fail();
        else if (!hasFailed) tracked.retry.reset();
        this.listeners.onChange();
      });
    this.#driving.set(number, ended);
  }

  /** One run's trouble must not stop the others being served. */
  #fail(number: number, error: unknown): void {
    Object.assign(this.#track(number), { tried: undefined }).retry.fail();
    if (!this.surface.signal.aborted) this.surface.notice(`Run ${number} will be tried again. ${describeError(error)}`);
  }
}
