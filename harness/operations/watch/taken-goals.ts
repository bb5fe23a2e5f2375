import { basename, join } from 'node:path';
import { goalInboxOf } from '../../agents/inbox.ts';
import type { Line } from '../../engine/line/folders.ts';
import { numberOf, readRun, runFolder } from '../../engine/runs.ts';
import { type Drop, DropFolder } from '../../system/drop-folder.ts';
import { readStamp } from '../../system/drops.ts';
import { describeError } from '../../system/errors.ts';
import { sha256 } from '../../system/text.ts';
import type { RunStarted } from '../../workflow/events.ts';
import { isOver } from '../../workflow/state.ts';
import { halt } from '../halt.ts';
import type { Surface } from '../operation.ts';

/** A goal that was written in place stays there this long, so that more text is added to it and to no new file. */
const LINGER_MS = 30_000;

/** What a run's first record says of its drop. The same text in a later file, or written again, differs in it. */
export const identify = ({ path, stamp, text }: Drop): string =>
  [stamp, text.length, sha256(text), basename(path)].join('/');

interface Taken {
  run: string;
  identity: string;
  /** Set while this process is leaving it in the inbox. */
  lingersUntil?: number;
  isRefused?: boolean;
}

const lingers = ({ lingersUntil = 0 }: Taken) => Date.now() < lingersUntil;

/** What follows the text that had this length and hash, if `text` starts with it. */
function restOf(text: string, length: number, hash?: string): string | undefined {
  if (sha256(text.slice(0, length)) === hash) return text.slice(length);
  // An editor keeps the final newline last, so words that are added to the last line come before it.
  const ending = ['\n', '\r\n'].find((one) => sha256(text.slice(0, length - one.length) + one) === hash);
  const rest = ending && text.slice(length - ending.length);
  // "Fix bug 1" has not grown into "Fix bug 12".
  return rest === undefined || /^[\p{L}\p{N}]/u.test(rest) ? undefined : rest;
}

function compare(drop: Drop, taken: Taken): 'same' | 'grown' | 'other' {
  if (identify(drop) === taken.identity) return 'same';
  const [stamp = '', length, hash] = taken.identity.split('/');
  const rest = restOf(drop.text, Number(length), hash);
  if (rest === undefined) return 'other';
  const [before, now] = [readStamp(stamp), readStamp(drop.stamp)];
  const wasAddedTo = rest && before.inode === now.inode && now.writtenAt - before.writtenAt < LINGER_MS;
  // An editor that still has it open may save it again, as a new file.
  if (!wasAddedTo && !lingers(taken)) return 'other';
  return rest.trim() ? 'grown' : 'same';
}

/** The goals that have had their runs and are still in the inbox. The ledgers name them, so no crash can run one twice. */
export class TakenGoals {
  readonly inbox: DropFolder;
  readonly #byPath = new Map<string, Taken>();

  constructor(
    readonly line: Line,
    readonly surface: Surface,
  ) {
    this.inbox = new DropFolder(goalInboxOf(line.folder), { extensions: ['.md', '.txt'] });
  }

  note({ run, drop: identity }: RunStarted): void {
    if (identity) this.#byPath.set(join(this.inbox.folder, basename(identity)), { run, identity });
  }

  has(path: string): boolean {
    return this.#byPath.has(path);
  }

  /** Files each one whose time has come, and lets go of each that has become a goal to start. */
  async review(hasEnded: (run: number) => boolean): Promise<void> {
    this.inbox.list();
    for (const [path, taken] of this.#byPath) {
      try {
        if (await this.#isDoneWith(path, taken, hasEnded(numberOf(taken.run)))) this.#byPath.delete(path);
      } catch (error) {
        this.surface.notice(`${path} has had its run, and could not be cleared away. ${describeError(error)}`);
      }
    }
  }

  async #isDoneWith(path: string, taken: Taken, hasEnded: boolean): Promise<boolean> {
    const drop = this.inbox.read(path, this.surface.notice);
    if (hasEnded) taken.lingersUntil = 0;
    if (!drop) return !lingers(taken);
    if (!('text' in drop)) return false;
    switch (compare(drop, taken)) {
      case 'same':
        taken.identity = identify(drop);
        taken.lingersUntil ??= (drop.writtenAt ?? 0) + LINGER_MS;
        return !lingers(taken) && this.inbox.file(drop, taken.run) !== undefined;
      case 'grown':
        return this.#giveWay(path, taken);
      case 'other':
        this.inbox.sendToBack(path);
        return true;
    }
  }

  /** Ends the run that was started on part of a goal. Returns whether the whole goal may now have its own. */
  async #giveWay(path: string, taken: Taken): Promise<boolean> {
    const { run } = taken;
    if (!taken.isRefused) {
      const record = readRun(this.line, runFolder(this.line, numberOf(run)));
      const why = `${basename(path)} grew after this run had started on it, so the whole goal gets a run of its own.`;
      if (!isOver(record.state)) await halt(record, { kind: 'abort', why }, this.surface);
      if (readRun(this.line, record.folder).state.aborted) return true;
    }
    taken.isRefused = true;
    const why = `Run ${run} had finished its first part when the rest came. To build it again as it now is, rename it.`;
    this.inbox.refuse(path, why, this.surface.notice);
    return false;
  }
}
