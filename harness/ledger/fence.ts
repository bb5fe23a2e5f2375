import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, ExpectedError, isDiskFull } from '../system/errors.ts';
import { flushFolder, listFolder, remove, writeWhole } from '../system/files.ts';
import { headPath, ledgerPath, signaturesPath } from './read.ts';

const DESK = 'writer-';
const OUSTED = '.ousted';
/** In pieces, as other writes take whatever is given up before the run has parked. */
const RESERVE = { pieces: 4, bytes: 16 * 1024 };

export class TakenOver extends ExpectedError {
  constructor() {
    super('Another process took this run over while this one was stopped, so this one has done no more.');
  }
}

/** A folder of one writer's own. Every head passes through it, so a writer that has lost it can commit nothing. */
export class Desk {
  readonly #folder: string;
  #pieces = 0;

  constructor(readonly runFolder: string) {
    this.#folder = mkdtempSync(join(runFolder, DESK));
    try {
      // Random, or a file system that compresses would hold no room back.
      while (this.#pieces < RESERVE.pieces)
        writeFileSync(join(this.#folder, `reserve-${++this.#pieces}`), randomBytes(RESERVE.bytes));
    } catch (error) {
      // What little there is may still be enough to abort in.
      if (!isDiskFull(error)) throw error;
    }
  }

  /** If the disk is full, gives up as much of the room that was held back as `write` needs. */
  withReserve(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (!isDiskFull(error) || this.#pieces === 0) throw error;
      rmSync(join(this.#folder, `reserve-${this.#pieces--}`), { force: true });
      this.withReserve(write);
    }
  }

  commitHead(text: string): void {
    const draft = join(this.#folder, 'head');
    try {
      this.withReserve(() => writeFileSync(draft, text, { flush: true }));
      renameSync(draft, headPath(this.runFolder));
    } catch (error) {
      throw codeOf(error) === 'ENOENT' && existsSync(this.runFolder) ? new TakenOver() : error;
    }
    flushFolder(this.runFolder);
  }

  close(): void {
    remove(this.#folder);
  }
}

/**
 * Cuts off any writer that never closed, and returns whether there was one. It is dead, unless it is on another machine
 * and only stopped. Then it wakes to no desk, and to open files that are no longer the ledger's.
 */
export function fenceOut(folder: string): boolean {
  const desks = () => listFolder(folder).filter((name) => name.startsWith(DESK));
  const left = desks();
  if (left.length === 0) return false;
  for (const name of left.filter((one) => !one.endsWith(OUSTED)))
    renameSync(join(folder, name), join(folder, name + OUSTED));
  for (const path of [ledgerPath(folder), signaturesPath(folder)].filter(existsSync))
    writeWhole(path, readFileSync(path), { flush: true });
  for (const name of desks()) remove(join(folder, name));
  return true;
}
