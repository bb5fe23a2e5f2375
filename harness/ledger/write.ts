import { appendFileSync, closeSync, fdatasyncSync, ftruncateSync, openSync } from 'node:fs';
import canonicalize from 'canonicalize';
import { writeWhole } from '../system/files.ts';
import type { Entry, RunEvent } from '../workflow/events.ts';
import { MerkleTree } from './merkle.ts';
import { closing, type Head, headPath, type Log, ledgerPath, OPENING } from './read.ts';

export const canonicalJson = (value: unknown): string => canonicalize(value) ?? 'null';

// Cutting a string can split a surrogate pair, and canonical JSON refuses half of one.
const wellFormed = (_key: string, value: unknown) =>
  typeof value === 'string' ? Buffer.from(value).toString() : value;

/** Appends to a run's ledger. Only the holder of the run's lock may have one. */
export class LedgerWriter {
  readonly #file: number;
  readonly #tree: MerkleTree;
  #flushed: number;
  /** After a failed write the file is behind the tree, so writing anything more would damage the ledger for good. */
  #failure?: unknown;

  constructor(
    readonly folder: string,
    log?: Log,
  ) {
    this.#file = openSync(ledgerPath(folder), 'a');
    ftruncateSync(this.#file, log?.length ?? 0);
    this.#tree = log?.tree ?? new MerkleTree();
    this.#flushed = this.#tree.size;
  }

  /** Returns the entry exactly as a later reader will see it. */
  append(event: RunEvent): Entry {
    if (this.#failure) throw this.#failure;
    const stamped = { ...event, seq: this.#tree.size + 1, at: new Date().toISOString() };
    const entry = JSON.parse(JSON.stringify(stamped, wellFormed)) as Entry;
    const leaf = canonicalJson(entry);
    this.#tree.append(Buffer.from(leaf));
    try {
      appendFileSync(this.#file, OPENING + leaf + closing(this.#tree.root()));
    } catch (error) {
      this.#failure = error;
      throw error;
    }
    return entry;
  }

  head(): Head {
    return { size: this.#tree.size, root: this.#tree.root() };
  }

  /** Makes what was appended durable. Called before each effect, and before each wait. */
  flush(): void {
    if (this.#failure || this.#flushed === this.#tree.size) return;
    fdatasyncSync(this.#file);
    writeWhole(headPath(this.folder), canonicalJson(this.head()));
    this.#flushed = this.#tree.size;
  }

  close(): void {
    this.flush();
    closeSync(this.#file);
  }
}
