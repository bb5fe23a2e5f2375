import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { recoverLeftHomes } from '../agents/home/left-homes.ts';
import { Blobs } from '../ledger/blobs.ts';
import { fenceOut, TakenOver } from '../ledger/fence.ts';
import { ledgerPath, readLedger } from '../ledger/read.ts';
import { LedgerWriter } from '../ledger/write.ts';
import { ExpectedError } from '../system/errors.ts';
import { makeFolder, writeWhole } from '../system/files.ts';
import { tryLock } from '../system/lock.ts';
import { endAllOrphans, ownGroups } from '../system/process-group.ts';
import { isBeforeBoot } from '../system/process-identity.ts';
import type { Repository } from '../system/repository.ts';
import { slug } from '../system/text.ts';
import type { Entry, RunEvent, RunStarted } from '../workflow/events.ts';
import { apply, fold } from '../workflow/fold.ts';
import { type Frame, isOver, placeOf, type RunState } from '../workflow/state.ts';
import { Afterwards } from './calls/afterwards.ts';
import { CheckoutPool } from './checkouts/pool.ts';
import { Bundle } from './line/bundle.ts';
import type { Line } from './line/folders.ts';
import type { Site } from './line/site.ts';
import { handoverNotice, keyStoreOf, strippedIn } from './proof/signing.ts';
import { requireRoomToRecord } from './room.ts';
import { lockFolder } from './runs.ts';
import { keepLineSecrets } from './secrets/of-line.ts';

/** Whoever is watching a run. */
export interface Observer {
  /** Aborts when the operator interrupts. */
  signal: AbortSignal;
  onEntry(entry: Entry, state: RunState): void;
  notice(text: string): void;
}

/** A run that this process holds the lock of, and so may append to. */
export class Run {
  readonly id: string;
  readonly repository: Repository;
  readonly blobs: Blobs;
  readonly pool = new CheckoutPool();
  /** The commits whose notes this process has seen to. */
  readonly attested = new Set<string>();
  afterwards = new Afterwards();

  /** Aborts on an interrupt, or when the lock is lost. */
  readonly signal: AbortSignal;
  readonly #closed = new AbortController();
  #logs = 0;

  private constructor(
    readonly line: Line,
    readonly ledger: LedgerWriter,
    readonly state: RunState,
    public bundle: Bundle,
    readonly observer: Observer,
    private readonly lock: Lock,
  ) {
    this.id = state.start.run;
    this.repository = state.start.repository;
    this.blobs = new Blobs(this.folder);
    // Each AbortSignal.any would leave something behind on the observer's signal, which outlives the run.
    const stop = new AbortController();
    for (const source of [observer.signal, lock.lost]) {
      if (source.aborted) stop.abort(source.reason);
      source.addEventListener('abort', () => stop.abort(source.reason), { signal: this.#closed.signal });
    }
    this.signal = stop.signal;
    makeFolder(join(this.folder, 'logs'));
    recoverLeftHomes({ shared: line.agents, notice: (text) => observer.notice(text) });
  }

  /** Begins a ledger in `folder`, which is new and this process's own. */
  static async create(line: Line, folder: string, start: RunStarted, bundle: Bundle, observer: Observer): Promise<Run> {
    const store = keyStoreOf(line);
    const key = store.open();
    if (dirname(folder) === line.runs) writeWhole(store.markPath(folder), '');
    const run = (await holding(line, folder, (lock) => {
      const ledger = new LedgerWriter(folder, key);
      return new Run(line, ledger, fold([ledger.append(start)]), bundle, observer, lock);
    })) as Run;
    observer.onEntry(run.state.start, run.state);
    return run;
  }

  /** Undefined if another process holds the run. */
  static async open(line: Line, folder: string, observer: Observer): Promise<Run | undefined> {
    let hadCrashed = false;
    const run = await holding(line, folder, (lock) => {
      hadCrashed = fenceOut(folder);
      const log = readLedger(folder);
      const state = fold(log.entries);
      const bundle = Bundle.fromText(new Blobs(folder).get(state.bundle), state.start.workflow);
      const store = keyStoreOf(line);
      const stripped = strippedIn(log, store, folder);
      if (stripped) throw new ExpectedError(stripped);
      const key = store.open();
      const handover = handoverNotice(log, store, key);
      if (handover) observer.notice(handover);
      if (statSync(ledgerPath(folder)).size > log.length)
        observer.notice(`The ledger's last write was cut short, and is dropped. It has ${log.tree.size} records.`);
      return new Run(line, new LedgerWriter(folder, key, log), state, bundle, observer, lock);
    });
    if (!run) return undefined;
    const hasRebooted = !isOver(run.state) && isBeforeBoot(Date.parse(run.ledger.entries.at(-1)?.at as string));
    if (hadCrashed || hasRebooted) await (await import('./recover.ts')).recover(run, { hadCrashed, hasRebooted });
    return run;
  }

  get folder(): string {
    return this.ledger.folder;
  }

  append(event: RunEvent): Entry {
    this.lock.lost.throwIfAborted();
    requireRoomToRecord(this, event);
    const entry = this.ledger.append(event);
    apply(this.state, entry);
    this.observer.onEntry(entry, this.state);
    return entry;
  }

  /** Where `frame`'s processes run, until `signal` ends them. */
  siteFor(frame: Frame, signal: AbortSignal): Site {
    const logFor = (name: string) =>
      join(this.folder, 'logs', `${this.ledger.head().size}-${slug(placeOf(frame))}-${name}-${++this.#logs}.log`);
    const notice = (text: string) => this.observer.notice(`${placeOf(frame)}: ${text}`);
    const { line, repository } = this;
    keepLineSecrets({ config: this.bundle.config, repository });
    return {
      line,
      repository,
      config: this.bundle.config,
      signal,
      groups: ownGroups(line.processes),
      logFor,
      notice,
    };
  }

  close(): void {
    this.#closed.abort();
    try {
      this.pool.close();
      this.ledger.close({ flush: !this.lock.lost.aborted });
    } finally {
      this.lock.release();
    }
  }
}

interface Lock {
  lost: AbortSignal;
  release(): void;
}

/** Takes the run's lock for the `Run` that `open` makes. Whatever dead engines left running is ended first. */
async function holding(line: Line, folder: string, open: (lock: Lock) => Run): Promise<Run | undefined> {
  const lost = new AbortController();
  const release = await tryLock(lockFolder(folder), () => lost.abort(new TakenOver()));
  if (!release) return undefined;
  try {
    endAllOrphans(line.processes);
    return open({ lost: lost.signal, release });
  } catch (error) {
    release();
    throw error;
  }
}
