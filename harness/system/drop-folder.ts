import { lstatSync, rmSync, type Stats, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import {
  fileDrop,
  isDrop,
  isReasonForDocument,
  reasonFile,
  rejectDrop,
  stampAt,
  stampOf,
  unreadable,
} from './drops.ts';
import { describeError, messageOf } from './errors.ts';
import { listFolder, makeIgnoredFolder, readText } from './files.ts';
import { FolderWatch } from './folder-watch.ts';
import { mask } from './mask.ts';
import { filesBeingWritten } from './open-files.ts';

/** How long a file that was written in place must be left alone, if nothing shows that it is whole. */
export const QUIET_MS = 2000;
const QUIET_IF_WHOLE_MS = 20;
/** A file's times can be this far behind the clock. */
const CLOCK_TICK_MS = 10;
const WHILE_MISNAMED_MS = 200;
const WHILE_TEMPORARY_MS = 60_000;
const TEMPORARY = /\.(te?mp|part|partial|crdownload|crswap|download)(\.[\w.-]+)?$|___jb_tmp___$/i;
/** What is missing for less than this is being replaced by somebody. */
const GONE_MS = 500;

export interface DropKind {
  extensions: string[];
  /** Whether the text itself shows that nothing that matters is still to come. */
  looksWhole?(text: string): boolean;
}

export interface Drop {
  path: string;
  text: string;
  stamp: string;
  /** When it was last written to. Undefined if it was renamed into place. */
  writtenAt?: number;
}

/** One state of a file. A write starts another. */
interface Version {
  stamp: string;
  changedAt: number;
  since: number;
  content?: { text: string } | { fault: string };
  openUntil?: number;
  isSettled?: boolean;
  drop?: Drop;
  refusal?: string;
}

interface Entry {
  path: string;
  arrivedAt: number;
  lookedAt: number;
  version?: Version;
}

/** A rename moves a file's change time on, and not its modification time. A write may set them a hair apart. */
const wasMoved = ({ ctimeMs, mtimeMs }: Stats) => ctimeMs - mtimeMs > 0.5;

/** A file's times may come from another machine's clock, so they count only between two looks of this process. */
const between = (earliest: number, time: number) => Math.min(Math.max(earliest, time), Date.now());

function contentOf(path: string): NonNullable<Version['content']> {
  try {
    const fault = unreadable(path);
    return fault ? { fault } : { text: readText(path) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

let collator: Intl.Collator | undefined;

function inOrder(a: Entry, b: Entry): number {
  if (a.arrivedAt !== b.arrivedAt) return a.arrivedAt - b.arrivedAt;
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a.path, b.path);
}

/** A folder that people and programs drop documents in. It hands each over only when its writer has finished. */
export class DropFolder {
  /** When a drop that was found unfinished since the last `list` is worth another look. */
  settlesAt = Number.POSITIVE_INFINITY;
  /** Whether one of those was written to just now, and will be whole if it is left alone. */
  isStirring = false;
  #entries = new Map<string, Entry>();
  #listedAt = 0;
  #changed = { at: 0, seenAt: 0 };
  #writers = { at: 0, names: new Set<string>() };
  /** Since when each reason has had no drop, or the folder itself has been missing. */
  #gone = new Map<string, number>();

  constructor(
    readonly folder: string,
    readonly kind: DropKind,
  ) {}

  /** The paths of the drops, in the order in which they came. */
  list(): string[] {
    const now = Date.now();
    const changedAt = statSync(this.folder, { throwIfNoEntry: false })?.ctimeMs ?? Number.NaN;
    if (changedAt !== this.#changed.at) this.#changed = { at: changedAt, seenAt: now };
    // A coarse clock can hide a change that comes soon after another.
    if (this.#listedAt - this.#changed.seenAt <= QUIET_MS || this.#gone.size > 0) this.#takeIn();
    this.#listedAt = now;
    this.settlesAt = Number.POSITIVE_INFINITY;
    this.isStirring = false;
    return [...this.#entries.values()].map(({ path }) => path);
  }

  #takeIn(): void {
    const names = listFolder(this.folder);
    const drops = names.filter(isDrop);
    const added = drops.filter((name) => !this.#entries.has(name)).map((name) => this.#entryFor(name));
    const present = new Set(drops);
    for (const name of this.#entries.keys()) if (!present.has(name)) this.#entries.delete(name);
    if (added.length > 0) {
      const all = [...this.#entries.values(), ...added].sort(inOrder);
      this.#entries = new Map(all.map((entry) => [basename(entry.path), entry]));
    }
    this.#mend(names);
  }

  /** The document at a listed `path`, or just when it came if it is unfinished. What is no document is refused. */
  read(path: string, notice: (text: string) => void): Drop | { arrivedAt: number } | undefined {
    const entry = this.#entries.get(basename(path));
    const stats = entry && lstatSync(path, { throwIfNoEntry: false });
    if (!stats) {
      if (path.includes('\uFFFD')) this.refuse(path, 'It was not read: its name is not UTF-8. Rename it.', notice);
      return undefined;
    }
    const version = this.#versionOf(entry, stats);
    if (version.isSettled) return version.drop;

    if (this.kind.extensions.includes(extname(path).toLowerCase())) return this.#readDocument(entry, stats, notice);
    // An editor or a download may be about to rename it.
    const refuseAt = version.since + (TEMPORARY.test(path) ? WHILE_TEMPORARY_MS : WHILE_MISNAMED_MS);
    if (Date.now() < refuseAt) return void this.#later(entry, refuseAt);
    const misnamed = `its name must end in ${this.kind.extensions.join(' or ')}. Rename it`;
    this.refuse(path, `It was not read: ${stats.isFile() ? misnamed : unreadable(path)}.`, notice);
    return undefined;
  }

  #readDocument(entry: Entry, stats: Stats, notice: (text: string) => void): ReturnType<DropFolder['read']> {
    const { path } = entry;
    const version = entry.version as Version;
    version.content ??= contentOf(path);
    const { content, since, stamp, openUntil = 0 } = version;
    const isMoved = stats.size > 0 && (wasMoved(stats) || FolderWatch.sawMovedIn(path, stamp));
    const looksWhole = 'text' in content && this.kind.looksWhole?.(content.text);
    const quietAt = since + (isMoved ? 0 : looksWhole ? QUIET_IF_WHOLE_MS : QUIET_MS);
    if (Date.now() < quietAt) this.isStirring = true;
    if (Date.now() < Math.max(quietAt, openUntil)) return this.#later(entry, Math.max(quietAt, openUntil));
    if (this.#isOpen(path, since)) {
      // Closing a file sends no event. The longer it has been open, the less often it is asked about.
      version.openUntil = Date.now() + Math.min(QUIET_MS, 10 + (Date.now() - since) / 4);
      return this.#later(entry, version.openUntil);
    }
    if (stampAt(path) !== stamp) return this.#later(entry, Date.now());

    if ('fault' in content) this.refuse(path, `It was not read: ${content.fault}.`, notice);
    else version.drop = { path, text: content.text, stamp, writtenAt: isMoved ? undefined : since };
    version.isSettled = true;
    return version.drop;
  }

  /** Keeps a drop where it is, with the reason beside it. */
  refuse(path: string, why: string, notice: (text: string) => void): void {
    const entry = this.#entries.get(basename(path));
    if (!entry) return;
    entry.version ??= { stamp: '', changedAt: 0, since: 0 };
    if (entry.version.refusal === why) return;
    notice(`${path} was refused: ${why}`);
    entry.version.refusal = why;
    try {
      rejectDrop(path, mask(why), entry.arrivedAt);
    } catch (error) {
      notice(`The reason could not be left beside it. ${describeError(error)}`);
    }
  }

  /** Moves a drop into `read/`, unless it has changed since it was read. Returns where it now is. */
  file({ path, stamp }: Drop, prefix: string): string | undefined {
    if (stampAt(path) !== stamp) return undefined;
    this.#entries.delete(basename(path));
    return fileDrop(path, prefix);
  }

  /** Takes what is at `path` for a new drop, which has come just now. */
  sendToBack(path: string): void {
    const entry = this.#entries.get(basename(path));
    if (entry && this.#entries.delete(basename(path)))
      this.#entries.set(basename(path), { ...entry, arrivedAt: Date.now() });
  }

  #entryFor(name: string): Entry {
    const path = join(this.folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const came = stats && (wasMoved(stats) ? stats.ctimeMs : stats.birthtimeMs || stats.ctimeMs);
    // A listing can miss a file that is made while it runs, so the one before it is no exact bound.
    const arrivedAt =
      lstatSync(reasonFile(path), { throwIfNoEntry: false })?.mtimeMs ?? between(this.#listedAt - GONE_MS, came ?? 0);
    return { path, arrivedAt, lookedAt: this.#listedAt };
  }

  #versionOf(entry: Entry, stats: Stats): Version {
    const [stamp, changedAt] = [stampOf(stats), stats.ctimeMs];
    // New permissions are news too.
    if (entry.version?.stamp !== stamp || entry.version.changedAt !== changedAt)
      entry.version = { stamp, changedAt, since: between(entry.lookedAt, changedAt) };
    entry.lookedAt = Date.now();
    return entry.version;
  }

  /** One look at the machine's open files serves for all the drops that were written before it. */
  #isOpen(path: string, since: number): boolean {
    const name = basename(path);
    if (this.#writers.at <= since + CLOCK_TICK_MS || this.#writers.names.has(name))
      this.#writers = { at: Date.now(), names: filesBeingWritten(this.folder) };
    return this.#writers.names.has(name);
  }

  #later({ arrivedAt }: Entry, at: number) {
    this.settlesAt = Math.min(this.settlesAt, at);
    return { arrivedAt };
  }

  /** Makes the folder again, and clears away reasons whose drops have gone, but never under the hands of `rm` or an editor. */
  #mend(names: string[]): void {
    const reasons = names.filter(isReasonForDocument).map((name) => join(this.folder, name));
    const wanted = new Set(reasons.length > 0 ? [...this.#entries.values()].map(({ path }) => reasonFile(path)) : []);
    const amiss = [
      ...reasons.filter((path) => !wanted.has(path)),
      ...(names.includes('.gitignore') ? [] : [this.folder]),
    ];
    this.#gone = new Map(amiss.map((path) => [path, this.#gone.get(path) ?? Date.now()]));
    for (const [path, since] of this.#gone) {
      if (this.#listedAt > 0 && Date.now() - since < GONE_MS) continue;
      if (path === this.folder) makeIgnoredFolder(path);
      else if (!unreadable(path)) rmSync(path, { force: true });
    }
  }
}
