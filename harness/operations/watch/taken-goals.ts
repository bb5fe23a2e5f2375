import { basename, join } from 'node:path';
import { goalInboxOf } from '../../agents/inbox.ts';
import type { Line } from '../../engine/line/folders.ts';
import { numberOf, readRun, runFolder } from '../../engine/runs.ts';
import { type Drop, DropFolder } from '../../system/drop-folder.ts';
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

function compare(drop: Drop, identity: string): 'same' | 'grown' | 'other' {
  if (identify(drop) === identity) return 'same';
  const [stamp = '', length, hash] = identity.split('/');
  const [before, now] = [stamp, drop.stamp].map((one) => one.split(' ').map(Number)) as [number[], number[]];
  const [[inode, , writtenAt = 0], [inodeNow, , writtenNow = 0]] = [before, now];
  const isLonger = drop.text.length > Number(length) && sha256(drop.text.slice(0, Number(length))) === hash;
  if (!isLonger || inode !== inodeNow || writtenNow - writtenAt > LINGER_MS) return 'other';
  return drop.text.slice(Number(length)).trim() ? 'grown' : 'same';
}

/** The goals that have had their runs and are still in the inbox. The ledgers name them, so no crash can run one twice. */
export class TakenGoals {
  readonly inbox: DropFolder;
  readonly #byPath = new Map<string, { run: string; identity: string; isRefused?: boolean }>();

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
    for (const [path, { run, identity }] of this.#byPath) {
      const drop = this.inbox.read(path, this.surface.notice);
      if (drop && !('text' in drop)) continue;
      const relation = drop && compare(drop, identity);
      if (drop && relation === 'same') {
        const lingers = Date.now() - (drop.writtenAt ?? 0) < LINGER_MS && !hasEnded(numberOf(run));
        if (lingers || !this.inbox.file(drop, run)) continue;
      } else if (relation === 'grown' && !(await this.#giveWay(path, run))) continue;
      if (relation === 'other') this.inbox.sendToBack(path);
      this.#byPath.delete(path);
    }
  }

  /** Ends the run that was started on part of a goal. Returns whether the whole goal may now have its own. */
  async #giveWay(path: string, run: string): Promise<boolean> {
    const taken = this.#byPath.get(path) as { isRefused?: boolean };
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
