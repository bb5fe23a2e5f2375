import { dirname, join } from 'node:path';
import { recoverLeftHomes } from '../agents/home/left-homes.ts';
import { Blobs } from '../ledger/blobs.ts';
import { readLedger } from '../ledger/read.ts';
import { LedgerWriter } from '../ledger/write.ts';
import { ExpectedError } from '../system/errors.ts';
import { makeFolder, writeWhole } from '../system/files.ts';
import { tryLock } from '../system/lock.ts';
import { endAllOrphans, ownGroups } from '../system/process-group.ts';
import type { Repository } from '../system/repository.ts';
import { slug } from '../system/text.ts';
import type { Entry, RunEvent, RunStarted } from '../workflow/events.ts';
import { apply, fold } from '../workflow/fold.ts';
import { type Frame, placeOf, type RunState } from '../workflow/state.ts';
import { Afterwards } from './calls/afterwards.ts';
import { CheckoutPool } from './checkouts/pool.ts';
import { Bundle } from './line/bundle.ts';
import type { Line } from './line/folders.ts';
import type { Site } from './line/site.ts';
import { handoverNotice, keyStoreOf, strippedIn } from './proof/signing.ts';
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
    this.signal = AbortSignal.any([observer.signal, lock.lost]);
    makeFolder(join(this.folder, 'logs'));
    endAllOrphans(line.processes);
    recoverLeftHomes({ shared: line.agents, notice: (text) => observer.notice(text) });
  }

  /** Begins a ledger in `folder`, which is new and this process's own. */
  static async create(line: Line, folder: string, start: RunStarted, bundle: Bundle, observer: Observer): Promise<Run> {
    const store = keyStoreOf(line);
    const key = store.open();
    if (dirname(folder) === line.runs) writeWhole(store.markPath(folder), '');
    const lock = (await lockRun(folder)) as Lock;
    const ledger = new LedgerWriter(folder, key);
    const first = ledger.append(start);
    ledger.flush();
    const run = new Run(line, ledger, fold([first]), bundle, observer, lock);
    observer.onEntry(first, run.state);
    return run;
  }

  /** Undefined if another process holds the run. */
  static async open(line: Line, folder: string, observer: Observer): Promise<Run | undefined> {
    const lock = await lockRun(folder);
    if (!lock) return undefined;
    try {
      const log = readLedger(folder);
      const state = fold(log.entries);
      const bundle = Bundle.fromText(new Blobs(folder).get(state.bundle), state.start.workflow);
      const store = keyStoreOf(line);
      const stripped = strippedIn(log, store, folder);
      if (stripped) throw new ExpectedError(stripped);
      const key = store.open();
      const handover = handoverNotice(log, store, key);
      if (handover) observer.notice(handover);
      return new Run(line, new LedgerWriter(folder, key, log), state, bundle, observer, lock);
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  get folder(): string {
    return this.ledger.folder;
  }

  append(event: RunEvent): Entry {
    this.lock.lost.throwIfAborted();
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
    this.pool.close();
    if (!this.lock.lost.aborted) this.ledger.close();
    this.lock.release();
  }
}

interface Lock {
  lost: AbortSignal;
  release(): void;
}

async function lockRun(folder: string): Promise<Lock | undefined> {
  const lost = new AbortController();
  const onLost = () => lost.abort(new ExpectedError('Another machine took this run over, so this process stopped.'));
  const release = await tryLock(lockFolder(folder), onLost);
  return release && { lost: lost.signal, release };
}
